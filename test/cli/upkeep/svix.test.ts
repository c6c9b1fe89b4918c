import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Webhook } from "svix-v1";
import { describe, expect, test } from "vitest";
import { eachAtOnce } from "../../../src/cli/upkeep/configuration/at-once.ts";
import { DATABASES, type DatabaseKind, newDatabase, scratchFolder, startNode, TOKEN } from "../../support/harness.ts";
import { startServer } from "../../support/process.ts";
import { startReceiver } from "../../support/receiver.ts";
import { envOf, runCli, startCli } from "../run.ts";
import { SECRET } from "./support.ts";

const URL = "http://127.0.0.1:9/hook";
const LOOPBACK = "127.0.0.0/8";

type Answer = [status: number, body: object, headers?: Record<string, string>];

/** A second Hookwright plays Svix, behind a proxy through which a test can answer in its place. */
async function rehearsal(kind: DatabaseKind = "sqlite") {
  const source = await startNode("sqlite", { start: false });
  const target = await startNode(kind, { allowCustomerNetworks: LOOPBACK });
  const methods = new Set<string | undefined>();
  const svix = { answer: (_path: string): Answer | undefined => undefined, open: 0, mostOpen: 0 };
  const proxy = await startReceiver(async ({ path, headers }, response) => {
    methods.add(response.req.method);
    svix.mostOpen = Math.max(svix.mostOpen, ++svix.open);
    const relay = () => source.api("GET", path, undefined, { authorization: headers.authorization ?? "" });
    const [status, body, extra] =
      svix.answer(path) ?? (await relay().then(({ status, body }): Answer => [status, body]));
    svix.open--;
    response.writeHead(status, { "content-type": "application/json", ...extra }).end(JSON.stringify(body));
  });
  const journal = join(scratchFolder(), "journal");
  const start = (flags: string[] = [], token = TOKEN) =>
    startCli(["import", "svix", "--from", `http://127.0.0.1:${proxy.port}`, "--journal", journal, ...flags], {
      env: { ...envOf(target), SVIX_AUTH_TOKEN: token },
    });
  const run = (...flags: string[]) => start(["--json", ...flags]).finished;
  return { source, target, svix, proxy, methods, journal, start, run };
}

describe.each(DATABASES)("import svix into %s", (kind) => {
  test("a customer's receiver notices nothing", async () => {
    const { source, target, methods, run } = await rehearsal(kind);
    const receiver = await startReceiver();
    await source.hooks.eventTypes.create({ name: "invoice.paid", description: "Paid", featureFlags: ["beta"] });
    await source.hooks.eventTypes.create({ name: "retired", description: "" });
    const fields = { eventTypes: ["invoice.paid", "retired"], metadata: { a: "b" }, throttleRate: 50, uid: "main" };
    const endpoint = await source.endpoint(receiver.url, { ...fields, secret: SECRET, headers: { "X-Team": "red" } });
    await source.hooks.eventTypes.delete("retired");
    const alerts = await source.hooks.alerts.endpoints.create({
      url: URL,
      eventTypes: ["endpoint.disabled"],
      secret: SECRET,
    });

    const dry = (await run("--dry-run")).json();
    expect((await target.hooks.applications.list()).data).toEqual([]);
    const result = await run();
    expect([result.code, result.json().counts]).toEqual([0, dry.counts]);
    expect([...methods]).toEqual(["GET"]);

    const { id } = await source.hooks.applications.get("acme");
    expect(await target.hooks.endpoints.get(id, endpoint.id)).toMatchObject({
      ...fields,
      timeout: "30s",
      verified: true,
      customerOwned: true,
    });
    expect((await target.hooks.eventTypes.get("retired")).archived).toBe(true);
    expect((await target.hooks.alerts.endpoints.getSecret(alerts.id)).key).toBe(SECRET);
    const message = await target.send();
    const [request] = await receiver.received(1);
    const signed = Object.entries(request?.headers ?? {}).filter(([name]) => name.startsWith("svix-"));
    new Webhook(SECRET).verify(request?.body ?? "", Object.fromEntries(signed) as Record<string, string>);
    expect([receiver.ids(), request?.headers["x-team"]]).toEqual([[message.id], "red"]);

    await source.hooks.endpoints.rotateSecret("acme", "main");
    expect((await run()).json().counts.endpoints).toEqual({ created: 0, updated: 1, unchanged: 1, failed: 0 });
    const secretAt = async ({ hooks }: typeof source) => (await hooks.endpoints.getSecret("acme", "main")).key;
    expect(await secretAt(target)).toBe(await secretAt(source));
  }, 30_000);
});

