import type Database from "better-sqlite3";
import { MINUTE } from "../../model/units.ts";
import type { ClaimRow } from "../commit.ts";

export const RECENT_CLAIMS_TABLE = `create table hookwright_recent_claims (
  id integer primary key, expires_at integer not null, fingerprints blob not null, claims text not null)`;

const SLOTS = 2 ** 18;
const FULL = SLOTS * 0.6;
const OPEN_FOR = 5 * MINUTE;
const APPENDS_PER_TRIM = 64;

/** FNV-1a, and never 0, which marks an empty slot. */
function fingerprintOf(name: string): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < name.length; index++) hash = Math.imul(hash ^ name.charCodeAt(index), 0x01000193);
  return hash >>> 0 || 1;
}

/** A hash table from fingerprint to log row that is filled once, and dropped whole when its last claim expires. */
class Generation {
  size = 0;
  expiresAt = 0;
  readonly #slots = new Uint32Array(2 * SLOTS);

  constructor(
    private readonly firstRow: number,
    readonly openedAt: number,
  ) {}

  add(fingerprint: number, row: number): void {
    let slot = fingerprint % SLOTS;
    while (this.#slots[2 * slot] !== 0) slot = (slot + 1) % SLOTS;
    this.#slots[2 * slot] = fingerprint;
    this.#slots[2 * slot + 1] = row - this.firstRow;
    this.size++;
  }

  collectRows(fingerprint: number, rows: number[]): void {
    for (let slot = fingerprint % SLOTS; this.#slots[2 * slot] !== 0; slot = (slot + 1) % SLOTS) {
      if (this.#slots[2 * slot] === fingerprint) rows.push(this.firstRow + (this.#slots[2 * slot + 1] as number));
    }
  }
}

/**
 * The random idempotency keys that the SDKs put on every message. In a B-tree each would dirty a page of its own, a
 * third of all that a commit writes. Here a commit appends one row, and each process keeps an index of the rows in
 * memory, at 13 bytes a key. The rows are the truth: the index catches up on them under the write lock.
 */
export class RecentClaims {
  #generations: Generation[] = [];
  #lastRow = 0;
  #appends = 0;
  readonly #newRows: Database.Statement<[number], [id: number, expiresAt: number, fingerprints: Buffer]>;
  readonly #claimsOf: Database.Statement<[number, number], string>;
  readonly #append: Database.Statement<[number, Uint8Array, string]>;
  readonly #trim: Database.Statement<[number]>;

  constructor(connection: Database.Database) {
    const table = "hookwright_recent_claims";
    this.#newRows = connection
      .prepare<[number], never>(`select id, expires_at, fingerprints from ${table} where id > ?`)
      .raw();
    this.#claimsOf = connection
      .prepare<[number, number], never>(`select claims from ${table} where id = ? and expires_at > ?`)
      .pluck();
    this.#append = connection.prepare(`insert into ${table} (expires_at, fingerprints, claims) values (?, ?, ?)`);
    // The last row stays, so that ids never start again.
    this.#trim = connection.prepare(
      `delete from ${table} where id in (select id from ${table} order by id limit ${4 * APPENDS_PER_TRIM}) and expires_at <= ?
        and id < (select max(id) from ${table})`,
    );
  }

  /** Takes all of these claims, or none. Returns those that were taken already, with their values. */
  take(claims: ClaimRow[], now: number): Array<[name: string, value: string]> {
    if (claims.length === 0) return [];
    this.#catchUp(now);
    const fingerprints = Buffer.allocUnsafe(4 * claims.length);
    const taken: Array<[string, string]> = [];
    let expiresAt = 0;
    let text = "\n";
    claims.forEach(([name, value, expiry], index) => {
      const fingerprint = fingerprintOf(name);
      const held = this.#find(name, fingerprint, now);
      if (held !== undefined) taken.push([name, held]);
      fingerprints.writeUInt32LE(fingerprint, 4 * index);
      expiresAt = Math.max(expiresAt, expiry ?? 0);
      text += `${name} ${value}\n`;
    });
    if (taken.length > 0) return taken;
    this.#append.run(expiresAt, fingerprints, text);
    if (++this.#appends % APPENDS_PER_TRIM === 0) this.#trim.run(now);
    return taken;
  }

  #find(name: string, fingerprint: number, now: number): string | undefined {
    const rows: number[] = [];
    for (const generation of this.#generations) generation.collectRows(fingerprint, rows);
    for (const row of rows) {
      const value = this.#claimsOf.get(row, now)?.split(`\n${name} `)[1];
      if (value !== undefined) return value.slice(0, value.indexOf("\n"));
    }
    return undefined;
  }

  /** This process's own rows come this way too, so a transaction that was rolled back leaves no trace here. */
  #catchUp(now: number): void {
    this.#generations = this.#generations.filter(({ expiresAt }) => expiresAt > now);
    for (const [row, expiresAt, fingerprints] of this.#newRows.iterate(this.#lastRow)) {
      this.#lastRow = row;
      if (expiresAt <= now) continue;
      let generation = this.#generations.at(-1);
      if (!generation || generation.size >= FULL || now - generation.openedAt > OPEN_FOR) {
        generation = new Generation(row, now);
        this.#generations.push(generation);
      }
      generation.expiresAt = Math.max(generation.expiresAt, expiresAt);
      for (let at = 0; at < fingerprints.length; at += 4) generation.add(fingerprints.readUInt32LE(at), row);
    }
  }
}
