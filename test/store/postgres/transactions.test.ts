import { execFile } from "node:child_process";
import { promisify } from "node:util";
import Database from "better-sqlite3";
import pg from "pg";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { type Query, queryOf } from "../../../src/store/postgres/transactions.ts";
import { type OrmConnection, orms } from "../../support/orms.ts";
import { queryOnce, scratchDatabase } from "../../support/postgres.ts";

let database: Awaited<ReturnType<typeof scratchDatabase>>;
beforeAll(async () => {
  database = await scratchDatabase();
  await queryOnce(database.url, "create table notes (name text primary key, body bytea)");
});
afterAll(() => database.drop());

const insert = "insert into notes values ($1::text, $2::bytea)";
const stored = (name: string) => queryOnce(database.url, "select body from notes where name = $1", [name]);
const everyByte = Buffer.from(Array.from({ length: 256 }, (_, byte) => byte));

describe.each(orms)("$name", ({ name, connect }) => {
  let orm: OrmConnection;
  beforeAll(async () => {
    orm = await connect(database.url);
  });
  afterAll(() => orm.close());

  it("writes exact bytes, seen only after the commit", async () => {
    const slice = everyByte.subarray(1, 255);
    await orm.inTransaction(async (tx) => {
      expect(await queryOf(tx)(insert, [name, slice])).toEqual([]);
      expect(await stored(name)).toEqual([]);
    });
    expect(await stored(name)).toEqual([{ body: slice }]);
  });

  it("writes nothing on a rollback", async () => {
    const rolledBack = orm.inTransaction(async (tx) => {
      await queryOf(tx)(insert, [`${name} undone`, everyByte]);
      throw new Error("changed my mind");
    });
    await expect(rolledBack).rejects.toThrow("changed my mind");
    expect(await stored(`${name} undone`)).toEqual([]);
  });

  it("passes and returns each kind of value alike", async () => {
    const text = `select $2::int as a_number, $1::text as words, $1::text || '?' as again, $3::text as nothing,
      $4::bytea as bytes, $5::bigint as big, $6::text as date, $7::bigint as millis`;
    const values = ["it's $2 ü", 7, null, everyByte, "9223372036854775807", "2026-01-01T00:00:00Z", 1767225600000];
    await orm.inTransaction(async (tx) => {
      expect(await queryOf(tx)(text, values)).toEqual([
        {
          a_number: 7,
          words: "it's $2 ü",
          again: "it's $2 ü?",
          nothing: null,
          bytes: everyByte,
          big: "9223372036854775807",
          date: "2026-01-01T00:00:00Z",
          millis: "1767225600000",
        },
      ]);
    });
  });

  it("reports the SQLSTATE and none of the values", async () => {
    const failing = orm.inTransaction(async (tx) => {
      await queryOf(tx)("insert into missing values ($1::text)", ["private"]);
    });
    await expect(failing).rejects.toMatchObject({ code: "42P01", message: expect.not.stringContaining("private") });
  });

  it("refuses the object that is no transaction", () => {
    expect(() => queryOf(orm.root)).toThrow("not a transaction, so the message would commit alone");
  });

  // A function of the user's own cannot be looked into.
  if (name !== "a function") {
    it("refuses a write after the transaction has ended", async () => {
      const queries: Query[] = [];
      await orm.inTransaction(async (tx) => void queries.push(queryOf(tx)));
      await expect(queries[0]?.(insert, [`${name} late`, null])).rejects.toThrow();
      expect(await stored(`${name} late`)).toEqual([]);
    });
  }
});

it("refuses a pg client before BEGIN", async () => {
  const client = new pg.Client(database.url);
  expect(() => queryOf(client)).toThrow("is not open");
  await client.connect();
  expect(() => queryOf(client)).toThrow("is not open");
  await client.end();
});

it.each([undefined, null, "tx", 1, {}, Promise.resolve(), { query() {} }, new Database(":memory:")])(
  "names what it takes when given something else (%#)",
  (value) => {
    expect(() => queryOf(value)).toThrow(expect.objectContaining({ status: 400 }));
    expect(() => queryOf(value)).toThrow("must be a pg client");
  },
);

it("has a type that each library's transaction fits, and its root object does not", async () => {
  const flags = ["--noEmit", "--strict", "--skipLibCheck", "--allowImportingTsExtensions", "--module", "nodenext"];
  const files = ["test/support/orms.ts", "test/store/postgres/transaction-types.ts"];
  const tsc = ["node_modules/typescript/bin/tsc", ...flags, "--types", "node", ...files];
  const { stdout } = await promisify(execFile)(process.execPath, tsc).catch((failure) => failure);
  expect(stdout).toBe("");
}, 120_000);