test("what cannot come along is listed, and what would go wrong is paused or left out", async () => {
  const { source, target, svix, start, run } = await rehearsal();
  await source.hooks.eventTypes.create({ name: "typed", description: "", schemas: { 1: { type: "object" } } });
  await source.hooks.sources.create({ uid: "stripe", provider: "stripe", secret: "whsec_s" });
  await source.endpoint(URL, { uid: "header", headers: { Authorization: "Bearer marker" } });
  await source.endpoint(URL, { uid: "asymmetric", signatureSchemes: ["ed25519"] });
  await source.endpoint(URL, { uid: "fine" });
  const transformed = await source.endpoint(URL, { uid: "transformed" });
  const unreadable = await source.endpoint(URL, { uid: "unreadable" });
  svix.answer = (path) => {
    if (path.endsWith(`${transformed.id}/transformation`))
      return [200, { enabled: true, code: "function handler(w) {}" }];
    if (path.endsWith(`${unreadable.id}/secret`)) return [403, { code: "forbidden", detail: "No access" }];
    return path.includes("/destination") ? [200, { data: [{ id: "dst_1" }], done: true }] : undefined;
  };

  const { code, stdout } = await start().finished;
  expect(code).toBe(1);
  for (const expected of [
    /failed: Svix: No access\n.*unreadable/,
    /value is missing.*\n.*endpoint header: Authorization/,
    /Ed25519.*\n.*endpoint asymmetric/,
    /transformation.*\n.*endpoint transformed/,
    /Destinations.*\n.*dst_1/,
    /ingest source's secret.*\n.*source stripe/,
    /schema.*\n.*event type typed/,
  ]) {
    expect(stdout).toMatch(expected);
  }
  const paused = async () =>
    Object.fromEntries((await target.hooks.endpoints.list("acme")).data.map(({ uid, paused }) => [uid, paused]));
  expect(await paused()).toEqual({ header: true, asymmetric: true, transformed: true, fine: false });

  // A later run respects what the operator has done about it.
  await target.hooks.endpoints.patchHeaders("acme", "header", { headers: { authorization: "Bearer marker" } });
  for (const uid of ["header", "transformed"]) await target.hooks.endpoints.resume("acme", uid);
  await run();
  expect(await paused()).toEqual({ header: false, asymmetric: true, transformed: false, fine: false });
  expect((await target.hooks.endpoints.getHeaders("acme", "header")).sensitive).toEqual(["authorization"]);
});

test("an older server's field names are understood", async () => {
  const { source, target, svix, run } = await rehearsal();
  const { id } = await source.endpoint(URL);
  const older = { id, url: URL, description: "", metadata: {}, filterTypes: ["a"], rateLimit: 5, version: 1 };
  svix.answer = (path) => (/\/app\/\w+\/endpoint\?/.test(path) ? [200, { data: [older], done: true }] : undefined);
  await run();
  expect(await target.hooks.endpoints.get("acme", id)).toMatchObject({ eventTypes: ["a"], throttleRate: 5 });
});

