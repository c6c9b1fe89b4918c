import Database from "better-sqlite3";
import { expect, test } from "vitest";
import { RECENT_CLAIMS_TABLE, RecentClaims } from "../../src/store/sqlite/recent-claims.ts";

const LIFE = 300_000;

test("finds every key across generations and a restart, mistakes none for another, and keeps the log level", () => {
  const connection = new Database(":memory:").exec(RECENT_CLAIMS_TABLE);
  const recent = new RecentClaims(connection);
  const batch = (round, now) =>
    Array.from({ length: 1000 }, (_, n) => [`a${(round * 1000 + n).toString(36)}-key`, `${round}`, now + LIFE]);
  // So many that some share a 32-bit fingerprint.
  for (let round = 0; round < 400; round++) expect(recent.take(batch(round, 0), 0)).toEqual([]);
  for (const index of [recent, new RecentClaims(connection)]) {
    for (const round of [0, 200, 399]) {
      const again = batch(round, 1).slice(0, 20);
      expect(index.take(again, 1)).toEqual(again.map(([name]) => [name, `${round}`]));
    }
  }
  for (let round = 0; round < 200; round++) expect(recent.take(batch(round, LIFE).slice(0, 1), LIFE)).toEqual([]);
  expect(connection.prepare("select count(*) from hookwright_recent_claims").pluck().get()).toBe(200);
});
