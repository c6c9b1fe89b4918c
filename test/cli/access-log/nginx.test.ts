import { once } from "node:events";
import { connect } from "node:net";
import fc from "fast-check";
import { afterAll, beforeAll, expect, it } from "vitest";
import { startNginx } from "../../support/nginx.ts";
import { freePort } from "../../support/programs.ts";
import { entriesOf } from "./entries.ts";

const formats = {
  main: `log_format  main  '$remote_addr - $remote_user [$time_local] "$request" ' # the usual start
                    '$status $body_bytes_sent "$http_referer" '
                    '"$http_user_agent" "$http_x_forwarded_for" $upstream_status $request_time "$http_webhook_id" $http_svix_id';`,
  json: `log_format json escape=json '{"time":"$time_iso8601","method":"$request_method","uri":"$request_uri",'
    '"status":$status,"agent":"$http_user_agent","seconds":$request_time,"id":"$http_webhook_id","svix":"$http_svix_id"}';`,
  tabs: String.raw`log_format tabs "$msec\t$request_method\t$uri$is_args$args\t$status\t\"$HTTP_WEBHOOK_ID\"";`,
  raw: `log_format raw escape=none '$time_local $request_method $scheme://$host$request_uri \${status} $http_webhook_id';`,
};
const agents = fc.sample(
  fc.string({ unit: fc.constantFrom(...`"\\ x2[]{}',:-$ü😀`), maxLength: 30 }).map((text) => `a${text}z`),
  { seed: 1, numRuns: 100 },
);
let nginx: Awaited<ReturnType<typeof startNginx>>;
let started: number;

beforeAll(async () => {
  const [port, closedPort] = [await freePort(), await freePort()];
  const logs = Object.entries(formats).map(([name, directive]) => `${directive}\naccess_log ${name}.log ${name};`);
  nginx = await startNginx(`${logs.join("\n")}
    access_log combined.log; access_log combined.gz combined gzip buffer=1k;
    upstream gone { server 127.0.0.1:${closedPort}; server 127.0.0.1:${closedPort}; }
    server {
      listen 127.0.0.1:${port}; client_max_body_size 1k; lingering_timeout 10ms;
      location / { return 204; }
      location /gone { proxy_pass http://gone; }
    }`);
  const send = (text: string) => {
    const socket = connect(port, "127.0.0.1");
    socket.write(text);
    return once(socket.resume(), "close");
  };
  const post = (path: string, header: string) =>
    send(`POST ${path} HTTP/1.0\r\nHost: example.test\r\n${header}\r\n\r\n`);
  started = Date.now();
  await post("/ingest/api/v1/source/src_1/in/SECRET?key=SECRET", "Webhook-Id: msg_1");
  await post("/gone?key=SECRET", "Svix-Id: msg_2");
  await post("/large", `Content-Length: 5000\r\nAuthorization: Basic ${btoa("a name:word")}`);
  for (const agent of agents) await post("/agents", `User-Agent: ${agent}\r\nWebhook-Id: ${agent}`);
  await post("/colour", "Webhook-Id: \x1b[31m");
  await send("\x16\x03\x01 not http\r\n\r\n");
  await nginx.stop();
});
afterAll(() => nginx.remove());

it.each([
  ["combined.log", undefined],
  ["combined.gz", undefined],
  ["main.log", undefined],
  ...Object.entries(formats).map(([name, format]) => [`${name}.log`, format]),
])("reads %s as nginx wrote it (%#)", async (file, format) => {
  const entries = await entriesOf(nginx.read(`${file}`), { format });
  expect(entries).toMatchObject([
    { method: "POST", path: "/ingest/api/v1/source/src_1/in/{token}", status: 204 },
    { path: "/gone", status: 502 },
    { path: "/large", status: 413 },
    ...agents.map((agent) => ({ path: "/agents", webhookId: format && agent })),
    { webhookId: format && String.raw`\x1b[31m` },
    { method: undefined, path: undefined, status: 400 },
  ]);
  expect(entries[0]?.time).toBeGreaterThan(started - 2000);
  expect(entries[0]?.time).toBeLessThanOrEqual(Date.now());
  expect(JSON.stringify(entries)).not.toContain("SECRET");
});

it.each(["main", "json"] as const)("finds ids and durations in the %s format", async (name) => {
  const entries = await entriesOf(nginx.read(`${name}.log`), { format: formats[name] });
  expect(entries.slice(0, 3).map((entry) => entry.webhookId)).toEqual(["msg_1", "msg_2", undefined]);
  expect(entries[0]?.durationMs).toBeGreaterThanOrEqual(0);
});
