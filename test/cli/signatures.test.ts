import { createHmac } from "node:crypto";
import { Webhook } from "standardwebhooks";
import Stripe from "stripe";
import { describe, expect, it } from "vitest";
import { listProviders, testKeys, verifier } from "../../src/signing/index.ts";
import { type Respond, startReceiver } from "../support/receiver.ts";
import { fileWith, savedForms } from "./files.ts";
import { runCli } from "./run.ts";

const KEY = Buffer.alloc(24, "a key").toString("base64");
const SECRET = `whsec_${KEY}`;
const BODY = '{"type":"a.b","url":"/é","list":[1.0,{}]}';
const NOW = 1_800_000_000;
const AT = ["--at", new Date(NOW * 1000).toISOString()];

function capture({
  signed = BODY,
  body = BODY,
  key = Buffer.from(KEY, "base64"),
  ts = NOW,
  shownTs = ts,
}: {
  signed?: string;
  body?: string;
  key?: Buffer;
  ts?: number;
  shownTs?: number;
} = {}) {
  const signature = createHmac("sha256", key).update(`msg_1.${ts}.${signed}`).digest("base64");
  return `POST /hook HTTP/1.1\nWebhook-Id: msg_1\nWebhook-Timestamp: ${shownTs}\nWebhook-Signature: v1,${signature}\n\n${body}`;
}

async function causesOf(request: string | Buffer, ...argv: string[]) {
  const { code, json, stdout } = await runCli(["verify", fileWith(request), "-s", SECRET, ...AT, "--json", ...argv]);
  expect(stdout).not.toContain(KEY);
  expect(code).toBe(json().valid ? 0 : 1);
  return json().findings.map(({ cause }: { cause: string }) => cause);
}

describe("verify", () => {
  const pretty = '{\n  "type": "a.b",\n  "url": "/é",\n  "list": [\n    1.0,\n    {}\n  ]\n}';
  const stripe = Stripe.webhooks.generateTestHeaderString({ payload: BODY, secret: SECRET, timestamp: NOW });
  it.each([
    [[], capture()],
    [["trailing_newline"], capture({ body: `${BODY}\n` })],
    [["trailing_newline"], capture({ signed: `${BODY}\n` })],
    [["body_rewritten"], capture({ body: pretty })],
    [["body_rewritten"], capture({ signed: pretty })],
    [["body_rewritten"], capture({ signed: BODY.replace("é", "\\u00e9") })],
    [["line_endings"], capture({ signed: pretty, body: pretty.replaceAll("\n", "\r\n") })],
    [["secret_not_decoded"], capture({ key: Buffer.from(SECRET) })],
    [["trailing_newline", "secret_not_decoded"], capture({ key: Buffer.from(KEY), body: `${BODY}\n` })],
    [["milliseconds"], capture({ ts: NOW * 1000 })],
    [["milliseconds"], capture({ shownTs: NOW * 1000 + 123 })],
    [["stale_timestamp"], capture({ ts: NOW - 301 })],
    [["future_timestamp"], capture({ ts: NOW + 301 })],
    [["wrong_secret_or_body"], capture({ key: Buffer.from("other") })],
    [["other_provider"], `Stripe-Signature: ${stripe}\n\n${BODY}`],
    [["other_scheme"], `X-Mine: ${createHmac("sha1", SECRET).update(BODY).digest("base64")}\n\n${BODY}`],
    [["missing_header"], `Host: example.test\n\n${BODY}`],
  ])("finds %j (%#)", async (causes, request) => {
    expect(await causesOf(request, "--provider", "Standard Webhooks")).toEqual(causes);
  });

  it("reads a capture however it was saved or framed", async () => {
    const size = Buffer.byteLength(BODY);
    const framed = capture().replace("\n\n", `\nContent-Length: ${size}\n\n`);
    for (const [form, content] of savedForms(`${framed}\n`)) expect(await causesOf(content), form).toEqual([]);
    const chunked = capture({ body: `${size.toString(16)}\r\n${BODY}\r\n0\r\n\r\n` });
    expect(await causesOf(chunked.replace("\n\n", "\nTransfer-Encoding: chunked\n\n"))).toEqual([]);
    const typed = await runCli(["verify", "--body", BODY, "-H", `Stripe-Signature: ${stripe}`, ...AT], {
      env: { HOOKWRIGHT_SECRET: SECRET },
    });
    expect(typed.stdout).toContain("The signature is valid (stripe)");
  });

  it("recognises what trigger prints for every provider that signs", async () => {
    for (const { name } of listProviders().filter(({ secret }) => secret !== "none")) {
      const { secret = "", signingSecret = "" } = testKeys(name);
      const printed = await runCli(["trigger", name, "--print", "-s", `@${fileWith(signingSecret)}`]);
      const verified = await runCli(["verify", "-", "-s", secret], { stdin: printed.stdout });
      expect(verified.code, `${name}: ${verified.stdout}${verified.stderr}`).toBe(0);
    }
  });
});

