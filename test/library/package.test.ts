import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { describe, expect, test } from "vitest";
import { DATABASES, newDatabase, scratchFolder } from "../support/harness.ts";
import { LIBRARY, serverEnvironment, startProcess } from "../support/process.ts";
import { startReceiver } from "../support/receiver.ts";

/** Runs a script against the built package until it exits by itself, and returns the JSON that it printed. */
async function run(script: string, env = {}, cwd?: string) {
  const prelude = `
    import { createRequire } from "node:module";
    const { Hookwright } = await import("${LIBRARY}");
    const files = () => Object.keys(createRequire("${LIBRARY}").cache).join();
    const loaded = () => ["pg", "better-sqlite3"].filter((name) => files().includes("/node_modules/" + name + "/"));`;
  const { exited, output } = startProcess(["--input-type=module", "--eval", prelude + script], env, cwd);
  expect({ code: await exited, stderr: output.stderr }).toEqual({ code: 0, stderr: "" });
  return JSON.parse(output.stdout);
}

test("a wrong event name, payload, option or transaction fails to compile", { timeout: 120_000 }, async () => {
  const consumer = fileURLToPath(new URL("consumer.ts", import.meta.url));
  const flags = "--noEmit --strict --skipLibCheck --module nodenext --target es2022 --types node --pretty false";
  const tsc = createRequire(import.meta.url).resolve("typescript/bin/tsc");
  const { exited, output } = startProcess([tsc, ...flags.split(" "), consumer]);
  await exited;
  const errors = [...output.stdout.matchAll(/^(?:\S*\/(\S+)\((\d+),\d+\): )?error/gm)];
  const lines = readFileSync(consumer, "utf8").split("\n");
  const expected = lines.flatMap((line, index) => (line.endsWith("// refused") ? `consumer.ts:${index + 1}` : []));
  expect(expected).not.toEqual([]);
  expect([...new Set(errors.map(([, file, line]) => `${file}:${line}`))], output.stdout).toEqual(expected);
});

test("importing starts nothing, writes nothing and loads no driver", async () => {
  const folder = scratchFolder();
  const script = `
    await new Promise((resolve) => setImmediate(resolve));
    const active = process.getActiveResourcesInfo().filter((kind) => !/Immediate|Pipe|CloseReq/.test(kind));
    const listeners = ["SIGTERM", "SIGINT", "uncaughtException"].flatMap((name) => process.listeners(name)).length;
    console.log(JSON.stringify({ loaded: loaded(), active, listeners }));`;
  expect(await run(script, {}, folder)).toEqual({ loaded: [], active: [], listeners: 0 });
  expect(readdirSync(folder)).toEqual([]);
});

test("the licences of built-in packages are shipped, those of their own dependencies too", () => {
  const licences = readFileSync(new URL("THIRD-PARTY-LICENSES.txt", LIBRARY), "utf8");
  for (const name of ["kysely", "fastify", "@fastify/error", "undici", "commander"]) {
    expect(licences).toMatch(new RegExp(`^${name} [\\d.]+ \\(MIT\\)\\n\\n(.*\\n){0,4}Copyright`, "m"));
  }
});

describe.each(DATABASES)("on %s", (kind) => {
  test("only the driver in use is loaded, and after close the process exits by itself", async () => {
    const receiver = await startReceiver(({ path }) => (path.endsWith("failing") ? 500 : 204));
    const script = `
      const hooks = await Hookwright.open();
      await hooks.applications.upsert({ uid: "acme", name: "Acme" });
      for (const path of ["", "/failing"]) await hooks.endpoints.create("acme", { url: "${receiver.url}" + path });
      await hooks.start();
      const { id } = await hooks.messages.send("acme", { eventType: "a", data: 1 });
      while ((await hooks.attempts.listByMessage("acme", id)).data.length < 2);
      const before = loaded();
      await fetch((await hooks.listen()).url + "/api/v1/health");
      await Promise.all([hooks.close(), hooks.close()]);
      const afterClose = await hooks.messages.send("acme", { eventType: "a", data: 1 }).catch(({ status }) => status);
      const timers = process.getActiveResourcesInfo().filter((kind) => kind === "Timeout");
      console.log(JSON.stringify({ loaded: before, afterClose, timers }));`;
    const env = { ...serverEnvironment(await newDatabase(kind)), HOOKWRIGHT_LOG_LEVEL: "error" };
    // SQLite's driver is in the worker thread too, which this list does not cover.
    const loaded = [kind === "sqlite" ? "better-sqlite3" : "pg"];
    expect(await run(script, env)).toEqual({ loaded, afterClose: 503, timers: [] });
  });
});
