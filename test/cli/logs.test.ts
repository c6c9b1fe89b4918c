import { gzipSync } from "node:zlib";
import { expect, it, onTestFinished } from "vitest";
import { Matcher } from "../../src/cli/access-log/match.ts";
import { HOUR, SECOND } from "../../src/model/units.ts";
import { startNode } from "../support/harness.ts";
import { startNginx } from "../support/nginx.ts";
import { freePort } from "../support/programs.ts";
import { fileWith, savedForms } from "./files.ts";
import { envOf, runCli } from "./run.ts";

it("matches a real nginx's log to attempts: delivered, refused and never seen", async () => {
  const port = await freePort();
  const format = `log_format ids '$msec "$request" $status $request_time "$http_webhook_id"';`;
  const nginx = await startNginx(`${format}
    server {
      listen 127.0.0.1:${port}; client_max_body_size 1k; lingering_timeout 10ms;
      access_log combined.log; access_log ids.log ids;
      location / { return 204; }
      location /unlogged { access_log off; return 202; }
    }`);
  onTestFinished(nginx.remove);
  const node = await startNode("sqlite", { retrySchedule: "none" });
  const origin = `http://127.0.0.1:${port}`;
  await node.endpoint(`${origin}/hook?key=1`, { uid: "main", eventTypes: ["invoice.paid"] });
  await node.endpoint(`${origin}/unlogged`, { uid: "other", eventTypes: ["other"] });
  await fetch(`${origin}/page`);
  await node.send();
  const large = await node.send({ payload: { text: "x".repeat(2000) } });
  const unseen = await node.send({ eventType: "other" });
  await node.attempted(3);
  await fetch(`${origin}/hook`, { method: "POST" });
  await nginx.stop();

  for (const [log, argv, byId] of [
    ["combined.log", [], false],
    ["ids.log", ["--format", `@${fileWith(format)}`], true],
  ] as const) {
    const logs = (...more: string[]) =>
      runCli(["logs", fileWith(gzipSync(nginx.read(log))), "--app", "acme", ...argv, ...more], { env: envOf(node) });
    const report = (await logs("--json")).json();
    expect(report).toMatchObject({
      lines: 4,
      paths: [{ path: "/hook", statuses: { 204: 2, 413: 1 } }],
      match: { byId, strangers: 1 },
    });
    expect(
      report.match.fates.sort((a: { status: number }, b: { status: number }) => a.status - b.status),
    ).toMatchObject([
      { endpoint: "other", verdict: "unseen", messages: [unseen.id] },
      { endpoint: "main", verdict: "delivered", count: 1 },
      { endpoint: "main", verdict: "refused", logged: 413, messages: [large.id] },
    ]);
    expect((await logs()).stdout).toContain("refused with 413: the body is over client_max_body_size");
  }
});

it("pairs by status within the widest skew, then by any, among thousands of attempts without a line", () => {
  const matcher = new Matcher(new Set(["/hook"]), HOUR);
  const lines = [
    [-3601, 200],
    [-3600, 502],
    [10, 200, "other"],
    [3000, 200],
    [3603, 200],
  ];
  for (const [second, status, webhookId] of lines)
    matcher.addLine({ path: "/hook", time: second * SECOND, status, webhookId });
  for (let index = 0; index < 5000; index++) {
    const timestamp = new Date(index < 2 ? 0 : 2 * SECOND).toISOString();
    const attempt = { msgId: `m${index}`, url: "http://localhost/hook", timestamp, responseDurationMs: 0 };
    matcher.addAttempt({ ...attempt, responseStatusCode: 200 });
  }
  const paired = [...matcher.finish()].flatMap(([{ msgId }, logged]) => (logged ? `${msgId} ${logged}` : []));
  expect([paired, matcher.unclaimed]).toEqual([["m0 200", "m1 502"], 3]);
});

it("gives the same sums however the log was saved, and names a bad line", async () => {
  const line = (status: number) =>
    `127.0.0.1 - - [02/Jan/2027:10:00:00 +0100] "POST /hook HTTP/1.1" ${status} 0 "-" "é"\n`;
  for (const [form, content] of savedForms(line(200) + line(502))) {
    const { json } = await runCli(["logs", fileWith(content), "--json"]);
    expect(json(), form).toMatchObject({ statuses: { 200: 1, 502: 1 }, firstTime: Date.parse("2027-01-02T09:00Z") });
  }
  const damaged = await runCli(["logs", "-"], { stdin: `${line(200)}oops\n${line(200)}` });
  expect(damaged).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("200×2"),
    stderr: expect.stringContaining("Line 2"),
  });
  expect((await runCli(["logs", "-"], { stdin: "oops\n" })).stderr).toContain("--format");
});
