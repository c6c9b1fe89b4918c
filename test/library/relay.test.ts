import { setImmediate } from "node:timers/promises";
import Database from "better-sqlite3";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { unavailable } from "../../src/model/errors.ts";
import { KeySource } from "../../src/model/ids.ts";
import { DATABASES, type DatabaseKind, startEngine, type TestEngine } from "../support/harness.ts";
import { queryOnce } from "../support/postgres.ts";
import { until } from "../support/until.ts";
import { ascending, connectTo, numbered, range, startShop } from "./support.ts";

/** Sends the messages in one transaction of the application's own. */
async function commit(kind: DatabaseKind, { hooks, database }: TestEngine, messages: object[], app = "acme") {
  if (kind === "sqlite") {
    // The tests' engine runs on this thread, and may be inside a write until the event loop turns.
    await setImmediate();
    const db = new Database(database);
    onTestFinished(() => void db.close());
    const send = (message) => hooks.messages.sendSync(app, message, { transaction: db });
    return db.transaction(() => messages.map(send)).immediate();
  }
  const transaction = await connectTo(database);
  await transaction.query("begin");
  const sent = await hooks.messages.sendBatch(app, messages, { transaction });
  await transaction.query("commit");
  return sent;
}

/** Dependencies under which the first commit that relays the outbox ends in `instead`. */
function firstRelayCommit(instead: () => Promise<unknown>) {
  let used = false;
  const wrapStore = (store) => {
    const real = store.commit.bind(store);
    store.commit = (commit) => {
      if (used || commit.outbox.length === 0) return real(commit);
      used = true;
      return instead();
    };
    return store;
  };
  return { wrapStore };
}

