import { once } from "node:events";
import { createServer } from "node:http";
import * as v from "valibot";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { PermanentError } from "../../src/index.ts";
import { Inbox } from "../../src/service/receiving/inbox.ts";
import { DATABASES, startNode } from "../support/harness.ts";
import { until } from "../support/until.ts";
import { credit, gate, ledger, SECRET, settleBackfills, shop } from "./support.ts";

function collect(node, pattern, options?) {
  const ids: string[] = [];
  node.hooks.on("shop", pattern, ({ id }) => void ids.push(id), options);
  return ids;
}

async function storeMany(node, count, type) {
  const source = await node.core.routes.byName("source", "shop");
  const events = Array.from({ length: count }, (_, index) => ({
    id: `${type}${index}`,
    type,
    body: Buffer.from("{}"),
  }));
  await node.core.one(Inbox).store(source, events, undefined);
}

describe.each(DATABASES)("handlers on %s", (kind) => {
  test("Hookwright sends to Hookwright, and a slow handler delays no acknowledgement", async () => {
    const receiving = await shop(kind, {}, { envelope: true });
    const { opened, open } = gate();
    const events = [];
    let most = 0;
    let running = 0;
    const handler = async (event) => {
      most = Math.max(most, ++running);
      await opened;
      events.push(event);
      running--;
    };
    receiving.hooks.on("shop", "invoice.*", handler, { concurrency: 2 });
    await receiving.hooks.start();
    const server = createServer(receiving.hooks.receiver("shop").node);
    await once(server.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void server.close().closeAllConnections());

    const sending = await startNode(kind);
    await sending.endpoint(`http://127.0.0.1:${server.address().port}/`, { secret: SECRET });
    const sent = [];
    for (let n = 0; n < 5; n++) sent.push(await sending.send({ payload: undefined, data: { n } }));
    expect((await sending.attempted(5)).map(({ attempt }) => attempt.statusCode)).toEqual(Array(5).fill(200));
    await until(() => running === 2);
    open();
    await receiving.attempted(5);
    expect(most).toBe(2);
    expect(events.find(({ id }) => id === sent[3].id)).toMatchObject({ type: "invoice.paid", data: { n: 3 } });
  });

  test("failures are retried, end as dead letters, and a replay repeats no effect", async () => {
    const node = await shop(kind);
    const books = await ledger(kind, node.database);
    let isBroken = true;
    const handler = async (_, context) => {
      await context.transaction((tx) => {
        const result = credit(tx);
        if (context.attempt === 1 && isBroken) throw new Error("inside");
        return result;
      });
      if (isBroken) throw new Error("after");
    };
    node.hooks.on("shop", "order.paid", handler, { name: "credit", retrySchedule: ["1ms", "1ms"] });
    await node.hooks.start();
    await node.event("a");
    await node.attempted(3);
    expect(node.answers()).toEqual(["Error: inside", "Error: after", "Error: after"]);
    expect((await node.hooks.inbox.endpoints.stats("shop", "credit")).fail).toBe(1);
    isBroken = false;
    await node.hooks.inbox.attempts.resend("shop", "a", "credit");
    expect((await node.attempted(4))[3].attempt.cause).toBeNull();
    expect(await books.balance()).toBe(1);
  });

  test("a run that timed out is told so, and beside its retry makes no second effect", async () => {
    const node = await shop(kind);
    const books = await ledger(kind, node.database);
    const { opened, open } = gate();
    const runs = [];
    const handler = async (_, { attempt, signal, transaction }) => {
      if (attempt === 1) await Promise.all([once(signal, "abort"), opened, runs.push("began")]);
      runs.push(await transaction((tx) => credit(tx)));
    };
    node.hooks.on("shop", "*", handler, { timeout: "3s", retrySchedule: ["1ms"] });
    await node.hooks.start();
    await node.event("a");
    await until(() => runs.length === 1);
    node.clock.advance(3000);
    expect((await node.attempted(2)).map(({ attempt }) => attempt.cause)).toEqual(["timeout", null]);
    open();
    await until(() => runs.length === 3);
    expect(runs).toMatchObject(["began", { rowCount: 1 }, undefined]);
    expect(await books.balance()).toBe(1);
  });

  test("the application's own transaction carries the mark, and its rollback takes the mark along", async () => {
    const node = await shop(kind);
    const { client, connection, balance } = await ledger(kind, node.database);
    const change = "update account set balance = balance + 1";
    const handler = async (_, context) => {
      await (client?.query("begin") ?? connection.exec("begin immediate"));
      const isFirst = client ? await context.mark(client) : context.markSync(connection);
      if (isFirst) await (client?.query(change) ?? connection.exec(change));
      const end = context.attempt === 1 ? "rollback" : "commit";
      await (client?.query(end) ?? connection.exec(end));
      if (context.attempt < 3) throw new Error(`${isFirst}`);
      // Outside a transaction the mark is refused.
      await (client ? context.mark(client) : context.markSync(connection));
    };
    node.hooks.on("shop", "*", handler, { retrySchedule: ["1ms", "1ms"] });
    await node.hooks.start();
    await node.event("a");
    await node.attempted(3);
    expect(node.answers()).toEqual(["Error: true", "Error: true", expect.stringContaining("commit alone")]);
    expect(await balance()).toBe(1);
  });

  test("a transaction that is misused fails the attempt and changes nothing more", async () => {
    const node = await shop(kind);
    const books = await ledger(kind, node.database);
    const misuses = {
      unawaited: (context) => void context.transaction((tx) => tx.query("select * from missing")),
      twice: (context) => context.transaction(() => {}).then(() => context.transaction(credit)),
      escaped: async (context) => credit((await context.transaction((tx) => [tx]))[0]),
      swallowed: (context) =>
        context.transaction(async (tx) => {
          await credit(tx);
          await tx.query("select * from missing").catch(() => {});
        }),
    };
    node.hooks.on("shop", "*", ({ id }, context) => misuses[id](context), { retrySchedule: [] });
    await node.hooks.start();
    for (const [index, id] of Object.keys(misuses).entries())
      await node.event(id).then(() => node.attempted(index + 1));
    const causes = ["missing", "one mark", "has ended", kind === "sqlite" ? "synchronous" : "rolled all of it back"];
    expect(node.answers()).toEqual(causes.map((cause) => expect.stringContaining(cause)));
    expect(await books.balance()).toBe(0);
  });

  test("a schema types the payload, and what cannot succeed is a dead letter at once", async () => {
    const node = await shop(kind);
    const totals = [];
    const schema = v.object({ total: v.pipe(v.string(), v.transform(Number)) });
    const handler = ({ payload }) => {
      if (payload.total < 0) throw new PermanentError("negative");
      totals.push(payload.total);
    };
    node.hooks.on("shop", "*", handler, { schema, concurrency: 1 });
    await node.hooks.start();
    for (const total of ["5", 5, "-1"]) await node.event(`${typeof total}${total}`, "order.paid", { total });
    const attempts = await node.attempted(3);
    expect(attempts.map(({ attempt }) => [attempt.statusCode, attempt.outcome]).sort()).toEqual([
      [200, 0],
      [422, 1],
      [500, 1],
    ]);
    expect(node.answers()).toContainEqual(expect.stringContaining("payload.total"));
    expect(totals).toEqual([5]);
  });

  test("earlier events go to all handlers of one start, and to a later handler only if none has had them", async () => {
    const accepting = await shop(kind);
    const books = await ledger(kind, accepting.database);
    await accepting.event("paid");
    await accepting.event("user", "user.created");
    const unhandled = async () =>
      (await accepting.hooks.sources.unhandled("shop")).data.map((event) => event.providerId);
    expect(await unhandled()).toEqual(["user", "paid"]);

    const nodes = await Promise.all([1, 2, 3].map(() => shop(kind, { database: accepting.database })));
    const wide = nodes.map((node) => collect(node, "order.*"));
    const narrow = nodes.map((node) => collect(node, "order.paid"));
    await Promise.all(nodes.map(({ hooks }) => hooks.start()));
    await accepting.event("later");
    await until(() => nodes.flatMap(({ attempts }) => attempts).length === 4);
    expect(await unhandled()).toEqual(["user"]);

    const all = collect(nodes[0], "*");
    await until(() => all.length > 0);
    await settleBackfills(nodes[0], books);
    expect([wide.flat().sort(), narrow.flat().sort(), all]).toEqual([["later", "paid"], ["later", "paid"], ["user"]]);
    expect((await accepting.hooks.inbox.endpoints.list("shop")).data).toHaveLength(3);
    expect(await unhandled()).toEqual([]);
  });

  test("of earlier events a handler gets no test event, and the rest as ordinary deliveries", async () => {
    const node = await shop(kind);
    await node.hooks.inbox.endpoints.create("shop", { kind: "pull", uid: "sink" });
    await node.api("POST", "/ingest/api/v1/source/shop/endpoint/sink/send-example", { eventType: "svix.ping" });
    await node.event("paid");
    expect(await node.stored()).toMatchObject([{ providerId: "paid" }, { example: true }]);
    const ids = collect(node, "*");
    await node.hooks.start();
    const [{ attempt, endpoint }] = await node.attempted(1);
    expect((await node.hooks.inbox.attempts.listMessages("shop", endpoint.id)).data).toHaveLength(1);
    expect([ids, attempt.manual]).toEqual([["paid"], 0]);
  });

  test("an event routed before a registration, and committed after it, is handled", async () => {
    const accepting = await shop(kind);
    const worker = await shop(kind, { database: accepting.database });
    const { opened, open } = gate();
    const commit = accepting.core.store.commit.bind(accepting.core.store);
    // As on PostgreSQL, when the commit's check of the routes runs just before the registration commits.
    const held = vi.spyOn(accepting.core.store, "commit").mockImplementation(async (rows) => {
      await opened;
      return commit({ ...rows, scopes: [] });
    });
    const accepted = accepting.event("racing");
    await until(() => held.mock.calls.length > 0);
    const read = vi.spyOn(worker.core.store, "read");
    const ids = collect(worker, "*");
    await worker.hooks.start();
    await until(() => read.mock.settledResults.some(({ value }) => value?.keys?.length === 0));
    open();
    await accepted;
    await until(() => ids.length > 0);
    expect(ids).toEqual(["racing"]);
  });

  test("an interrupted search for earlier events goes on, and a finished one costs later starts nothing", async () => {
    const first = await shop(kind, { logLevel: "silent" });
    const books = await ledger(kind, first.database);
    await storeMany(first, 3, "order.old");
    await storeMany(first, 2500, "noise");
    await storeMany(first, 3, "order.new");
    first.clock.advance(600_000);
    const write = first.core.store.write.bind(first.core.store);
    let slices = 0;
    vi.spyOn(first.core.store, "write").mockImplementation((name, ...rest) =>
      name === "backfillHandler" && ++slices > 1 ? Promise.reject(new Error("crash")) : write(name, ...rest),
    );
    const before = collect(first, "order.*");
    await first.hooks.start();
    await until(() => slices > 1 && first.attempts.length === 3);
    await first.hooks.close();

    const restart = async () => {
      const node = await shop(kind, { database: first.database, dependencies: { clock: first.clock } });
      const read = vi.spyOn(node.core.store, "read");
      const ids = collect(node, "order.*");
      await node.hooks.start();
      return { node, ids, searches: () => read.mock.calls.filter(([name]) => name === "findEarlierEvents") };
    };
    const second = await restart();
    await second.node.attempted(3);
    await settleBackfills(second.node, books);
    expect(second.searches()[0][1].after).not.toBeNull();
    expect([...before, ...second.ids].sort()).toEqual(
      ["new", "old"].flatMap((age) => [0, 1, 2].map((n) => `order.${age}${n}`)),
    );
    await second.node.hooks.close();

    const third = await restart();
    await third.node.event("fresh");
    await third.node.attempted(1);
    expect([third.ids, third.searches()]).toEqual([["fresh"], []]);
  });

  test("an operator's edits outlast a restart, until the code changes the same field", async () => {
    const first = await shop(kind);
    const restart = async (pattern, options) => {
      const node = await shop(kind, { database: first.database });
      const ids = collect(node, pattern, { name: "orders", ...options });
      await node.hooks.start();
      return { ...node, ids, endpoint: await node.hooks.inbox.endpoints.get("shop", "orders") };
    };
    await (await restart("order.*", { timeout: "5s" })).hooks.close();
    await first.hooks.inbox.endpoints.update("shop", "orders", { timeout: "9s", retrySchedule: ["1h"] });
    await first.hooks.inbox.endpoints.pause("shop", "orders");
    await first.event("refund", "refund.made");
    const same = await restart("order.*", { timeout: "5s" });
    expect(same.endpoint).toMatchObject({ url: "handler:orders", paused: true, timeout: "9s", retrySchedule: ["1h"] });
    await same.hooks.close();
    const changed = await restart(["order.*", "refund.*"], { timeout: "7s" });
    expect(changed.endpoint).toMatchObject({
      id: same.endpoint.id,
      paused: true,
      timeout: "7s",
      retrySchedule: ["1h"],
    });
    await changed.hooks.inbox.endpoints.resume("shop", "orders");
    await changed.attempted(1);
    expect(changed.ids).toEqual(["refund"]);
  });

  test("a source that is deleted and made again has its handlers again", async () => {
    const node = await shop(kind, { logLevel: "silent" });
    const ids = collect(node, "*");
    await node.hooks.start();
    await node.hooks.sources.delete("shop");
    await (await shop(kind, { database: node.database })).event("again");
    node.clock.advance(5000);
    await node.attempted(1);
    expect(ids).toEqual(["again"]);
  });

  test("the list of unhandled events goes on past a stretch that was all handled", async () => {
    const node = await shop(kind);
    await node.event("lonely", "user.created");
    await node.hooks.inbox.endpoints.create("shop", { url: "http://127.0.0.1:8080/", eventTypes: ["noise*"] });
    for (const part of [1, 2, 3]) await storeMany(node, 7000, `noise${part}.`);
    const page = await node.hooks.sources.unhandled("shop");
    expect(page).toMatchObject({ data: [], done: false });
    const next = await node.hooks.sources.unhandled("shop", { iterator: page.iterator });
    expect(next).toMatchObject({ data: [{ providerId: "lonely" }], done: true });
  });
});
