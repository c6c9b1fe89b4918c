import pg from "pg";
import { onTestFinished } from "vitest";
import { createLog } from "../../src/telemetry/log.ts";
import { type DatabaseKind, type NodeOptions, startEngine } from "../support/harness.ts";
import { startReceiver } from "../support/receiver.ts";

export const range = (length: number) => Array.from({ length }, (_, index) => index);
export const ascending = (numbers: number[]) => numbers.toSorted((a, b) => a - b);

/** A node with the application "acme", whose one endpoint leads to `receiver`. Its log goes to `lines`. */
export async function startShop(kind: DatabaseKind, options: NodeOptions = {}, endpoint = {}) {
  const lines: Array<Record<string, string>> = [];
  const log = createLog("warn", { write: (line) => lines.push(JSON.parse(line)) });
  const receiver = await startReceiver();
  const node = await startEngine(kind, { ...options, dependencies: { log, ...options.dependencies } });
  await node.endpoint(receiver.url, endpoint);
  return {
    ...node,
    receiver,
    lines,
    /** The `n` of each payload received, in order of arrival. */
    numbers: () => receiver.requests.map(({ body }) => JSON.parse(body.toString()).n as number),
    rejections: async () => (await node.hooks.messages.rejections("acme", { limit: 250 })).data,
    /** True once the outbox and the queue are empty, after which nothing more can arrive. */
    drained: async () => (await node.core.store.read("findUnattended", -1e9)).waiting === undefined,
  };
}

export async function connectTo(url: string) {
  const client = new pg.Client(url).on("error", () => {});
  await client.connect();
  onTestFinished(() => client.end());
  return client;
}

export const numbered = (n: number, fields = {}) => ({ eventType: "order.placed", payload: { n }, ...fields });

export const ORDER_TYPE = {
  name: "order.placed",
  description: "An order",
  schemas: { 1: { type: "object", properties: { n: { type: "integer" } }, required: ["n"] } },
};
