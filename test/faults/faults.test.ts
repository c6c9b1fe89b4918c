import { expect, test } from "vitest";
import { DATABASES } from "../support/harness.ts";
import { runFaults } from "./run.ts";

test.each(DATABASES)("%s loses nothing to one fault of each kind", { timeout: 300_000 }, async (kind) => {
  const report = await runFaults(kind, { seed: 1, messagesPerFault: 200, longestFault: 400, pause: 200 });
  expect(report).toMatchObject({ lost: [], pending: 0, violations: [] });
});
