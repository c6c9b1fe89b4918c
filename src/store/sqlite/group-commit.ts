import type Database from "better-sqlite3";
import { CLAIM_KINDS } from "../../model/claims.ts";
import { OUTCOME } from "../../model/records.ts";
import { type Ahead, aheadOfLine, type ClaimRow, type Commit, type CommitOutcome, MESSAGE_COLUMNS } from "../commit.ts";
import { sqliteCode } from "./connect.ts";
import { RecentClaims } from "./recent-claims.ts";

function isRecent([name]: ClaimRow): boolean {
  return name.startsWith(CLAIM_KINDS.sdkKey);
}

export type GroupCommit = (commit: Commit) => CommitOutcome;

/** Returns the function that writes one commit. It runs inside a transaction, which ends as its outcome says. */
export function prepareGroupCommit(connection: Database.Database): GroupCommit {
  const prepare = (source: string): Database.Statement<unknown[]> => connection.prepare(source);
  const recent = new RecentClaims(connection);
  const changedScopes = prepare("select scope from hookwright_revisions where revision > ?").pluck();
  const findNode = prepare("select 1 from hookwright_nodes where owner = ?").pluck();
  const takeClaim = prepare("insert or ignore into hookwright_claims (name, value, expires_at) values (?, ?, ?)");
  const readClaim = prepare("select value from hookwright_claims where name = ?").pluck();
  const findInOutbox = prepare("select 1 from hookwright_outbox where rejection is null limit 1");
  const leaveOutbox = prepare("delete from hookwright_outbox where position = ?");
  const takePositions = prepare(
    "update hookwright_counters set value = value + ? where name = 'position' returning value",
  ).pluck();
  const addMessage = prepare(`insert into hookwright_messages (${MESSAGE_COLUMNS}) values (?,?,?,?,?,?,?,?,?,?,?,?)`);
  const addDelivery = prepare(
    "insert into hookwright_queue (endpoint_key, message_key, owner, due_at, order_key, position) values (?,?,?,?,?,?)",
  );
  const findAhead = prepare(`select ${aheadOfLine("hookwright_queue")}
    from (select ? as endpoint_key, ? as order_key, ? as position) as line`).pluck();
  const held = "endpoint_key = ? and message_key = ? and owner = ? and since is ?";
  const endDelivery = prepare(`delete from hookwright_queue where ${held}`);
  const returnDelivery = prepare(`update hookwright_queue set owner = null, due_at = ?, failures = ? where ${held}`);
  const addAttempt = prepare(`insert or ignore into hookwright_attempts
    (message_key, endpoint_key, key, url, status_code, duration_ms, cause, manual, outcome, response)
    values (?,?,?,?,?,?,?,?,?,?)`);
  const addDeadType = prepare(`update hookwright_attempts
    set dead_type = (select event_type from hookwright_messages as m where m.key = message_key)
    where message_key = ? and endpoint_key = ? and key = ?`);

  function refusal({ revision, scopes, claims, outbox, needsEmptyOutbox, now }: Commit): CommitOutcome | undefined {
    if (scopes.length > 0) {
      const stale = (changedScopes.all(revision) as number[]).filter((scope) => scopes.includes(scope));
      if (stale.length > 0) return { kind: "stale", scopes: stale };
    }
    if (needsEmptyOutbox && findInOutbox.get() !== undefined) return { kind: "overtaking" };
    for (const position of outbox) if (leaveOutbox.run(position).changes === 0) return { kind: "relayed" };
    const taken = recent.take(claims.filter(isRecent), now);
    for (const claim of claims) {
      if (isRecent(claim)) continue;
      const [name, value, expiresAt] = claim;
      if (takeClaim.run(name, value, expiresAt).changes === 0) taken.push([name, readClaim.get(name) as string]);
    }
    return taken.length > 0 ? { kind: "taken", claims: taken } : undefined;
  }

  function addMessages({ messages, bytes }: Commit): boolean {
    try {
      for (const row of messages) {
        const [key, app, id, type, event, provider, resource, channels, tags, details, expiry, start, length] = row;
        const payload = bytes.subarray(start, start + length);
        addMessage.run(key, app, id, type, event, provider, resource, channels, tags, details, expiry, payload);
      }
      return true;
    } catch (error) {
      if (sqliteCode(error) === "SQLITE_CONSTRAINT_PRIMARYKEY") return false;
      throw error;
    }
  }

  function addDeliveries({ deliveries }: Commit, owner: number | null): Ahead[] {
    const ordered = deliveries.filter(([, , , , orderKey]) => orderKey !== null).length;
    let last = ordered > 0 ? (takePositions.get(ordered) as number) - ordered : 0;
    const ahead: Ahead[] = [];
    for (const [endpoint, message, owned, dueAt, orderKey] of deliveries) {
      const position = orderKey === null ? null : ++last;
      addDelivery.run(endpoint, message, owned ? owner : null, dueAt, orderKey, position);
      if (owned && orderKey !== null) ahead.push(findAhead.get(endpoint, orderKey, position) as Ahead);
    }
    return ahead;
  }

  function settle({ results, bytes }: Commit): string[] {
    const voided: string[] = [];
    for (const result of results) {
      const [endpoint, message, owner, since, outcome, dueAt, failures, key, url, status, ms, cause, manual, at, size] =
        result;
      const { changes } =
        outcome === null
          ? returnDelivery.run(dueAt, failures, endpoint, message, owner, since)
          : endDelivery.run(endpoint, message, owner, since);
      if (key === null) continue;
      const response = bytes.subarray(at, at + size);
      const ending = changes > 0 ? outcome : null;
      const added = addAttempt.run(message, endpoint, key, url, status, ms, cause, manual, ending, response);
      if (ending !== outcome && added.changes > 0) voided.push(`${key}`);
      if (outcome === OUTCOME.dead) addDeadType.run(message, endpoint, key);
    }
    return voided;
  }

  return (commit) => {
    const refused = refusal(commit);
    if (refused) return refused;
    if (!addMessages(commit)) return { kind: "collision" };
    const voided = settle(commit);
    const ownerAlive = commit.owner !== 0 && findNode.get(commit.owner) !== undefined;
    return { kind: "committed", ownerAlive, ahead: addDeliveries(commit, ownerAlive ? commit.owner : null), voided };
  };
}
