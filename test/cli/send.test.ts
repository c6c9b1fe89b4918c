import { Readable } from "node:stream";
import { expect, it } from "vitest";
import { Api } from "../../src/cli/frame/api.ts";
import { BatchSender } from "../../src/cli/send/batches.ts";
import { readLines } from "../../src/cli/send/lines.ts";
import { MINUTE } from "../../src/model/units.ts";
import { startNode, TOKEN } from "../support/harness.ts";
import { startReceiver } from "../support/receiver.ts";
import { until } from "../support/until.ts";
import { fileWith, savedForms } from "./files.ts";
import { envOf, runCli, startCli } from "./run.ts";

const EXACT = '{ "n": 12345678901234567890, "f": 1.0, "s": "é\\u00e9" }';
const lineOf = (n: number | string, more = "") => `{"eventType":"a.b","eventId":"e${n}","payload":{}${more}}\n`;
const linesOf = (count: number) => Array.from({ length: count }, (_, index) => lineOf(index + 1));

async function setUp() {
  const node = await startNode("sqlite");
  await node.hooks.applications.create({ name: "Acme", uid: "acme" });
  const env = envOf(node);
  const send = (argv: string[], stdin = "") => runCli(["send", "acme", ...argv], { env, stdin });
  const stored = async () =>
    (await runCli(["message", "list", "--all", "--json"], { env }))
      .lines()
      .map(({ eventId }) => eventId)
      .reverse();
  return { node, env, send, stored };
}

it("sends one message with its bytes untouched", async () => {
  const { node, send } = await setUp();
  const receiver = await startReceiver();
  await node.endpoint(receiver.url, { ordered: true });
  const first = await send(["a.b", "--payload", `@${fileWith(`\uFEFF${EXACT}\r\n`)}`, "--tag", "x,y", "--json"]);
  expect(first.json()).toMatchObject({ eventType: "a.b", tags: ["x", "y"] });
  await send(["a.b", "--data", EXACT]);
  await send(["a.b", "--raw", "@-", "--content-type", "text/csv"], "\uFEFFa,b\r\n");
  const [payload, data, raw] = await receiver.received(3);
  expect(`${payload?.body}`).toBe(EXACT);
  expect(`${data?.body}`).toContain(`"data":${EXACT}}`);
  expect([`${raw?.body}`, raw?.headers["content-type"]]).toEqual(["\uFEFFa,b\r\n", "text/csv"]);

  const broken = await send(["a.b", "--payload", "@-"], '{\r\n"a": 1,\r\n}');
  expect(broken).toMatchObject({ code: 1, stderr: expect.stringContaining("line 3, is not valid JSON") });
  expect((await send(["a.b", "--data", "1", "--payload", "{}"])).code).toBe(2);
});

it("reads JSON Lines however they were saved", async () => {
  const { node, send } = await setUp();
  const receiver = await startReceiver();
  await node.endpoint(receiver.url);
  const forms = savedForms(`${EXACT}\n${EXACT}\n`);
  for (const [form, content] of forms) {
    expect((await send(["a.b", "--file", fileWith(content), "--json"])).json(), form).toMatchObject({ sent: 2 });
  }
  const bodies = (await receiver.received(forms.length * 2)).map(({ body }) => `${body}`);
  expect(new Set(bodies)).toEqual(new Set([EXACT]));
});

it("numbers lines alike wherever the chunks are cut", async () => {
  const bytes = Buffer.from('\uFEFF{"a":"é"}\r\n\r\n{"b":1}\r{"c":\n\n{"d":1}');
  for (let cut = 0; cut <= bytes.length; cut++) {
    const lines = [];
    for await (const some of readLines(Readable.from([bytes.subarray(0, cut), bytes.subarray(cut)]), false))
      lines.push(...some);
    expect(lines.map(({ number, bytes, problem }) => `${number} ${problem ? "bad" : bytes}`)).toEqual([
      '1 {"a":"é"}',
      '3 {"b":1}',
      "4 bad",
      '6 {"d":1}',
    ]);
  }
});

it.each([
  ["{oops}\n", "is not valid JSON at column 2"],
  ['{"payload":{}}\n', "was refused: eventType: is required"],
  [lineOf(3), "was refused"],
  [lineOf("x", ',"deliver_at":"2030-01-01"'), 'has "deliver_at", which must be spelled "deliverAt"'],
])("stops at the bad line %s, with all before it sent, and resumes", async (bad, problem) => {
  const { send, stored } = await setUp();
  const lines = linesOf(1200).with(1099, bad);
  const stopped = await send(["--file", fileWith(lines.join("")), "--json"]);
  expect(stopped.json()).toEqual({ sent: 1099, skipped: 0, done: false, nextLine: 1100 });
  expect(JSON.parse(stopped.stderr)).toEqual({
    error: expect.stringContaining(`line 1100, ${problem}`),
    hint: expect.stringContaining("--from-line 1100"),
  });
  expect(stopped.code).toBe(1);
  expect((await send(["--file", "-", "--from-line", "1100"], linesOf(1200).join(""))).stdout).toBe(
    "Sent 101 messages to acme.\n",
  );
  expect(await stored()).toEqual(lines.map((_, index) => `e${index + 1}`));
});

it("names and skips bad lines when told to keep going", async () => {
  const { send, stored } = await setUp();
  const file = fileWith(Buffer.from(`${lineOf(1)}[]\n${lineOf(1)}${lineOf("é")}${lineOf(2)}`, "latin1"));
  const { code, lines } = await send(["--file", file, "--keep-going", "--json"]);
  expect(lines()).toMatchObject([
    { line: 2 },
    { line: 3 },
    { line: 4, error: expect.stringContaining("UTF-8") },
    { sent: 2, skipped: 3, done: true },
  ]);
  expect([code, await stored()]).toEqual([1, ["e1", "e2"]]);
});

it("sends a slow pipe as it drips, and says where Ctrl-C left it", async () => {
  const { env, stored } = await setUp();
  const running = startCli(["send", "acme", "--file", "-"], { env });
  running.host.stdin.write(`${lineOf(1)}{"half`);
  await until(async () => (await stored()).length === 1);
  expect(await running.interrupt()).toMatchObject({
    code: 130,
    stdout: "Sent 1 message to acme.\n",
    stderr: expect.stringContaining("--from-line 2"),
  });
});

it("sends a batch once when its answer is lost, and owns up when it cannot know", async () => {
  const { node, stored } = await setUp();
  let drops = 1;
  const proxy = await startReceiver(async ({ path, body, headers }, response) => {
    const answer = await node.api("POST", path, body, { "idempotency-key": `${headers["idempotency-key"]}` });
    // As long as all the tries can take.
    node.clock.advance(15 * MINUTE);
    if (drops-- > 0) response.destroy();
    else response.writeHead(answer.status, { "content-type": "application/json" }).end(answer.text);
  });
  const sender = new BatchSender(new Api(new URL(new URL(proxy.url).origin), TOKEN, [0, 0]), 1, {
    route: "app/acme/msg/batch",
    wrap: (bytes) => [bytes],
    onBadLine: (_, problem) => expect.fail(problem),
    signal: new AbortController().signal,
  });
  const line = (number: number) => ({ number, bytes: Buffer.from(lineOf(number)) });
  await sender.send([line(1), line(2)]);
  expect(await stored()).toEqual(["e1", "e2"]);
  drops = 3;
  await expect(sender.send([line(3), line(4)])).rejects.toThrow("cannot reach");
  expect(sender).toMatchObject({ sent: 2, nextLine: 3, uncertainUntil: 4 });
});