test("it waits as long as a 429 asks, and keeps to its concurrency", async () => {
  const { source, svix, proxy, run } = await rehearsal();
  for (let n = 0; n < 12; n++) await source.endpoint(URL, {}, `app${n}`);
  let limited: string | undefined;
  svix.answer = (path) => {
    if (limited || !path.endsWith("/secret")) return undefined;
    limited = path;
    return [429, { code: "rate_limit", detail: "Slow down" }, { "retry-after": "1" }];
  };
  expect((await run("--concurrency", "3")).json().counts.endpoints.created).toBe(12);
  const [refused = 0, retried = 0] = proxy.requests.filter(({ path }) => path === limited).map(({ at }) => at);
  expect(retried - refused).toBeGreaterThan(950);
  expect(svix.mostOpen).toBeLessThanOrEqual(3);
});

test("an interrupted run goes on where it stopped, and still reports everything", async () => {
  const { source, svix, proxy, journal, start, run } = await rehearsal();
  for (let n = 0; n < 10; n++) await source.endpoint(URL, { headers: { authorization: "x" } }, `app${n}`);
  const secretsRead = () => proxy.requests.filter(({ path }) => path.endsWith("/secret")).length;
  const first = start(["--concurrency", "1"]);
  svix.answer = (path) => void (path.endsWith("/secret") && secretsRead() === 4 && first.interrupt());
  expect((await first.finished).code).toBe(130);
  expect(readFileSync(journal, "utf8")).not.toContain("whsec_");
  writeFileSync(journal, '\n{"id":"app_torn', { flag: "a" });
  expect((await start([], `${TOKEN}-of-another-environment`).finished).stderr).toContain("is not the journal");

  const { resumed, counts, notes } = (await run()).json();
  expect([resumed, counts.endpoints.created, secretsRead()]).toEqual([4, 10, 10]);
  expect(notes.filter(({ message }: { message: string }) => message.startsWith("Paused"))).toHaveLength(10);
  expect(existsSync(journal)).toBe(false);
});

test("it has no default server, and says whose token is wrong", async () => {
  const { start } = await rehearsal();
  expect(await runCli(["import", "svix"])).toMatchObject({ code: 2, stderr: expect.stringContaining("--from") });
  expect(await start([], "wrong").finished).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/Svix: .*\n.*SVIX_AUTH_TOKEN/),
  });
});

// The full rehearsal: REHEARSAL_APPLICATIONS=5000.
const APPLICATIONS = Number(process.env.REHEARSAL_APPLICATIONS ?? 40);

test(`${APPLICATIONS} applications arrive with every id and secret`, { timeout: 30_000 + APPLICATIONS * 200 }, async ({
  annotate,
}) => {
  const source = await startServer(await newDatabase("sqlite"));
  const target = await startServer(await newDatabase("sqlite"), { HOOKWRIGHT_ALLOW_CUSTOMER_NETWORKS: LOOPBACK });
  await eachAtOnce(Array(APPLICATIONS).keys(), 8, async (n) => {
    await source.api("POST", "app", { name: `Customer ${n}`, uid: `c${n}` });
    await source.api("POST", `app/c${n}/endpoint`, { url: `${URL}/${n}`, headers: { "x-customer": `${n}` } });
  });

  const started = performance.now();
  const { code } = await runCli(
    ["import", "svix", "--from", source.url, "--journal", join(scratchFolder(), "journal")],
    {
      env: { ...envOf(target), SVIX_AUTH_TOKEN: TOKEN },
    },
  );
  await annotate(`Imported in ${((performance.now() - started) / 1000).toFixed(1)} s`);
  expect(code).toBe(0);

  const essentials = async (server: typeof source) => {
    const { applications } = (await runCli(["export", "--secrets"], { env: envOf(server) })).json();
    return applications.map(
      ({ endpoints: [{ id, url, secret, headers }], ...app }: { endpoints: [Record<string, unknown>] }) => [
        app,
        id,
        url,
        secret,
        headers,
      ],
    );
  };
  const imported = await essentials(target);
  expect(imported).toHaveLength(APPLICATIONS);
  expect(imported).toEqual(await essentials(source));
});
