import { PrismaPg } from "@prisma/adapter-pg";
import { PrismaClient } from "@prisma/client";
import { drizzle as drizzleOnPg } from "drizzle-orm/node-postgres";
import { drizzle as drizzleOnPostgresJs } from "drizzle-orm/postgres-js";
import knex from "knex";
import { CamelCasePlugin, Kysely, PostgresDialect } from "kysely";
import pg from "pg";
import postgres from "postgres";
import type { PostgresTransaction } from "../../src/store/postgres/transactions.ts";

export interface OrmConnection {
  /** Commits if `work` resolves. Rolls back and rethrows if it rejects. */
  inTransaction(work: (transaction: PostgresTransaction) => Promise<void>): Promise<void>;
  /** The object that users may pass by mistake, which is no transaction. */
  root: unknown;
  close(): Promise<void>;
}

export interface Orm {
  name: string;
  connect(url: string): Promise<OrmConnection>;
}

const max = 20;
/** A thousand transactions may queue for the pool. */
const patience = 120_000;

function poolOf(connectionString: string) {
  // `end` resolves before the sockets have closed, so dropping the database just after it may still reach them.
  return new pg.Pool({ connectionString, max }).on("error", () => {});
}

function onPgClient(name: string, wrap: (client: pg.PoolClient) => PostgresTransaction): Orm {
  return {
    name,
    async connect(url) {
      const pool = poolOf(url);
      async function inTransaction(work: (transaction: PostgresTransaction) => Promise<void>) {
        const client = await pool.connect();
        try {
          await client.query("begin");
          await work(wrap(client));
          await client.query("commit");
        } catch (error) {
          await client.query("rollback");
          throw error;
        } finally {
          client.release();
        }
      }
      return { root: pool, inTransaction, close: () => pool.end() };
    },
  };
}

export const orms: Orm[] = [
  onPgClient("pg", (client) => client),
  onPgClient("a function", (client) => async (text, values) => (await client.query(text, values)).rows),
  {
    name: "Kysely",
    async connect(url) {
      const dialect = new PostgresDialect({ pool: poolOf(url) });
      const root = new Kysely<{ orders: { id: number } }>({ dialect, plugins: [new CamelCasePlugin()] });
      return { root, inTransaction: (work) => root.transaction().execute(work), close: () => root.destroy() };
    },
  },
  {
    name: "Drizzle on pg",
    async connect(url) {
      const root = drizzleOnPg(poolOf(url));
      return { root, inTransaction: (work) => root.transaction(work), close: () => root.$client.end() };
    },
  },
  {
    name: "Drizzle on postgres.js",
    async connect(url) {
      const root = drizzleOnPostgresJs(postgres(url, { max }));
      return { root, inTransaction: (work) => root.transaction(work), close: () => root.$client.end() };
    },
  },
  {
    name: "postgres.js",
    async connect(url) {
      const root = postgres(url, { max });
      return { root, inTransaction: (work) => root.begin(work), close: () => root.end() };
    },
  },
  {
    name: "Knex",
    async connect(url) {
      const root = knex({ client: "pg", connection: url, pool: { min: 0, max }, acquireConnectionTimeout: patience });
      return { root, inTransaction: (work) => root.transaction(work), close: () => root.destroy() };
    },
  },
  {
    name: "Prisma",
    async connect(url) {
      const root = new PrismaClient({
        adapter: new PrismaPg({ connectionString: url, max }),
        transactionOptions: { maxWait: patience, timeout: patience },
      });
      return { root, inTransaction: (work) => root.$transaction((tx) => work(tx)), close: () => root.$disconnect() };
    },
  },
];
