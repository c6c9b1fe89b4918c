import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Webhook } from "standardwebhooks";
import { describe, expect, test } from "vitest";
import { DATABASES, type DatabaseKind, scratchFolder, startNode, type TestNode } from "../../support/harness.ts";
import { startReceiver } from "../../support/receiver.ts";
import { envOf, runCli } from "../run.ts";
import { dump, SECRET } from "./support.ts";

const URL = "http://127.0.0.1:9/hook";

const exported = async (node: TestNode, ...flags: string[]) =>
  (await runCli(["export", ...flags], { env: envOf(node) })).json();

function load(node: TestNode, file: unknown, ...flags: string[]) {
  const stdin = typeof file === "string" || Buffer.isBuffer(file) ? file : JSON.stringify(file);
  return runCli(["import", "config", "-", "--json", ...flags], { env: envOf(node), stdin });
}

async function configured(kind: DatabaseKind, url = URL) {
  const node = await startNode(kind, { start: false });
  const { hooks } = node;
  await hooks.eventTypes.create({ name: "invoice.paid", description: "Paid", schemas: { 1: { type: "object" } } });
  await hooks.eventTypes.create({ name: "old", description: "" });
  await node.endpoint(url, {
    uid: "main",
    secret: SECRET,
    headers: { "X-Team": "marker-plain" },
    eventTypes: ["invoice.*", "old"],
    retrySchedule: ["1s", "2m"],
    timeout: "3s",
    metadata: { a: "b" },
  });
  await hooks.eventTypes.delete("old");
  await node.endpoint(URL, { uid: "paused", ordered: true });
  await hooks.endpoints.pause("acme", "paused");
  await hooks.endpoints.create("acme", { kind: "pull" });
  await hooks.sources.create({ uid: "open", provider: "unsigned" });
  await hooks.inbox.endpoints.create("open", { url: URL });
  await hooks.alerts.endpoints.create({ url: URL, eventTypes: ["endpoint.disabled"] });
  return node;
}

describe.each(DATABASES)("configuration on %s", (kind) => {
  test("makes the round trip, after a dry run, and a second import changes nothing", async () => {
    const receiver = await startReceiver();
    const file = await exported(await configured(kind, receiver.url), "--secrets");
    const target = await startNode(kind);

    const rehearsal = (await load(target, file, "--dry-run")).json();
    expect((await exported(target)).applications).toEqual([]);
    const first = await load(target, file);
    expect(first.json().notes.filter(({ level }: { level: string }) => level === "failed")).toEqual([]);
    expect(first.json().counts).toEqual(rehearsal.counts);
    expect(first.json().counts.endpoints.created).toBe(5);
    expect(await exported(target, "--secrets")).toEqual(file);

    const { revisions } = await dump(target.database);
    expect((await load(target, file)).json().changes).toEqual([]);
    expect((await dump(target.database)).revisions).toEqual(revisions);

    await target.send();
    const [request] = await receiver.received(1);
    expect(request?.headers["x-team"]).toBe("marker-plain");
    new Webhook(SECRET).verify(request?.body ?? "", request?.headers ?? {});
  }, 30_000);
});

test("a file has no secret unless asked, is private, and is not overwritten", async () => {
  const node = await configured("sqlite");
  const file = join(scratchFolder(), "config.json");
  const run = (...flags: string[]) => runCli(["export", file, ...flags], { env: envOf(node) });
  await run();
  expect(readFileSync(file, "utf8")).not.toMatch(/whsec_|marker-/);
  expect((await load(node, readFileSync(file))).json().changes).toEqual([]);
  expect((await run("--secrets")).stderr).toContain("exists");
  writeFileSync(`${file}.open`, "", { mode: 0o644 });
  await runCli(["export", `${file}.open`, "--secrets", "--force"], { env: envOf(node) });
  expect(readFileSync(`${file}.open`, "utf8")).toContain(SECRET);
  expect(statSync(`${file}.open`).mode & 0o777).toBe(0o600);
});

