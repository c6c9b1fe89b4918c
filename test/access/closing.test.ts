import { once } from "node:events";
import { connect } from "node:net";
import { expect, onTestFinished, test, vi } from "vitest";
import { startNode } from "../support/harness.ts";

test("closing does not wait for a socket that has sent nothing", async () => {
  const { hooks, url, api } = await startNode("sqlite");
  const silent = connect(Number(new URL(url).port), "127.0.0.1").resume();
  const closed = once(silent, "close");
  await once(silent, "connect");
  await api("GET", "health");
  // So that the deadline, which would close it too, never comes.
  vi.useFakeTimers({ toFake: ["setTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
  await hooks.close();
  expect(await closed).toEqual([false]);
});