describe.each(DATABASES)("the outbox on %s", (kind) => {
  test("after a quiet spell the relay stops polling, and another process's row still wakes it", async () => {
    const shop = await startShop(kind);
    const other = await startEngine(kind, { database: shop.database, start: false });
    const read = vi.spyOn(shop.core.store, "read");
    const count = (name: string) => read.mock.calls.filter(([called]) => called === name).length;
    const passScans = (scans: number) => {
      read.mockClear();
      return until(() => {
        shop.clock.advance(500);
        return count("pulse") >= scans;
      });
    };
    await passScans(14);
    await passScans(3);
    expect(count("peekOutbox")).toBe(0);
    await commit(kind, other, [numbered(1)]);
    await shop.receiver.received(1);
  });

  test("a repeated eventId is a rejection that the list, the search, the log and the metrics show", async () => {
    const shop = await startShop(kind);
    await shop.send(numbered(0, { eventId: "first" }));
    const ids = ["first", "second", "second", "third"];
    const sent = [];
    for (const [index, eventId] of ids.entries())
      sent.push(...(await commit(kind, shop, [numbered(index + 1, { eventId })])));
    await until(shop.drained);
    expect(ascending(shop.numbers())).toEqual([0, 2, 4]);
    expect(await shop.rejections()).toEqual([
      { ...sent[2], reason: 'A message with the eventId "second" exists' },
      { ...sent[0], reason: 'A message with the eventId "first" exists' },
    ]);
    expect((await shop.api("GET", `search?id=${sent[2].id}`)).text).toContain("exists");
    await until(() => shop.lines.length === 2);
    expect(shop.lines).toMatchObject([0, 2].map((index) => ({ level: "error", messageId: sent[index].id })));
    expect((await shop.api("GET", "/metrics")).text).toMatch(/^hookwright_outbox_rejections_total 2$/m);
  });

  test("no row holds up those behind it: not hundreds of repeats, a deleted application's, or a damaged one", async () => {
    const shop = await startShop(kind, { start: false, maxUncommitted: 300 });
    await shop.endpoint(shop.receiver.url, {}, "gone");
    await commit(kind, shop, [numbered(-1)], "gone");
    await shop.hooks.applications.delete("gone");
    await commit(kind, shop, [numbered(-2, { eventId: "damaged" })]);
    const damage = "set details = '{' where event_id = 'damaged'";
    if (kind === "sqlite") new Database(shop.database).exec(`update hookwright_outbox ${damage}`).close();
    else await queryOnce(shop.database, `update hookwright.outbox ${damage}`);
    const twice = range(400).map((n) => numbered(n, { eventId: `e${n}` }));
    for (const _ of [1, 2]) await commit(kind, shop, twice);
    await commit(kind, shop, [numbered(400)]);
    await shop.hooks.start();
    await until(shop.drained);
    expect(ascending(shop.numbers())).toEqual(range(401));
    await until(async () => /rejections_total 402$/m.test((await shop.api("GET", "/metrics")).text));
    expect(shop.lines.map(({ msg }) => msg)).not.toContain("could not relay the outbox");
  });

  test("an ordered endpoint gets them in the order of their commits, from whichever process", async () => {
    const shop = await startShop(kind, {}, { ordered: true });
    const nodes = [shop];
    for (const start of [true, false]) nodes.push(await startEngine(kind, { database: shop.database, start }));
    // The third's ids are a minute older than the others'.
    nodes[2].core.keys.next = KeySource.prototype.next.bind(new KeySource({ now: () => Date.now() - 60_000 }, {}, 99));
    for (const n of range(30)) await commit(kind, nodes[n % 3], [numbered(n * 2), numbered(n * 2 + 1)]);
    await until(shop.drained);
    expect(shop.numbers()).toEqual(range(60));
  });

  test.each([true, false])(
    "a direct send to an ordered endpoint overtakes no committed row (delivering: %s)",
    async (start) => {
      const shop = await startShop(kind, { start }, { ordered: true });
      const other = await startEngine(kind, { database: shop.database, start: false });
      for (const n of range(10)) {
        await commit(kind, other, [numbered(n * 3), numbered(n * 3 + 1)]);
        await (n % 2 ? shop : other).send(numbered(n * 3 + 2));
      }
      await shop.hooks.start();
      await until(shop.drained);
      expect(shop.numbers()).toEqual(range(30));
    },
  );

  test("nodes that catch up at once relay each row once and in order, and report a rejection once", async () => {
    const shop = await startShop(kind, { start: false }, { ordered: true });
    const other = await startShop(kind, { database: shop.database, start: false }, { disabled: true });
    const rows = range(20).map((n) => numbered(n, { eventId: `e${n}` }));
    for (const messages of [rows, [rows[0]]]) await commit(kind, shop, messages);
    await Promise.all([shop, other, shop, other].map((node) => node.send(numbered(20))));
    await shop.hooks.start();
    await until(shop.drained);
    expect(shop.numbers()).toEqual([...range(20), 20, 20, 20, 20]);
    expect([...shop.lines, ...other.lines].filter(({ level }) => level === "error")).toHaveLength(1);
  });

  test("a send to unordered endpoints does not look at the outbox", async () => {
    const shop = await startShop(kind, { start: false });
    await shop.endpoint(shop.receiver.url, { ordered: true, filterTypes: ["other.*"] });
    const read = vi.spyOn(shop.core.store, "read");
    await shop.send(numbered(0));
    expect(read.mock.calls.map(([name]) => name).join()).not.toMatch(/outbox/i);
  });

  test("a direct send behind more rows than can be picked up in time gets 503, and is not stored", async () => {
    const shop = await startShop(kind, { start: false, maxUncommitted: 4 }, { ordered: true });
    await commit(
      kind,
      shop,
      range(6).map((n) => numbered(n)),
    );
    shop.core.events.once("accepted", () => shop.clock.advance(6000));
    await expect(shop.send(numbered(-1))).rejects.toMatchObject({ status: 503 });
    await shop.send(numbered(6));
    await shop.hooks.start();
    await until(shop.drained);
    expect(shop.numbers()).toEqual(range(7));
  });

  test("messages that were given one key are all delivered, each under an id that finds it", async () => {
    const shop = await startShop(kind);
    const twin = await startEngine(kind, { database: shop.database, start: false });
    const key = twin.core.keys.next();
    twin.core.keys.next = () => key;
    const enveloped = (n: number) => ({ eventType: "a", data: n });
    const [first] = await commit(kind, twin, [enveloped(0), enveloped(1), numbered(2)]);
    await until(shop.drained);
    await commit(kind, twin, [enveloped(3)]);
    await until(shop.drained);
    const bodies = shop.receiver.requests.map(({ id, body }) => ({ id, body: JSON.parse(body.toString()) }));
    expect(ascending(bodies.map(({ body }) => body.data ?? body.n))).toEqual(range(4));
    expect(bodies.find(({ body }) => body.data === 0)?.id).toBe(first.id);
    for (const { id, body } of bodies) {
      expect((await shop.hooks.messages.get("acme", id)).payload).toEqual(body);
      expect(body.id ?? id).toBe(id);
    }
    expect(shop.lines.filter(({ formerId }) => formerId)).toHaveLength(3);
  });

  test("another node relays once the one that did has left", async () => {
    const shop = await startShop(kind);
    await commit(kind, shop, [numbered(0)]);
    await shop.receiver.received(1);
    const next = await startEngine(kind, { database: shop.database });
    await shop.hooks.close();
    await commit(kind, next, [numbered(1)]);
    await shop.receiver.received(2);
    expect(shop.numbers()).toEqual([0, 1]);
  });

  describe("while no process delivers", () => {
    const warning = { level: "warn", msg: expect.stringContaining("no process is delivering") };
    const passTime = (shop, condition) =>
      until(() => {
        shop.clock.advance(1000);
        return condition();
      });

    test("the sender is warned, and again each minute", async () => {
      const shop = await startShop(kind, { start: false });
      await commit(kind, shop, [numbered(1)]);
      await passTime(shop, () => shop.lines.length === 1);
      const first = shop.clock.elapsed();
      await passTime(shop, () => shop.lines.length === 2);
      expect(shop.clock.elapsed() - first).toBeGreaterThan(55_000);
      expect(shop.lines).toMatchObject([warning, warning]);
    });

    test("an accept-only node warns of what others left, and a script warns as it closes", async () => {
      const server = await startShop(kind, { start: false, role: "accept" });
      const script = await startShop(kind, { start: false, database: server.database });
      await commit(kind, script, [numbered(1)]);
      await script.hooks.close();
      expect(script.lines).toMatchObject([warning]);
      await passTime(server, () => server.lines.length > 0);
      expect(server.lines).toMatchObject([warning]);
    });
  });

  test("nobody is warned while another process delivers, or by one that starts late", async () => {
    const late = await startShop(kind, { start: false });
    late.receiver.respond = () => 500;
    await commit(kind, late, [numbered(1)]);
    await late.hooks.start();
    const sender = await startShop(kind, { start: false, database: late.database });
    await commit(kind, sender, [numbered(2)]);
    await sender.hooks.close();
    await late.hooks.close();
    expect([...sender.lines, ...late.lines].filter(({ msg }) => msg.includes("no process"))).toEqual([]);
  });
});

test.each([
  ["fails", () => Promise.reject(unavailable("The database is unavailable"))],
  ["collides", async () => ({ kind: "collision" })],
  ["finds that another node took a row", async () => ({ kind: "relayed" })],
])("order holds when a round takes two commits and the first %s", async (_, instead) => {
  const shop = await startShop("sqlite", { start: false, dependencies: firstRelayCommit(instead) }, { ordered: true });
  // Enough deliveries for each message that the round does not fit in one commit.
  for (const _ of range(90)) {
    await shop.hooks.endpoints.pause("acme", (await shop.endpoint(shop.receiver.url)).id);
  }
  await commit(
    "sqlite",
    shop,
    range(100).map((n) => numbered(n)),
  );
  await shop.hooks.start();
  await shop.receiver.received(100);
  expect(shop.numbers()).toEqual(range(100));
});
