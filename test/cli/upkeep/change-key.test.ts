import { readdirSync, readFileSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { Webhook } from "standardwebhooks";
import { describe, expect, test } from "vitest";
import { KeyFile } from "../../../src/store/key-file.ts";
import { DATABASES, ENCRYPTION_KEY, startEngine, type TestEngine, TOKEN } from "../../support/harness.ts";
import { CLI, startProcess } from "../../support/process.ts";
import { startReceiver } from "../../support/receiver.ts";
import { runCli } from "../run.ts";
import { databaseEnv, OTHER_KEY, SECRET, sealedUnder, sql } from "./support.ts";

const URL = "http://127.0.0.1:9/hook";

function changeKey(database: string, to = OTHER_KEY, from = ENCRYPTION_KEY) {
  return runCli(["change-key"], { env: { ...databaseEnv(database, from), HOOKWRIGHT_NEW_ENCRYPTION_KEY: to } });
}

describe.each(DATABASES)("change-key on %s", (kind) => {
  test("nothing stays under the old key, and everything works under the new", async () => {
    const old = await startEngine(kind, { start: false });
    const receiver = await startReceiver();
    await old.endpoint(receiver.url, { secret: SECRET, headers: { authorization: "Bearer x" } });
    await Promise.all(Array.from({ length: 210 }, (_, n) => old.endpoint(URL, { uid: `e${n}` }, "many")));
    await old.hooks.endpoints.delete("many", "e1");
    const { ingestToken } = await old.hooks.sources.create({ uid: "stripe", provider: "stripe", secret: "whsec_s" });
    await old.api("POST", "/session", { token: TOKEN }, { "x-hookwright-csrf": "1" });
    const repeatable = (node: TestEngine) =>
      Promise.all([
        node.api("POST", "app/acme/msg", { eventType: "a", payload: {} }, { "idempotency-key": "send" }),
        node.api(
          "POST",
          "app/many/endpoint/e0/secret/rotate",
          {},
          { "idempotency-key": "k", "user-agent": "svix-libs/2.8.0" },
        ),
      ]).then((answers) => answers.map(({ body }) => body));
    const answers = await repeatable(old);
    expect(answers[1].key).toMatch(/^whsec_/);
    await old.hooks.close();
    const { database } = old;
    const sealed = ["applications.secrets", "claims.value", "endpoints.secrets", "facts.value"];
    expect(await sealedUnder(database, ENCRYPTION_KEY)).toEqual([...sealed, "sessions.token"]);

    expect((await changeKey(database)).stdout).toContain("210 endpoints, 1 source, 1 stored answer");
    expect(await sealedUnder(database, ENCRYPTION_KEY)).toEqual([]);
    expect(await sealedUnder(database, OTHER_KEY)).toEqual(sealed);
    expect(await changeKey(database)).toMatchObject({ code: 0, stdout: expect.stringContaining("already") });

    await expect(startEngine(kind, { database })).rejects.toThrow("is not the key");
    const node = await startEngine(kind, { database, encryptionKey: OTHER_KEY });
    expect(await repeatable(node)).toEqual(answers);
    expect((await node.hooks.sources.get("stripe")).ingestToken).toBe(ingestToken);
    const [request] = await receiver.received(1);
    expect(request?.headers.authorization).toBe("Bearer x");
    new Webhook(SECRET).verify(request?.body ?? "", request?.headers ?? {});
  }, 30_000);

  test("a process with the old key can still accept, but neither store a secret nor start delivering", async () => {
    const stale = await startEngine(kind, { start: false, logLevel: "silent" });
    await stale.endpoint(URL);
    let done = false;
    const writers = Array.from({ length: 4 }, async () => {
      while (!done) await stale.api("POST", "app/acme/endpoint", { url: URL });
    });
    const { code } = await changeKey(stale.database);
    done = true;
    await Promise.all(writers);
    expect(code).toBe(0);
    await expect(stale.endpoint(URL)).rejects.toThrow("restart this process");
    await expect(stale.hooks.sources.create({ uid: "s", provider: "stripe", secret: "x" })).rejects.toThrow("restart");
    await expect(stale.hooks.start()).rejects.toThrow("restart this process");
    expect((await stale.send()).id).toMatch(/^msg_/);
    expect(await sealedUnder(stale.database, ENCRYPTION_KEY)).toEqual([]);
  }, 30_000);

  test("a delivering node, a wrong key, a missing new key and a failure halfway change nothing", async () => {
    const node = await startEngine(kind);
    const { database } = node;
    await node.hooks.sources.create({ uid: "stripe", provider: "stripe", secret: "whsec_s" });
    await node.endpoint(URL);
    expect((await changeKey(database)).stderr).toContain("Stop it first");
    await node.hooks.close();
    expect((await changeKey(database, OTHER_KEY, Buffer.alloc(32).toString("base64"))).stderr).toContain(
      "is not the key",
    );
    expect((await changeKey(database, "")).stderr).toContain("HOOKWRIGHT_NEW_ENCRYPTION_KEY");
    expect((await changeKey(database, "short")).code).toBe(2);
    await sql(database, `update hookwright.endpoints set secrets = '${"A".repeat(60)}'`);
    expect(await changeKey(database)).toMatchObject({ code: 1, stderr: expect.stringContaining("endpoints") });
    expect(await sealedUnder(database, OTHER_KEY)).toEqual([]);
  });
});

describe("with a key file", () => {
  async function installation() {
    const node = await startEngine("sqlite", { encryptionKey: undefined, start: false });
    await node.endpoint(URL, { uid: "main", secret: SECRET });
    const { database } = node;
    const file = new KeyFile(database);
    const reopen = async () => {
      const { hooks } = await startEngine("sqlite", { database, encryptionKey: undefined, start: false });
      expect((await hooks.endpoints.getSecret("acme", "main")).key).toBe(SECRET);
      await hooks.close();
    };
    return { node, database, file, key: file.read() as Buffer, reopen };
  }

  test("a crash before the commit leaves the old key, and the next change tidies up", async () => {
    const { node, database, file, key, reopen } = await installation();
    await node.hooks.close();
    file.stage(Buffer.from(OTHER_KEY, "base64"));
    await reopen();
    expect(file.read()).toEqual(key);

    expect((await runCli(["change-key", "--database", database])).stdout).toContain(file.path);
    expect(file.read()).not.toEqual(key);
    expect(statSync(file.path).mode & 0o777).toBe(0o600);
    expect(readdirSync(dirname(database))).toEqual(["test.db", "test.db.key"]);
    await reopen();
  });

  test("a crash after the commit is finished by the next start", async () => {
    const { node, database, file, key, reopen } = await installation();
    const to = Buffer.from(OTHER_KEY, "base64");
    file.stage(to);
    await node.core.store.write("changeKey", { from: key, to, silence: 0 });
    await node.hooks.close();
    expect((await runCli(["doctor", "--database", database])).stdout).toContain("cut short");
    await reopen();
    expect(readFileSync(file.path, "utf8").trim()).toBe(OTHER_KEY);
    expect(file.staged()).toEqual([]);
  });

  test("of two changes at once, the key file ends with the one that won", async () => {
    const { node, database, file, reopen } = await installation();
    await node.hooks.close();
    const codes = await Promise.all([1, 2].map(() => startProcess([CLI, "change-key", "--database", database]).exited));
    expect(codes).toContain(0);
    await reopen();
    expect(file.staged()).toEqual([]);
  }, 30_000);
});
