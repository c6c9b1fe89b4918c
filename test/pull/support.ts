import { Svix } from "svix";
import { type DatabaseKind, type NodeOptions, startNode, TOKEN } from "../support/harness.ts";

/** A node with the application "acme", and the official SDK pointed at it. */
export async function startAcme(kind: DatabaseKind, options: NodeOptions = {}) {
  const node = await startNode(kind, options);
  await node.hooks.applications.getOrCreate({ name: "Acme", uid: "acme" });
  return {
    ...node,
    svix: new Svix(TOKEN, { serverUrl: node.url }),
    /** The state of each of a message's deliveries. */
    async states(id: string) {
      return (await node.hooks.attempts.listDestinations("acme", id)).data.map(({ state }) => state);
    },
    async sendMany(count: number, fields: (index: number) => object = () => ({})) {
      const batch = Array.from({ length: count }, (_, n) => ({
        eventType: "invoice.paid",
        payload: { n },
        ...fields(n),
      }));
      return idsOf({ data: await node.hooks.messages.sendBatch("acme", batch) });
    },
  };
}

export type Acme = Awaited<ReturnType<typeof startAcme>>;

export function idsOf(page: { data: Array<{ id: string }> }) {
  return page.data.map(({ id }) => id);
}
