import Database from "better-sqlite3";
import pg from "pg";
import { onTestFinished } from "vitest";
import { sign } from "../../src/signing/index.ts";
import { type DatabaseKind, type NodeOptions, startNode } from "../support/harness.ts";
import { until } from "../support/until.ts";

export const SECRET = `whsec_${Buffer.alloc(24, 1).toString("base64")}`;
export const OTHER_SECRET = `whsec_${Buffer.alloc(24, 2).toString("base64")}`;

export function post(url: string, options: Partial<Parameters<typeof sign>[0]> = {}) {
  const request = sign({ provider: "standard-webhooks", secret: SECRET, url, ...options });
  return fetch(request.url, request);
}

/** A node with the Standard Webhooks source "shop". It is not started. */
export async function shop(kind: DatabaseKind, options: NodeOptions = {}, source: object = {}) {
  const node = await startNode(kind, { start: false, ...options });
  const { hooks, clock } = node;
  const { ingestUrl } = await hooks.sources.upsert({
    uid: "shop",
    provider: "standard-webhooks",
    secret: SECRET,
    ...source,
  });
  return {
    ...node,
    ingestUrl: ingestUrl as string,
    async event(id: string, type = "order.paid", fields: object = {}) {
      const body = JSON.stringify({ type, ...fields });
      const { status } = await post(ingestUrl as string, { id, body, now: () => new Date(clock.now()) });
      if (status !== 200) throw new Error(`${id} was answered ${status}`);
    },
    stored: async () => (await hooks.inbox.messages.list("shop", { limit: 250 })).data,
    answers: () => node.attempts.map(({ attempt }) => Buffer.from(attempt.response ?? []).toString()),
  };
}

/** The application's own connection to the same database, with a table of one balance. */
export async function ledger(kind: DatabaseKind, database: string) {
  const client = kind === "postgres" ? new pg.Client(database) : undefined;
  const connection = client ? undefined : new Database(database);
  await client?.connect();
  onTestFinished(async () => void (await (client?.end() ?? connection?.close())));
  const create = "create table account (balance integer not null); insert into account values (0)";
  await (client?.query(create) ?? connection?.exec(create));
  const rows = async (text: string) => (client ? (await client.query(text)).rows : connection?.prepare(text).all());
  return { client, connection, rows, balance: async () => (await rows("select balance from account"))[0].balance };
}

export const credit = (tx) => tx.query("update account set balance = balance + $1", [1]);

/** A promise that the test resolves. */
export function gate() {
  let open = () => {};
  const opened = new Promise<void>((resolve) => {
    open = resolve;
  });
  return { open, opened };
}

/** Waits until every handler's search for earlier events is over for good. */
export async function settleBackfills(node: Awaited<ReturnType<typeof shop>>, books: { rows(text: string) }) {
  const table = node.core.store.kind === "sqlite" ? "hookwright_handlers" : "hookwright.handlers";
  await until(async () => {
    if ((await books.rows(`select 1 from ${table} where filled = 0`)).length === 0) return true;
    node.clock.advance(5000);
  });
}
