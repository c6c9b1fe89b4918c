import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { Progress } from "../../src/cli/frame/progress.ts";
import { apiClient, scratchFolder, startNode } from "../support/harness.ts";
import { CLI, startProcess, startServer } from "../support/process.ts";
import { startReceiver } from "../support/receiver.ts";
import { until } from "../support/until.ts";
import { envOf, runCli, startCli } from "./run.ts";

it("tells the demo's story and exits, whatever the environment says", async () => {
  const folder = scratchFolder();
  const env = { TMPDIR: folder, HOOKWRIGHT_DATABASE: join(folder, "real.db"), HOOKWRIGHT_ROLE: "nonsense" };
  const demo = startProcess([CLI, "demo"], env, folder);
  expect(await demo.exited, demo.output.stderr).toBe(0);
  expect(demo.output.stdout).toMatch(/webhook-signature: v1,.*attempt 1: 500.*attempt 3: 204.*forged event: +401/s);
  expect([demo.output.stderr, demo.output.stdout.includes("\x1b"), readdirSync(folder)]).toEqual(["", false, []]);
});

it("keeps the demo alive with traffic, and cleans up on Ctrl-C", async () => {
  const folder = scratchFolder();
  const demo = startProcess([CLI, "demo", "--stay"], { TMPDIR: folder });
  const [, url = "", token] = await demo.printed(/(http:\S+)\/#token=(\S+)\n/);
  expect((await demo.printed(/node "(.+)" tail/))[1]).toBe(CLI);
  await until(async () => (await apiClient(url, token)("GET", "attention")).body.endpoints.length > 0);
  expect([await demo.stop("SIGINT"), demo.output.stderr, readdirSync(folder)]).toEqual([0, "", []]);
});

it("keeps the first token for the start that succeeds", async () => {
  const database = join(scratchFolder(), "first.db");
  const { port } = await startReceiver();
  const serve = (port: number) => startProcess([CLI, "serve", "--database", database, "--port", `${port}`]);
  const blocked = serve(port);
  expect(await blocked.exited).toBe(1);
  expect(blocked.output.stderr).toContain(`cannot listen on 127.0.0.1 port ${port}: address already in use`);
  const server = serve(0);
  const [, url = "", token] = await server.printed(/listening on (\S+)\nAdmin token \(shown only this once\): (\S+)\n/);
  expect((await apiClient(url, token)("GET", "app")).status).toBe(200);
  // These load packages that are not built in.
  for (const path of ["/api/v1/openapi.json", "/metrics"]) {
    expect((await fetch(url + path, { headers: { authorization: `Bearer ${token}` } })).status, path).toBe(200);
  }
  expect(await server.stop()).toBe(0);
});

it("ends at once on a second signal", async () => {
  const server = await startServer(join(scratchFolder(), "test.db"));
  const hanging = await startReceiver(() => undefined);
  await server.api("POST", "app", { name: "Acme", uid: "acme" });
  await server.api("POST", "app/acme/endpoint", { url: hanging.url });
  await server.api("POST", "app/acme/msg", { eventType: "a.b", payload: {} });
  await hanging.received(1);
  server.child.kill("SIGTERM");
  expect(await server.stop("SIGINT")).toBe(130);
});

it("stops quietly when the reader of its output goes", async () => {
  const node = await startNode("sqlite");
  await node.hooks.applications.create({ name: "Acme", uid: "acme" });
  await node.send();
  const tail = startProcess([CLI, "tail", "--since", "1m", "--json"], envOf(node));
  tail.child.stdout.destroy();
  expect([await tail.exited, tail.output.stderr]).toEqual([0, ""]);
});

it("tells failures apart by exit code, in one plain line", async () => {
  const gone = await startReceiver();
  gone.close();
  const stranger = await startReceiver((_, response) => void response.end("<html>"));
  const failures = [
    [["sned"], {}, 2, "Did you mean send?"],
    [["app", "list"], {}, 2, "no API token"],
    [["serve", "--retention", "90"], {}, 2, "HOOKWRIGHT_RETENTION"],
    [["tail", "--since", "1/2/27"], envOf(gone), 2, "--since must be a time"],
    [
      ["app", "list"],
      { ...envOf(gone), HOOKWRIGHT_URL: "", HOOKWRIGHT_PORT: `${gone.port}` },
      3,
      `${gone.port}: connection refused`,
    ],
    [["app", "list"], envOf(stranger), 1, "not as the API does"],
    [["logs", "missing.log"], {}, 1, "missing.log: no such file or directory"],
  ] as const;
  for (const [argv, env, code, text] of failures) {
    expect(await runCli([...argv], { env })).toMatchObject({ code, stdout: "", stderr: expect.stringContaining(text) });
  }
});

it("colours only a terminal, and never lets users' text steer it", async () => {
  const node = await startNode("sqlite");
  const description = "\x1b]0;title\x07\x9b2J\u202e\nfake line";
  await node.endpoint((await startReceiver()).url, { uid: "main", description });
  const show = async (terminal: boolean, more = {}, ...argv: string[]) =>
    (await runCli(["endpoint", "get", "acme", "main", ...argv], { env: { ...envOf(node), ...more }, terminal })).stdout;
  const plain = await show(false);
  expect(plain).toContain(String.raw`\u001b]0;title\u0007\u009b2J\u202e\nfake line`);
  expect(await show(true, { NO_COLOR: "1" })).toBe(plain);
  const coloured = await show(true);
  expect(coloured).not.toBe(plain);
  expect(coloured.replace(/\p{Cc}\[\d+m/gu, "")).toBe(plain);
  const json = await show(true, {}, "--json");
  expect([JSON.parse(json).description, /^[ -~]+\n$/.test(json)]).toEqual([description, true]);
});

it("draws progress on a terminal, and wipes it", async () => {
  const { host, output, printed } = startCli(["logs", "-"], { terminal: true });
  const bar = Object.assign(new Progress(host.stdout, "Copying", { total: 4000 }), { done: 1000 });
  await printed(/Copying █+░+ 25% {2}1,000 of 4,000/);
  await until(() => output.stderr.includes("Reading standard input  "));
  bar.end();
  await until(() => output.stdout.endsWith("\r\x1b[K"));
  host.stdin.end();
});
