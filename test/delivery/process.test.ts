import { EventEmitter, once } from "node:events";
import { readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { describe, expect, test } from "vitest";
import { apiClient, newDatabase, scratchFolder } from "../support/harness.ts";
import { CLI, serverEnvironment, startProcess, startServer } from "../support/process.ts";
import { startReceiver } from "../support/receiver.ts";
import { until } from "../support/until.ts";

const MESSAGE = { eventType: "a.b", payload: { n: 1 } };

async function setUp(server, url) {
  await server.api("POST", "app", { name: "Acme", uid: "acme" });
  await server.api("POST", "app/acme/endpoint", { url });
}

describe("hookwright serve on SQLite", () => {
  test("starts with no configuration, shows its token once, and needs its key ever after", async () => {
    const folder = scratchFolder();
    const serve = (env = {}) => startProcess([CLI, "serve", "--port", "0"], env, folder);
    const first = serve();
    const [, token] = await first.printed(/token.*: (\S{24,})/);
    expect(await first.stop()).toBe(0);
    for (const file of ["hookwright.db", "hookwright.db.key"])
      expect(statSync(join(folder, file)).mode & 0o777).toBe(0o600);

    const second = serve();
    const [url] = await second.printed(/http:\/\/[\d.:]+/);
    expect((await apiClient(url, token)("GET", "app")).status).toBe(200);
    await second.stop();
    expect(second.output.stdout).not.toContain(token);
    expect(readFileSync(join(folder, "hookwright.db")).includes(token)).toBe(false);

    const wrong = serve({ HOOKWRIGHT_ENCRYPTION_KEY: Buffer.alloc(32).toString("base64") });
    await wrong.printed(/HOOKWRIGHT_ENCRYPTION_KEY.*not the key/);
    rmSync(join(folder, "hookwright.db.key"));
    const missing = serve();
    await missing.printed(/hookwright\.db\.key is missing/);
    expect([await wrong.exited, await missing.exited]).not.toContain(0);
  });

  test("refuses a database from a newer release, and leaves it untouched", async () => {
    const database = await newDatabase("sqlite");
    await (await startServer(database)).stop();
    new Database(database).exec("update hookwright_facts set value = '999' where name = 'format'").close();
    const before = readFileSync(database);
    const server = startProcess([CLI, "serve"], serverEnvironment(database));
    await server.printed(/newer release/);
    expect(await server.exited).not.toBe(0);
    expect(readFileSync(database).equals(before)).toBe(true);
  });

  test("killed ten times under load, it delivers every message that it acknowledged", {
    timeout: 120_000,
  }, async () => {
    const database = await newDatabase("sqlite");
    const receiver = await startReceiver();
    const acknowledged = [];
    let server = await startServer(database);
    await setUp(server, receiver.url);
    for (let kill = 1; kill <= 10; kill++) {
      const { api } = server;
      const send = async () => {
        for (;;) acknowledged.push((await api("POST", "app/acme/msg", MESSAGE)).body.id);
      };
      const senders = Promise.allSettled(Array.from({ length: 32 }, send));
      const target = acknowledged.length + 150 + kill * 17;
      await until(() => acknowledged.length > target);
      await server.stop("SIGKILL");
      await senders;
      server = await startServer(database);
    }
    await until(() => {
      const arrived = new Set(receiver.ids());
      return acknowledged.every((id) => arrived.has(id));
    });
    expect(new Set(acknowledged).size).toBe(acknowledged.length);
  });

  test("requests that were open at a kill are sent again at once, under their ids", async () => {
    const database = await newDatabase("sqlite");
    const receiver = await startReceiver(() => {});
    const server = await startServer(database);
    await setUp(server, receiver.url);
    await server.api("POST", "app/acme/msg/batch", { messages: Array(20).fill(MESSAGE) });
    await receiver.received(20);
    await server.stop("SIGKILL");
    receiver.respond = () => 200;
    await startServer(database);
    // Shorter than the silence after which a heartbeat would have told.
    await receiver.received(40, 5000);
    expect(receiver.ids().slice(20).sort()).toEqual(receiver.ids().slice(0, 20).sort());
  });
});

test.each(["sqlite", "postgres"])(
  "on %s, SIGTERM finishes what is in flight, exits 0, and leaves the rest to another node",
  async (kind) => {
    const database = await newDatabase(kind);
    const gate = new EventEmitter();
    const opened = once(gate, "open");
    const receiver = await startReceiver(() => opened.then(() => 200));
    const leaving = await startServer(database);
    await setUp(leaving, receiver.url);
    await leaving.api("POST", "app/acme/msg/batch", { messages: Array(200).fill(MESSAGE) });
    await receiver.received(32);
    const staying = await startServer(database);
    const exited = leaving.stop("SIGTERM");
    await until(() =>
      leaving.api("GET", "health").then(
        () => false,
        () => true,
      ),
    );
    gate.emit("open");
    expect(await exited).toBe(0);
    const [{ id }] = (await staying.api("GET", "app/acme/endpoint")).body.data;
    await until(async () => (await staying.api("GET", `app/acme/endpoint/${id}/stats`)).body.success === 200);
    expect(receiver.requests).toHaveLength(200);
  },
);
