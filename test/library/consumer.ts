// Compiled against the built declarations. Each line that ends in "refused" must fail to compile, and no other.
import type Database from "better-sqlite3";
import { Hookwright, HookwrightError, type MessageOut, type NewMessage } from "hookwright";
import type pg from "pg";

interface Events {
  "invoice.paid": { id: string; amount: number };
  "user.deleted": { user: number };
}

declare const client: pg.PoolClient;
declare const pool: pg.Pool;
declare const db: Database.Database;

const { messages, applications, endpoints } = await Hookwright.open<Events>({ retrySchedule: ["5s"] });
const paid: NewMessage<Events> = { eventType: "invoice.paid", data: { id: "in_1", amount: 5 } };

export const sent: MessageOut = await messages.send("acme", paid, { transaction: client });
export const sentSync: MessageOut = messages.sendSync("acme", paid, { transaction: db });
export const status: number = new HookwrightError(400, "code", "message").status;
await messages.send("acme", { eventType: "user.deleted", payload: { user: 1 }, eventId: "1" });
await messages.send("acme", { eventType: "user.deleted", payload: Buffer.from('{"user":1}') });
await messages.sendBatch("acme", [paid, { eventType: "user.deleted", data: { user: 1 } }]);
await endpoints.upsert("acme", { uid: "main", url: "https://example.com", ordered: true });

const untyped = await Hookwright.open();
await untyped.messages.send("acme", { eventType: "any.name", payload: '{"as":"text"}' });

await messages.send("acme", { eventType: "invoice.payed", data: { id: "in_1", amount: 5 } }); // refused
await messages.send("acme", { eventType: "invoice.paid", data: { id: "in_1", amount: "5" } }); // refused
await messages.send("acme", { eventType: "invoice.paid", payload: { id: "in_1" } }); // refused
await messages.send("acme", { eventType: "invoice.paid", data: { user: 1 } }); // refused
await messages.send("acme", { eventType: "invoice.paid" }); // refused
await messages.send("acme", { eventType: "user.deleted", data: { user: 1 }, payload: { user: 1 } }); // refused
await messages.sendBatch("acme", [paid, { eventType: "user.deleted", data: {} }]); // refused
messages.sendSync("acme", { eventType: "user.removed", data: { user: 1 } }, { transaction: db }); // refused
await messages.send("acme", paid, { transaction: pool }); // refused
await messages.send("acme", paid, { transaction: db }); // refused
await applications.create({ uid: "acme" }); // refused
await Hookwright.open({ databse: "shop.db" }); // refused
