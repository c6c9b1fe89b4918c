// Compiled by transactions.test.ts, beside test/support/orms.ts, which passes the real transactions.
import type { Prisma, PrismaClient } from "@prisma/client";
import type { NodePgDatabase } from "drizzle-orm/node-postgres";
import type { ControlledTransaction, Kysely } from "kysely";
import type pg from "pg";
import type { PostgresTransaction } from "../../../src/store/postgres/transactions.ts";

type Fits<T> = [T] extends [PostgresTransaction] ? true : false;
type Tables = { orders: { id: number } };

export const accepted: [Fits<pg.Client>, Fits<ControlledTransaction<Tables>>, Fits<Prisma.TransactionClient>] = [
  true,
  true,
  true,
];
export const refused: Fits<pg.Pool> | Fits<Kysely<Tables>> | Fits<NodePgDatabase> | Fits<PrismaClient> extends false
  ? "all"
  : "not all" = "all";
