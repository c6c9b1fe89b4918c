import { describe, expect, onTestFinished, test } from "vitest";
import { idClaim, idempotencyClaim } from "../../src/model/claims.ts";
import { KeySource } from "../../src/model/ids.ts";
import { systemRandom } from "../../src/model/random.ts";
import { OUTCOME } from "../../src/model/records.ts";
import { readSettings } from "../../src/model/settings.ts";
import { BytePacker, messageRow } from "../../src/store/commit.ts";
import { openStore } from "../../src/store/open.ts";
import { JumpingClock } from "../support/clock.ts";
import { ENCRYPTION_KEY, newDatabase } from "../support/harness.ts";
import { startPgBouncer } from "../support/postgres.ts";

const MINUTE = 60_000;

async function databaseOf(kind) {
  if (kind !== "pgbouncer") return newDatabase(kind);
  const { url, stop } = await startPgBouncer(await newDatabase("postgres"));
  onTestFinished(stop);
  return url;
}

async function open(database, clock = new JumpingClock()) {
  const { store } = await openStore(readSettings({ database, encryptionKey: ENCRYPTION_KEY }, {}), {
    clock,
    inThread: true,
  });
  onTestFinished(() => store.close());
  return store;
}

async function setUp(kind, endpointFields = {}) {
  const database = await databaseOf(kind);
  const clock = new JumpingClock();
  const store = await open(database, clock);
  const keys = new KeySource(clock, systemRandom, 1);
  const write = async (name, args, once?) => (await store.write(name, args, once)).result;
  const fields = { uid: "acme", name: "Acme", throttleRate: null, metadata: "{}" };
  const { app } = await write("createApplication", { id: keys.id("app_"), kind: "tenant", fields, ifTaken: "refuse" });
  const blank = {
    uid: null,
    url: "",
    config: "{}",
    secrets: "",
    ordered: 0,
    paused: 0,
    unverified: 0,
    disabledReason: null,
  };
  const endpoint = await write("createEndpoint", {
    ...blank,
    ...endpointFields,
    id: keys.id("ep_"),
    appKey: app.key,
    kind: "http",
  });
  const join = (presence) => write("joinNodes", { presence, previous: 0, silence: MINUTE });
  const owner = await join("node-a");
  const message = (payload = Buffer.from("{}"), more = {}) => {
    const key = keys.next();
    const none = {
      eventId: null,
      providerId: null,
      resourceId: null,
      channels: null,
      tags: null,
      details: null,
      payloadExpiresAt: null,
    };
    return { key, id: keys.id("msg_", key), appKey: app.key, eventType: "a", ...none, payload, ...more };
  };
  const commit = ({ messages = [], owned = 0, ...rest } = {}, on = store) => {
    const packer = new BytePacker();
    const rows = messages.map((one) => messageRow(one, packer));
    const deliveries = messages.map(({ key, resourceId }) => [
      endpoint.key,
      key,
      owned,
      0,
      endpoint.ordered ? (resourceId ?? "") : null,
    ]);
    return on.commit({
      now: clock.now(),
      owner,
      revision: 0,
      scopes: [],
      claims: [],
      results: [],
      outbox: [],
      needsEmptyOutbox: false,
      messages: rows,
      deliveries,
      bytes: packer.pack(),
      ...rest,
    });
  };
  const claim = (by, more = {}) => {
    const request = {
      endpointKey: endpoint.key,
      version: 1,
      owner: by,
      limit: 100,
      bytes: 1e6,
      largest: 1e6,
      run: 100,
      retryFirst: false,
      exclusive: false,
      after: null,
      tidyFrom: null,
      key: keys.next(),
    };
    return write("claimDeliveries", { ...request, ...more });
  };
  const claimed = async (by, more?) => (await claim(by, more)).deliveries.map((delivery) => delivery.message.key);
  const result = ({ key }, by, outcome, dueAt = 0, since = null) => [
    endpoint.key,
    key,
    by,
    since,
    outcome,
    dueAt,
    1,
    keys.next(),
    "u",
    200,
    1,
    null,
    0,
    0,
    0,
  ];
  const counts = () => store.read("countEndpoint", { endpointKey: endpoint.key });
  return { database, clock, store, app, endpoint, owner, write, join, message, commit, claim, claimed, result, counts };
}

