import { describe, expect, test, vi } from "vitest";
import { DATABASES, startEngine } from "../support/harness.ts";
import { startReceiver } from "../support/receiver.ts";

/** An ordered endpoint that has delivered message 0, and holds message 1 open until `answer` is called. */
async function setUp(kind) {
  const node = await startEngine(kind, { retrySchedule: "10ms" });
  const receiver = await startReceiver();
  await node.endpoint(receiver.url, { ordered: true });
  const send = (n, on = node) => on.send({ payload: { n } });
  await send(0);
  await node.attempted(1);
  const writes = vi.spyOn(node.core.store, "write");
  let answer: (status: number) => void = () => {};
  receiver.respond = () => {
    receiver.respond = () => 204;
    return new Promise((resolve) => {
      answer = resolve;
    });
  };
  await send(1);
  await receiver.received(2);
  return {
    node,
    send,
    answer,
    claims: () => writes.mock.calls.filter(([name]) => name === "claimDeliveries").length,
    numbers: async (count) => (await receiver.received(count)).map(({ body }) => JSON.parse(body).n),
  };
}

describe.each(DATABASES)("an ordered endpoint without backlog, on %s", (kind) => {
  test("gets its messages from their commits, without a claim", async () => {
    const { send, answer, claims, numbers } = await setUp(kind);
    for (const n of [2, 3, 4]) await send(n);
    answer(204);
    expect(await numbers(5)).toEqual([0, 1, 2, 3, 4]);
    expect(claims()).toBe(0);
  });

  test("keeps what was handed over behind a message that fails", async () => {
    const { send, answer, numbers } = await setUp(kind);
    await send(2);
    answer(500);
    for (const n of [3, 4]) await send(n);
    expect(await numbers(6)).toEqual([0, 1, 1, 2, 3, 4]);
  });

  test("lets nothing pass a message that another node accepted", async () => {
    const { node, send, answer, numbers } = await setUp(kind);
    const other = await startEngine(kind, { database: node.database, start: false });
    // No scan may tell the lane first.
    const read = node.core.store.read.bind(node.core.store);
    vi.spyOn(node.core.store, "read").mockImplementation(async (name, args) =>
      name === "pulse" ? { ...(await read(name, args)), waiting: [] } : read(name, args),
    );
    await send(2, other);
    await send(3);
    answer(204);
    expect(await numbers(4)).toEqual([0, 1, 2, 3]);
  });
});
