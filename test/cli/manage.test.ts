import dns from "node:dns";
import { Webhook } from "standardwebhooks";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { verifier } from "../../src/signing/index.ts";
import { apiClient, DATABASES, type DatabaseKind, ENCRYPTION_KEY, startNode } from "../support/harness.ts";
import { CLI, startProcess } from "../support/process.ts";
import { startReceiver } from "../support/receiver.ts";
import { until } from "../support/until.ts";
import { fileWith, savedForms } from "./files.ts";
import { envOf, runCli, startCli } from "./run.ts";

async function setUp(kind: DatabaseKind = "sqlite") {
  const node = await startNode(kind, { retrySchedule: "none" });
  const env = envOf(node);
  /** Words, then any that hold spaces. */
  const cli = (line: string, ...more: string[]) => runCli([...line.split(" "), ...more], { env });
  const ok = async (line: string, ...more: string[]) => {
    const result = await cli(line, ...more);
    expect(result.code, `${line}: ${result.stderr}`).toBe(0);
    return result;
  };
  await ok("app create Acme --uid acme");
  return { node, env, cli, ok };
}

describe.each(DATABASES)("on %s", (kind) => {
  it("sends, breaks, diagnoses and replays a webhook", async () => {
    const { node, cli, ok } = await setUp(kind);
    const receiver = await startReceiver((_, response) => void response.writeHead(500).end("no \x1b[2Jdatabase"));
    await ok(`endpoint create acme ${receiver.url}-old --uid main --type invoice.* -H X-One:1`);
    const secret = (await ok("endpoint secret acme main")).stdout.trim();
    const { id } = (await ok('send acme invoice.paid -p {"n":1.0} --event-id evt_1 --json')).json();
    await node.attempted(1);

    const story = (await ok("trace evt_1")).stdout;
    expect(story).toMatch(/500 Internal Server Error .* no \\u001b\[2Jdatabase/);
    expect(story).toContain(`hookwright dead-letter replay ${id}`);
    expect((await ok("dead-letter list --app acme --since 1h --json")).lines()).toMatchObject([{ msgId: id }]);
    expect((await ok("dead-letter summary")).stdout).toContain("1 dead letter in all");
    expect((await ok("message get acme evt_1")).stdout).toBe('{"n":1.0}');
    expect((await cli("dead-letter replay")).code).toBe(2);
    expect((await cli("dead-letter discard --yes --since 1h --type", "")).code).toBe(2);

    receiver.respond = () => 204;
    await ok(`endpoint update acme main --to ${receiver.url} -H X-Two:2 --disable`);
    expect(await cli(`dead-letter replay ${id}`)).toMatchObject({
      code: 1,
      stdout: expect.stringContaining("is disabled"),
    });
    await ok("endpoint update acme main --enable");
    expect((await ok(`dead-letter replay ${id}`)).stdout).toBe("Queued 1 delivery again.\n");
    await node.attempted(2);
    const { path, body, headers } = receiver.requests[1] ?? expect.fail();
    expect([path, headers["x-one"], headers["x-two"], new Webhook(secret).verify(body, headers)]).toEqual([
      "/hook",
      "1",
      "2",
      { n: 1 },
    ]);
    expect((await ok(`trace ${id} --json`)).json()).toMatchObject({
      state: "succeeded",
      endpoints: [{ attempts: [{ responseStatusCode: 500 }, { responseStatusCode: 204 }] }],
    });
    expect((await cli("trace evt_2")).code).toBe(1);
  });

  it("makes, limits and revokes tokens, and recovers an admin's from the database", async () => {
    const { node, ok } = await setUp(kind);
    const { id, token } = (await ok("token create backend --role send --app acme --expires 2d --json")).json();
    const send = () => runCli(["send", "acme", "a.b", "-d", "1", "--token", token, "--url", `${node.url}/api/v1/`]);
    expect((await send()).code).toBe(0);
    expect((await ok("token list")).stdout).toMatch(/backend +send +acme/);
    await ok(`token revoke ${id} --yes`);
    expect(await send()).toMatchObject({ code: 1, stderr: expect.stringContaining("token recover") });

    const env = { HOOKWRIGHT_ENCRYPTION_KEY: ENCRYPTION_KEY };
    const recovery = startProcess([CLI, "token", "recover", "--database", node.database], env);
    expect(await recovery.exited, recovery.output.stderr).toBe(0);
    expect((await apiClient(node.url, recovery.output.stdout.trim())("GET", "auth/token")).status).toBe(200);
    expect((await runCli(["token", "recover", "--database", `${fileWith("")}.db`])).stderr).toContain("no database");
  });
});

it("manages applications and endpoints", async () => {
  const { node, env, cli, ok } = await setUp();
  await ok("app create Other");
  expect((await ok("app update acme --rate 5 --metadata a=b=c --json")).json()).toMatchObject({
    throttleRate: 5,
    metadata: { a: "b=c" },
  });
  expect(await ok("app list --limit 1")).toMatchObject({ stderr: expect.stringContaining("--all") });
  expect((await ok("app list --all --json")).lines()).toHaveLength(2);
  expect((await ok("app portal acme --expires 1h")).stdout).toContain(`${node.url}/portal`);

  const receiver = await startReceiver();
  await ok(`endpoint create acme ${receiver.url} --uid main --fields {"ordered":true}`);
  await ok(`endpoint create alerts ${receiver.url}-alerts`);
  expect((await ok("endpoint pause acme main --json")).json()).toMatchObject({ paused: true, ordered: true });
  expect((await ok("endpoint list acme")).stdout).toMatch(/main +paused/);
  await ok("endpoint resume acme main");
  const secret = (await ok("endpoint rotate-secret acme main --grace 0")).stdout.trim();
  const { id } = (await ok("endpoint test acme main --json")).json();
  const { body, headers } = await until(() => receiver.requests.find((request) => request.id === id));
  expect(() => new Webhook(secret).verify(body, headers)).not.toThrow();
  await until(async () => (await ok("endpoint get acme main")).stdout.includes("1 succeeded"));
  await ok(`message resend acme ${id} main`);
  await until(() => receiver.ids().filter((other) => other === id).length === 2);
  expect((await ok("endpoint recover acme main --since 1h")).stdout).toBe("Queued 0 deliveries again.\n");

  // Nothing is deleted without a yes, and an empty name never reaches the parent's route.
  expect((await cli("endpoint delete acme main")).code).toBe(2);
  expect((await cli("endpoint delete acme .. --yes")).code).toBe(2);
  const answer = (stdin: string) => runCli(["app", "delete", "acme"], { env, stdin, terminal: true });
  expect([(await answer("\n")).code, (await cli("app get acme")).code]).toEqual([1, 0]);
  expect([(await answer("y\n")).code, (await cli("app get acme")).code]).toEqual([0, 1]);
});

it("imports OpenAPI and schemas however they were saved", async () => {
  const { cli, ok } = await setUp();
  const document = `openapi: 3.1.0\nwebhooks:\n  invoice.paid:\n    post:\n      description: Payé\n      requestBody:\n        content:\n          application/json:\n            schema: {type: object}\n`;
  for (const [form, content] of savedForms(document)) {
    const { to_modify } = (await ok(`event-type import ${fileWith(content)} --dry-run --json`)).json();
    expect(to_modify, form).toMatchObject([{ name: "invoice.paid", description: "Payé" }]);
  }
  expect((await cli(`event-type import ${fileWith(Buffer.from(document, "latin1"))}`)).stderr).toContain(
    "line 5, is not UTF-8",
  );
  expect((await cli(`event-type import ${fileWith("a: 1\na: 2\n")}`)).stderr).toContain("line 2");
  const misspelt = fileWith(document.replace("object", "Object"));
  expect((await cli(`event-type import ${misspelt}`)).stderr).toContain("invoice.paid.schemas.1.type: must be one of");
  await ok(`event-type import ${fileWith(document)}`);
  const schema = { type: "object", title: "é" };
  for (const [form, content] of savedForms(JSON.stringify(schema, null, 2))) {
    const { schemas } = (
      await ok(`event-type update invoice.paid --schema @${fileWith(content)} --schema-version 2 --json`)
    ).json();
    expect(schemas, form).toMatchObject({ 1: { type: "object" }, 2: schema });
  }
  await ok("event-type create a.b");
  await ok("event-type delete a.b --yes");
  expect((await ok("event-type list --archived")).stdout).toMatch(/a\.b archived\ninvoice\.paid +1, 2 +Payé/);
});

it("tails messages with their numbers whole", async () => {
  const { node, env } = await setUp();
  const tail = startCli(["tail", "--app", "acme", "--type", "invoice.paid", "--since", "1m", "--payload", "--json"], {
    env,
  });
  await node.send({ eventType: "other" });
  await node.send({ payload: '{\n"n": 12345678901234567890}' });
  await tail.printed(/12345678901234567890/);
  const { code, lines } = await tail.interrupt();
  expect([code, lines()]).toMatchObject([0, [{ eventType: "invoice.paid", state: "unrouted" }]]);
});

describe("listen", () => {
  it("forwards exact bytes, waits for a receiver that is down, and removes its endpoint", async () => {
    const { node, env } = await setUp();
    const receiver = await startReceiver();
    receiver.close();
    const listen = startCli(["listen", "acme", "--forward", receiver.url], { env });
    const [secret] = await listen.printed(/whsec_\S+/);
    const { id } = await node.send({ payload: '{ "n": 1.0 }' });
    await listen.printed(/Messages wait for it/);
    receiver.server.listen(receiver.port, "127.0.0.1");
    await listen.printed(/204 No Content/);
    const { body, headers } = receiver.requests[0] ?? expect.fail();
    expect([`${body}`, headers["webhook-id"], new Webhook(secret).verify(body, headers)]).toEqual([
      '{ "n": 1.0 }',
      id,
      { n: 1 },
    ]);
    expect((await listen.interrupt()).code).toBe(0);
    expect((await node.hooks.endpoints.list("acme")).data).toEqual([]);
  });

  it("waits for a receiver whose name does not resolve yet", async () => {
    const { node, env } = await setUp();
    const receiver = await startReceiver();
    let failures = 3;
    const lookup = vi.spyOn(dns, "lookup").mockImplementation((_name, _options, done) => {
      const error = failures-- > 0 ? Object.assign(new Error("not found"), { code: "ENOTFOUND" }) : null;
      setImmediate(done, error, [{ address: "127.0.0.1", family: 4 }]);
    });
    onTestFinished(() => lookup.mockRestore());
    await startCli(["listen", "acme", "--forward", `localhost:${receiver.port}`], { env }).printed(/Forwarding/);
    const { id } = await node.send();
    await receiver.received(1);
    expect([receiver.ids(), failures]).toEqual([[id], -1]);
  });

  it.each([
    ["mailgun", "application/x-www-form-urlencoded", "event=opened", { event: "opened" }],
    ["linear", "application/json", '{"type":"Issue","webhookTimestamp":1}', { type: "Issue" }],
  ])("renews what %s puts in the body", async (provider, contentType, sent, payload) => {
    const { env, ok } = await setUp();
    const made = await ok(`source create acme --provider ${provider} --secret theirs --tolerance 36500d --json`);
    const receiver = await startReceiver();
    await startCli(["listen", "source:acme", "--forward", receiver.url, "-s", "mine"], { env }).printed(/Forwarding/);
    await ok(
      `trigger ${provider} --to ${made.json().ingestUrl} -s theirs --body ${sent} -H content-type:${contentType}`,
    );
    const { body, headers } = (await receiver.received(1))[0] ?? expect.fail();
    expect(verifier({ provider, secret: "mine" }).unwrap(body, headers).payload).toMatchObject(payload);
  });

  it("goes on where it stopped under a kept endpoint", async () => {
    const { node, env } = await setUp();
    const receiver = await startReceiver();
    const start = () => startCli(["listen", "acme", "--forward", receiver.url, "--endpoint", "laptop"], { env });
    const first = start();
    await first.printed(/Forwarding/);
    const before = await node.send();
    await first.printed(/204/);
    await first.interrupt();
    const meanwhile = await node.send();
    await start().printed(new RegExp(meanwhile.id));
    expect(receiver.ids()).toEqual([before.id, meanwhile.id]);
  });

  it.each([
    ["github", "issues.opened"],
    ["gocardless", "payments.confirmed"],
    ["meta", "page.messages"],
  ])("passes a %s source's events on in its own scheme", async (provider, type) => {
    const { env, cli, ok } = await setUp();
    const made = await ok(`source create acme --provider ${provider} --secret theirs --json`);
    const { ingestUrl } = made.json();
    const receiver = await startReceiver();
    await startCli(["listen", "source:acme", "--forward", receiver.url, "-s", "mine"], { env }).printed(/Forwarding/);
    expect((await cli(`trigger ${provider} ${type} --to ${ingestUrl} -s wrong`)).code).toBe(1);
    const { sent } = (await ok(`trigger ${provider} ${type} --to ${ingestUrl} -s theirs --json`)).json();
    const { body, headers } = (await receiver.received(1))[0] ?? expect.fail();
    expect(verifier({ provider, secret: "mine" }).unwrap(body, headers)).toMatchObject({
      type,
      payload: JSON.parse(sent),
    });
    await until(async () => (await ok("source rejections acme")).stdout.includes("no_matching_signature"));
    expect((await ok("source rotate-url acme")).stdout).toMatch(/\/in\/\w+\n$/);
  });
});

it("says why an endpoint was not owed a message", async () => {
  const { node, ok } = await setUp();
  const selections = {
    all: {},
    types: { eventTypes: ["user.*"] },
    channels: { channels: ["eu"] },
    filter: { filter: { field: "n", eq: 2 } },
    off: { disabled: true },
  };
  for (const [uid, fields] of Object.entries(selections)) {
    await node.hooks.endpoints.create("acme", { uid, kind: "pull", ...fields });
  }
  const { id, timestamp } = await node.send();
  await until(() => node.clock.now() > Date.parse(timestamp) + 1);
  await ok("endpoint create acme --pull --uid late");
  expect((await ok(`trace ${id}`)).stdout.match(/Not owed.*/g)?.sort()).toEqual([
    "Not owed to channels, which listens only on eu.",
    'Not owed to filter, which has the filter {"field":"n","eq":2}.',
    "Not owed to late, which was created later.",
    "Not owed to off, which is disabled.",
    "Not owed to types, which takes only user.*.",
  ]);
});

it("sets an endpoint's rules, and takes them off again", async () => {
  const { ok } = await setUp();
  const rules = "--type a.* --channel eu --retry-schedule none --pause-on-dead-letter";
  const { stdout } = await ok(`endpoint create acme https://example.com --uid main ${rules}`);
  expect(stdout).toMatch(/retries +none\n +after a dead letter +pause/);
  expect((await ok("endpoint update acme main --rate 5 --json")).json().pauseOnDeadLetter).toBe(true);
  const after = await ok("endpoint update acme main --no-pause-on-dead-letter --json", "--type", "", "--channel", "");
  expect(after.json()).toMatchObject({ eventTypes: null, channels: null, pauseOnDeadLetter: false });
});

it.each(["app create Other", "endpoint create acme --pull", "source create shop", "event-type create a.b"])(
  "%s refuses a misspelt name in --fields",
  async (command) => {
    const { cli } = await setUp();
    expect(await cli(`${command} --fields {"meta_data":{}}`)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('--fields has "meta_data"'),
    });
  },
);