describe.each(["sqlite", "postgres", "pgbouncer"])("the store on %s", (kind) => {
  test("several nodes can create the tables at once", async () => {
    const database = await databaseOf(kind);
    const stores = await Promise.all([1, 2, 3, 4].map(() => open(database)));
    const slots = await Promise.all(stores.map(async (store) => (await store.write("takeSlot", null)).result));
    expect(slots.sort()).toEqual([2, 3, 4, 5]);
  });

  test("a message comes back exactly, whatever its bytes and text", async () => {
    const { store, message, commit } = await setUp(kind);
    const odd = { providerId: 'a"b\\c,{d} NULL', resourceId: "null", details: '{"k":"\\"é🚀"}', tags: ",a\\b," };
    const messages = [
      message(Buffer.from([0, 255, 39, 92]), odd),
      message(Buffer.alloc(0)),
      message(Buffer.alloc(300_000, 1)),
    ];
    await commit({ messages });
    const stored = await store.read(
      "readMessages",
      messages.map(({ key }) => key),
    );
    const comparable = (row) => ({ ...row, payload: Buffer.from(row.payload).toString("hex") });
    expect(stored.map(comparable)).toEqual(messages.map(comparable));
  });

  test.each(["auto_key", "own key"])(
    "a taken claim (%s) refuses the whole commit, in any process, until it expires",
    async (key) => {
      const { database, clock, store, write, message, commit, counts } = await setUp(kind);
      const other = await open(database, clock);
      const row = (text, value) => {
        const { name, expiresAt } = idempotencyClaim(text, "scope", clock.now());
        return [name, value, expiresAt];
      };
      const eventId = [idClaim("eventId", "e", 1).name, "3", null];
      const [name] = row(key, "");
      expect(await commit({ messages: [message()], claims: [row(key, "1,2")] })).toMatchObject({ kind: "committed" });
      for (const on of [store, other]) {
        const refused = await commit(
          { messages: [message()], claims: [row(key, "9"), row(`${key}2`, "9"), eventId].sort() },
          on,
        );
        expect(refused).toEqual({ kind: "taken", claims: [[name, "1,2"]] });
      }
      expect((await counts()).untried).toBe(1);
      expect(await commit({ claims: [eventId] })).toMatchObject({ kind: "committed" });
      expect(await commit({ claims: [row(`${key}2`, "9"), eventId].sort() })).toEqual({
        kind: "taken",
        claims: [[eventId[0], "3"]],
      });
      expect(await commit({ claims: [row(`${key}2`, "9")] })).toMatchObject({ kind: "committed" });

      clock.advance(13 * 60 * MINUTE);
      await write("sweepClaims", { kind: name[0], after: name[0], limit: 100 });
      expect(await commit({ claims: [row(key, "5")] })).toMatchObject({ kind: "committed" });
      expect(await commit({ claims: [eventId] })).toMatchObject({ kind: "taken" });
    },
  );

  test("a commit that was routed before a change, or repeats a key, writes nothing", async () => {
    const { store, app, message, commit, counts } = await setUp(kind);
    const { revision } = await store.read("changesSince", 0);
    const first = message();
    expect(await commit({ messages: [first], revision: revision - 1, scopes: [0, app.key] })).toEqual({
      kind: "stale",
      scopes: [app.key],
    });
    expect(await commit({ messages: [first], revision, scopes: [0, app.key] })).toMatchObject({ kind: "committed" });
    expect(await commit({ messages: [message(), first] })).toEqual({ kind: "collision" });
    expect(await commit({ messages: [message()], outbox: [1] })).toEqual({ kind: "relayed" });
    expect((await counts()).untried).toBe(1);
  });

  test("two nodes never claim one delivery, and a claim keeps to its bytes", async () => {
    const { owner, join, message, commit, claimed } = await setUp(kind);
    await commit({ messages: Array.from({ length: 150 }, () => message(Buffer.alloc(1000))) });
    expect(await claimed(owner, { bytes: 2500 })).toHaveLength(2);
    expect(await claimed(owner, { bytes: 1 })).toHaveLength(1);
    const taken = (await Promise.all([claimed(owner), claimed(await join("node-b"))])).flat();
    expect([taken.length, new Set(taken).size]).toEqual([147, 147]);
  });

  test("a retired owner's deliveries return, and its late writes change nothing but history", async () => {
    const { owner, write, join, message, commit, claim, claimed, result, counts } = await setUp(kind);
    const [first, second] = [message(), message()];
    await commit({ messages: [first], owned: 1 });
    const heir = await join("node-b");
    expect(await claimed(heir)).toEqual([]);
    expect(await write("takeLease", { name: "job", owner })).toBe(true);
    expect(await write("takeLease", { name: "job", owner: heir })).toBe(false);

    await write("leaveNodes", owner);
    const late = await commit({ messages: [second], owned: 1, results: [result(first, owner, OUTCOME.succeeded)] });
    expect(late).toEqual({ kind: "committed", ownerAlive: false, ahead: [], voided: [expect.any(String)] });
    expect(await counts()).toMatchObject({ untried: 2, succeeded: 0, successfulAttempts: 1 });
    expect(await claim(owner)).toEqual({ kind: "lost" });
    expect(await write("heartbeat", { owner, silence: MINUTE })).toMatchObject({ alive: false });
    expect(await write("takeLease", { name: "job", owner: heir })).toBe(true);
    expect(await claimed(heir)).toEqual([first.key, second.key]);
  });

  test("a result from before a resend leaves the resend alone, though the same owner holds it", async () => {
    const { endpoint, owner, write, message, commit, claim, claimed, result, counts } = await setUp(kind);
    const sent = message();
    await commit({ messages: [sent], owned: 1 });
    await write("resendDelivery", { endpointKey: endpoint.key, messageKey: sent.key });
    const [{ since }] = (await claim(owner)).deliveries;

    await commit({ results: [result(sent, owner, null)] });
    expect(await claimed(owner)).toEqual([]);
    await commit({ results: [result(sent, owner, OUTCOME.dead)] });
    await commit({ results: [result(sent, owner, OUTCOME.succeeded, 0, since)] });
    expect(await counts()).toMatchObject({ succeeded: 1, underway: 0 });
  });

  test("retries take turns with fresh backlog, even when a claim has room for one", async () => {
    const { owner, message, commit, claimed, result } = await setUp(kind);
    const [retried, fresh] = [0, 1].map(() => [message(), message(), message()]);
    await commit({ messages: retried, owned: 1 });
    await commit({ messages: fresh, results: retried.map((one) => result(one, owner, null, 1)) });
    expect(await claimed(owner, { limit: 1, retryFirst: true })).toEqual([retried[0].key]);
    expect(await claimed(owner, { bytes: 1, retryFirst: true })).toEqual([retried[1].key]);
    expect(await claimed(owner)).toEqual([fresh[0], retried[2], fresh[1], fresh[2]].map(({ key }) => key));
  });

  test("a payload beyond a lane's share is claimed only while there is room for it", async () => {
    const { owner, message, commit, claim, claimed } = await setUp(kind);
    const large = message(Buffer.alloc(1000));
    await commit({ messages: [large] });
    expect(await claim(owner, { bytes: 10, largest: 999 })).toEqual({ kind: "no room" });
    expect(await claimed(owner, { bytes: 10, largest: 1000 })).toEqual([large.key]);
  });

  test("a result can be written twice, as after a commit whose answer was lost", async () => {
    const { clock, owner, message, commit, claim, result, counts } = await setUp(kind);
    const [done, retried] = [message(), message()];
    await commit({ messages: [done, retried], owned: 1 });
    const dueAt = clock.now() + MINUTE;
    const results = [result(done, owner, OUTCOME.succeeded), result(retried, owner, null, dueAt)];
    for (const _ of [1, 2]) expect((await commit({ results })).voided).toEqual([]);
    expect(await counts()).toMatchObject({ succeeded: 1, underway: 1, successfulAttempts: 2 });
    expect(await claim(owner)).toMatchObject({ deliveries: [], nextDueAt: dueAt });
  });

  test("an ordered endpoint gives out runs from each resource's head, in the order of commits, to one node", async () => {
    const { clock, owner, join, message, commit, claim, claimed, result } = await setUp(kind, { ordered: 1 });
    const [a2, a1, b1, a3] = ["a", "a", "b", "a"].map((resourceId) => message(undefined, { resourceId }));
    await commit({ messages: [a1, b1] });
    await commit({ messages: [a2] });
    expect(await claimed(owner, { exclusive: true })).toEqual([a1.key, b1.key, a2.key]);
    expect(await claim(await join("node-b"), { exclusive: true })).toEqual({ kind: "elsewhere" });
    await commit({ messages: [a3], results: [result(a1, owner, null, clock.now() + MINUTE), result(a2, owner, null)] });
    expect(await claimed(owner)).toEqual([]);
    clock.advance(MINUTE);
    expect(await claimed(owner)).toEqual([a1.key, a2.key, a3.key]);
  });

  test("a commit says what stands ahead of each ordered delivery that it hands over", async () => {
    const { message, commit } = await setUp(kind, { ordered: 1 });
    const [a1, b1, a2, a3, b2, a4] = [..."abaaba"].map((resourceId) => message(undefined, { resourceId }));
    expect((await commit({ messages: [a1, b1, a2], owned: 1 })).ahead).toEqual([null, null, `${a1.key}`]);
    expect((await commit({ messages: [a3], owned: 1 })).ahead).toEqual([`${a2.key}`]);
    expect((await commit({ messages: [b2] })).ahead).toEqual([]);
    expect((await commit({ messages: [a4], owned: 1 })).ahead).toEqual(["backlog"]);
  });

  test("a write under a claim happens once, and one that fails leaves the claim free", async () => {
    const { clock, store } = await setUp(kind);
    const once = idempotencyClaim("k", "scope", clock.now());
    const create = (uid) => {
      const fields = { uid, name: uid, throttleRate: null, metadata: "{}" };
      return store.write("createApplication", { id: `app_${uid}`, kind: "tenant", fields, ifTaken: "refuse" }, once);
    };
    await expect(create("acme")).rejects.toMatchObject({ status: 409 });
    const written = await Promise.all([create("one"), create("two")]);
    expect(written.map(({ replayed }) => replayed).sort()).toEqual([false, true]);
    expect(written[0].result).toEqual(written[1].result);
  });
});