test("an edited file changes only what it names, and keeps headers whose values it lacks", async () => {
  const receiver = await startReceiver();
  const node = await startNode("sqlite");
  await node.endpoint(receiver.url, {
    uid: "main",
    description: "Kept",
    headers: { Authorization: "Bearer x", "X-Old": "1" },
  });
  const main = {
    uid: "main",
    timeout: "9s",
    secret: SECRET,
    headers: { "X-New": "2" },
    withheldHeaders: ["authorization"],
  };
  const file = {
    hookwright: 1,
    applications: [{ uid: "acme", name: "acme", endpoints: [main, { url: URL, paused: true }] }],
  };
  const changes = [
    { subject: "application acme, endpoint main", outcome: "updated", fields: ["timeout", "secret", "headers"] },
    { subject: "application acme, endpoint #2", outcome: "created", fields: [] },
  ];
  expect((await load(node, file, "--dry-run")).json().changes).toEqual(changes);
  expect((await load(node, file)).json().changes).toEqual(changes);
  expect((await load(node, file)).json().changes).toEqual([]);
  expect(await node.hooks.endpoints.get("acme", "main")).toMatchObject({
    description: "Kept",
    timeout: "9s",
    paused: false,
  });
  await node.send();
  const [request] = await receiver.received(1);
  expect([request?.headers.authorization, request?.headers["x-new"], request?.headers["x-old"]]).toEqual([
    "Bearer x",
    "2",
    undefined,
  ]);
});

test("credentials in a URL are sent, and are no difference in a dry run", async () => {
  const receiver = await startReceiver();
  const node = await startNode("sqlite");
  const changes = async (password: string, ...flags: string[]) => {
    const endpoints = [{ url: receiver.url.replace("//", `//user:${password}@`) }];
    const file = { hookwright: 1, applications: [{ uid: "acme", name: "acme", endpoints }] };
    return (await load(node, file, ...flags)).json().changes;
  };
  await changes("one");
  expect([await changes("one", "--dry-run"), await changes("one")]).toEqual([[], []]);
  expect(await changes("two")).toMatchObject([{ outcome: "updated", fields: ["url"] }]);
  await node.send();
  expect((await receiver.received(1))[0]?.headers.authorization).toBe(`Basic ${btoa("user:two")}`);
});

test("an entry that the server refuses fails alone, and a source takes its secret from the file", async () => {
  const node = await startNode("sqlite");
  const sources = [
    { uid: "lacking", provider: "stripe" },
    { uid: "whole", provider: "stripe", secret: "whsec_one" },
  ];
  const result = await load(node, { hookwright: 1, sources });
  expect([result.code, result.json().counts.sources]).toEqual([1, { created: 1, updated: 0, unchanged: 0, failed: 1 }]);
  const again = async (secret: string) =>
    (await load(node, { hookwright: 1, sources: [{ ...sources[1], secret }] })).json().changes;
  expect(await again("whsec_one")).toEqual([]);
  expect(await again("whsec_two")).toMatchObject([{ fields: ["secret"] }]);
});

test("a file reads the same with a byte order mark, CRLF or in UTF-16", async () => {
  const node = await startNode("sqlite");
  const text = JSON.stringify({ hookwright: 1, applications: [{ uid: "zoe", name: "Zoë" }] }, null, "\t");
  await load(node, text);
  const windows = `\ufeff${text.replaceAll("\n", "\r\n")}\r\n`;
  for (const saved of [Buffer.from(windows), Buffer.from(windows, "utf16le")]) {
    expect((await load(node, saved)).json().counts.applications.unchanged).toBe(1);
  }
});

const after = (entry: object) => ({ hookwright: 1, applications: [{ uid: "fine", name: "Fine" }, entry] });

test.each([
  ['{\n"hookwright": 1,\n}', "line 3"],
  [{ applications: [] }, "hookwright: is required"],
  [after({ name: "Nameless" }), "applications[1]: needs an id or a uid"],
  [after({ uid: "fine", name: "Twice" }), "applications[1]: repeats the fine"],
  [
    after({ uid: "b", name: "B", endpoints: [{ url: URL, eventType: ["a"] }] }),
    "endpoints[0].eventType: is not one of",
  ],
  [after({ uid: "b", name: "B", endpoints: [{ url: URL, secret: "short" }] }), "applications[1].endpoints[0].secret"],
])("a bad file is refused whole: %#", async (file, message) => {
  const node = await startNode("sqlite", { start: false });
  expect(await load(node, file)).toMatchObject({ code: 1, stderr: expect.stringContaining(message) });
  expect((await node.hooks.applications.list()).data).toEqual([]);
});