it("triggers an event that Stripe's own library accepts, and fails with the receiver", async () => {
  const receiver = await startReceiver(({ body, headers }) => {
    return Stripe.webhooks.constructEvent(body, `${headers["stripe-signature"]}`, SECRET).type === "a.b" ? 200 : 400;
  });
  const trigger = (type: string) => runCli(["trigger", "Stripe", type, "--to", receiver.url.slice(7), "-s", SECRET]);
  expect([(await trigger("a.b")).code, (await trigger("c.d")).code]).toEqual([0, 1]);
  receiver.close();
  expect((await trigger("a.b")).code).toBe(3);
});

describe("probe", () => {
  const guarded =
    (check: Respond): Respond =>
    (request, response) => {
      try {
        return check(request, response) === 409 ? 409 : 204;
      } catch {
        return 401;
      }
    };
  async function faultsOf(respond: Respond, ...argv: string[]) {
    const { url } = await startReceiver(respond);
    const { json, code } = await runCli(["probe", url, "-s", SECRET, "--json", ...argv]);
    const faults = json().results.filter(({ result }: { result: string }) => result !== "pass");
    expect(code).toBe(json().passed ? 0 : 1);
    return faults.map(({ check }: { check: string }) => check);
  }
  const webhook = new Webhook(SECRET);

  it("passes correct receivers", async () => {
    expect(await faultsOf(guarded(({ body, headers }) => webhook.verify(body, headers)))).toEqual([]);
    for (const provider of ["stripe", "github", "paddle", "workos", "slack", "adyen", "telegram"]) {
      const { secret = "" } = testKeys(provider);
      const correct = guarded(({ body, headers }) => verifier({ provider, secret }).verify(body, headers));
      expect(await faultsOf(correct, "--provider", provider, "-s", secret), provider).toEqual([]);
    }
  });

  it("never passes a receiver without a valid request, whatever the body", async () => {
    const captured = ["--provider", "linear", "--body", '{"type":"Issue","webhookTimestamp":1}'];
    expect(await faultsOf(() => 404, ...captured)).toEqual(["valid request"]);
    const linear = verifier({ provider: "linear", secret: SECRET });
    expect(
      await faultsOf(
        guarded(({ body, headers }) => linear.verify(body, headers)),
        ...captured,
      ),
    ).toEqual([]);
    const { url } = await startReceiver(() => 404);
    expect(await runCli(["probe", url, "-s", SECRET, "--provider", "linear", "--body", "text"])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("no timestamp"),
    });
  });

  it("names what faulty ones get wrong", async () => {
    expect(await faultsOf(() => 200)).toEqual([
      "tampered body",
      "wrong secret",
      "no signature",
      "shortened signature",
      "stale timestamp",
      "future timestamp",
    ]);
    expect(await faultsOf(() => 401)).toEqual(["valid request"]);
    const seen = new Set<string>();
    const sloppy = guarded(({ id, body, headers }) => {
      const first = `${headers["webhook-signature"]?.split(" ")[0]}`;
      webhook.verify(JSON.stringify(JSON.parse(`${body}`)), { ...headers, "webhook-signature": first });
      return seen.size === seen.add(id).size && 409;
    });
    expect(await faultsOf(sloppy)).toEqual(["duplicate", "unusual JSON", "rotation, own signature last"]);
  });
});
