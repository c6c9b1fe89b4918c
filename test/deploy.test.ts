import { spawnSync } from "node:child_process";
import { createHash, randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { Agent, request } from "undici";
import { expect, it, onTestFinished } from "vitest";
import { entriesOf } from "./cli/access-log/entries.ts";
import { selfSigned } from "./support/certificates.ts";
import { startNginx } from "./support/nginx.ts";
import { freePort, program } from "./support/programs.ts";

const digestOf = (bytes: Buffer) => createHash("sha256").update(bytes).digest("hex");

/** Stands where a node would, and tells what reached it. */
async function startEcho(name: string) {
  const server = createServer(async (incoming, answer) => {
    const digest = digestOf(await buffer(incoming));
    answer.end(JSON.stringify({ name, url: incoming.url, headers: incoming.headers, digest }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const stop = () => server.close().closeAllConnections();
  onTestFinished(stop);
  return { address: `127.0.0.1:${(server.address() as AddressInfo).port}`, stop };
}

it("has an nginx example that balances, fails over, keeps bytes exact and logs no token", async () => {
  const folder = mkdtempSync(join(tmpdir(), "hookwright-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const { cert, key } = selfSigned(folder, "hookwright");
  const [first, second] = [await startEcho("first"), await startEcho("second")];
  const [plainPort, port] = [await freePort(), await freePort()];
  const example = readFileSync("deploy/nginx.conf", "utf8");
  const local = example
    .replace("127.0.0.1:8071", first.address)
    .replace("127.0.0.1:8072", second.address)
    .replace("listen 80;", `listen 127.0.0.1:${plainPort};`)
    .replace("listen 443 ", `listen 127.0.0.1:${port} `)
    .replaceAll(/\/etc\/ssl\/|\/var\/log\/nginx\//g, "");
  const nginx = await startNginx(`error_log error.log warn;\n${local}`, {
    "hookwright.crt": cert,
    "hookwright.key": key,
  });
  onTestFinished(nginx.remove);

  const dispatcher = new Agent({ connect: { ca: cert }, pipelining: 0 });
  const url = "/ingest/api/v1/source/src_1/in/SECRET?a=%2FSECRET";
  const post = (body: Buffer, origin = `https://127.0.0.1:${port}`) =>
    request(origin + url, { dispatcher, method: "POST", body, headers: { "webhook-id": "msg_1", x_signature: "v1" } });
  const echoOf = async (body: Buffer) => (await (await post(body)).body.json()) as { name: string };

  const [small, largest] = [Buffer.from("{}"), randomBytes(25 * 1024 * 1024)];
  expect(await echoOf(largest)).toMatchObject({
    name: "first",
    url,
    digest: digestOf(largest),
    headers: { host: `127.0.0.1:${port}`, x_signature: "v1", "x-forwarded-proto": "https" },
  });
  expect((await echoOf(small)).name).toBe("second");
  expect((await post(Buffer.concat([largest, small]))).statusCode).toBe(413);
  first.stop();
  expect([(await echoOf(small)).name, (await echoOf(small)).name]).toEqual(["second", "second"]);
  second.stop();
  expect((await post(small)).statusCode).toBe(502);
  expect((await post(small, `http://127.0.0.1:${plainPort}`)).statusCode).toBe(308);
  await dispatcher.destroy();
  await nginx.stop();

  expect(`${nginx.read("hookwright.log")}${nginx.read("error.log")}`).not.toContain("SECRET");
  const entries = await entriesOf(nginx.read("hookwright.log"), { format: /^log_format[^;]+;/m.exec(example)?.[0] });
  expect(entries.map(({ status }) => status).sort()).toEqual([200, 200, 200, 200, 308, 413, 502]);
  expect(entries[0]).toMatchObject({ path: "/ingest/api/v1/source/src_1/in/{token}", webhookId: "msg_1" });
}, 120_000);

it("has a systemd unit that systemd finds sound and well confined", () => {
  const analyze = (...args: string[]) =>
    spawnSync(program("systemd-analyze"), [...args, "deploy/hookwright.service"], { encoding: "utf8" });
  const { status, stderr } = analyze("verify");
  expect({ status, stderr }).toEqual({ status: 0, stderr: expect.not.stringContaining("hookwright.service") });
  expect(analyze("security", "--offline=true", "--threshold=20").status).toBe(0);
}, 120_000);
