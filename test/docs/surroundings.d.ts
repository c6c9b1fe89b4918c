// What the manual's fragments take for granted. Hookwright's own values have their real types.
import type { IncomingMessage, ServerResponse } from "node:http";
import type * as Library from "hookwright";
import type * as Verify from "hookwright/verify";

// biome-ignore lint/suspicious/noExplicitAny: the reader's own code, which can be anything
type Yours = any;

declare global {
  const Hookwright: typeof Library.Hookwright;
  const verifier: typeof Verify.verifier;
  const hooks: Library.Hookwright;
  const context: Library.HandlerContext;
  const message: Parameters<typeof hooks.messages.send>[1];

  const http: typeof import("node:http");
  const createServer: typeof http.createServer;
  const createHmac: typeof import("node:crypto").createHmac;
  const request: IncomingMessage & { headers: Record<string, string> };
  const response: ServerResponse;
  const headers: IncomingMessage["headers"];
  const rawBody: Buffer;
  const client: import("pg").Client;
  const Database: typeof import("better-sqlite3");
  const db: import("better-sqlite3").Database;
  const svix: import("svix").Svix;
  const secret: string, encryptionKey: string, hookwrightToken: string, databases: string[];

  const app: Yours, fastify: Yours, hono: Yours, stripe: Yours;
  const drizzle: Yours, knex: Yours, kysely: Yours, manager: Yours, prisma: Yours, sql: Yours;
  const change: Yours, credit: Yours, customer: Yours, order: Yours, user: Yours;
  const applyEntry: Yours, handle: Yours, saveProduct: Yours, storeOnce: Yours;
}
