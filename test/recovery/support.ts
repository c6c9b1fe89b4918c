import { Svix } from "svix";
import { type DatabaseKind, type NodeOptions, startNode, TOKEN } from "../support/harness.ts";
import { startReceiver } from "../support/receiver.ts";
import { until } from "../support/until.ts";

export const since = new Date("2021-01-01");

/** A node on which one failed attempt makes a dead letter, unless the options say otherwise. */
export async function setUp(kind: DatabaseKind, options: NodeOptions = {}, fields = {}) {
  const node = await startNode(kind, options);
  const receiver = await startReceiver();
  const endpoint = await node.endpoint(receiver.url, { uid: "main", retrySchedule: [], ...fields });
  return { node, hooks: node.hooks, receiver, endpoint, svix: new Svix(TOKEN, { serverUrl: node.url }) };
}

export async function sendMany(hooks, count: number, app = "acme", fields = {}) {
  const ids: string[] = [];
  while (ids.length < count) {
    const length = Math.min(1000, count - ids.length);
    const batch = Array.from({ length }, (_, n) => ({ eventType: "invoice.paid", payload: { n }, ...fields }));
    ids.push(...(await hooks.messages.sendBatch(app, batch)).map(({ id }) => id));
  }
  return ids;
}

/** Makes dead letters without a request, by disabling the endpoint while it is owed them. It is enabled again. */
export async function bury(hooks, count: number, { app = "acme", endpoint = "main", ...fields } = {}) {
  const dead = async () => (await hooks.deadLetters.count({ app, endpoint })).count;
  const before = await dead();
  await hooks.endpoints.pause(app, endpoint);
  const ids = await sendMany(hooks, count, app, fields);
  await hooks.endpoints.update(app, endpoint, { disabled: true });
  await until(async () => (await dead()) === before + count, 200_000);
  await hooks.endpoints.update(app, endpoint, { disabled: false });
  await hooks.endpoints.resume(app, endpoint);
  return ids;
}

export function drained(hooks, app = "acme", endpoint = "main") {
  return until(async () => {
    const { pending, sending } = await hooks.endpoints.stats(app, endpoint);
    return pending + sending === 0;
  });
}
