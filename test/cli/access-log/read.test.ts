import { Readable } from "node:stream";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { expect, it } from "vitest";
import { maxLineLength, readAccessLog } from "../../../src/cli/access-log/read.ts";
import { AccessLogSummary, looksLikeWebhook } from "../../../src/cli/access-log/summary.ts";
import { entriesOf, throwBadLine } from "./entries.ts";

const lineOf = (target = "/hook", method = "POST") =>
  `192.0.2.1 - - [05/Mar/2026:10:00:01 -0330] "${method} ${target} HTTP/1.1" 200 2 "-" "Stripe/1.0 ü"`;

it("reads a combined line", async () => {
  const time = Date.parse("2026-03-05T13:30:01Z");
  expect(await entriesOf(lineOf())).toEqual([{ time, method: "POST", path: "/hook", status: 200 }]);
  expect(await entriesOf("")).toEqual([]);
});

it("gives the same entries however the file is saved, compressed and cut into chunks", async () => {
  const lines = [lineOf("/a"), lineOf("/b"), lineOf("/c")];
  const expected = await entriesOf(lines.join("\n"));
  const saving = fc.record({
    start: fc.constantFrom("", "\uFEFF", "  "),
    separator: fc.constantFrom("\n", "\r\n", " \t\r\n"),
    end: fc.constantFrom("", "\n", "\r\n\r\n"),
    gzip: fc.boolean(),
    chunkSize: fc.integer({ min: 1, max: 200 }),
  });
  const property = fc.asyncProperty(saving, async ({ start, separator, end, gzip, chunkSize }) => {
    const text = start + lines.join(separator) + end;
    expect(await entriesOf(gzip ? gzipSync(text) : text, {}, chunkSize)).toEqual(expected);
  });
  await fc.assert(property, { seed: 1 });
});

it.each([
  `"$request" $status $msec $request_time`,
  `'"$request" $status $msec $request_time'`,
  `short '"$request" '\r\n  '$status $msec $request_time';\r\n`,
  `\uFEFF# Ours\nlog_format short escape=json "\\"$request\\" $status " '$msec $request_time'; # done`,
  `"\\"$request\\" $status $msec $request_time"`,
])("takes the format %j", async (format) => {
  expect(await entriesOf(`"POST /a HTTP/2.0" 499 1767225600.123 1.005`, { format })).toMatchObject([
    { path: "/a", status: 499, time: 1767225600123, durationMs: 1005 },
  ]);
});

it.each([
  ["$request $status", "needs $msec or $time_iso8601 or $time_local"],
  ["$msec $status", "needs $request or $request_uri or $uri"],
  ["$msec $uri", "needs $status"],
  ["log_format a '$msec $uri $status", "never closed"],
  ["log_format a '$msec'; log_format b '$uri';", "not several"],
  ["$msec $uri\n$status", "line break"],
])("refuses the format %j", async (format, cause) => {
  await expect(entriesOf("", { format })).rejects.toThrow(cause);
});

it.each([
  "/ingest/api/v1/source/src_1/in/SECRET/",
  "//hooks/ingest/api/v1/source/src_1//IN//SECRET",
  "/ingest/api/v1/source/src_1%2F%69n%2fSECRET%zz",
  "https://user:SECRET@example.test/hook#SECRET",
  "/hook?token=SECRET",
])("shows no secret of %s", async (target) => {
  expect((await entriesOf(lineOf(target)))[0]?.path).toMatch(/^\/(?!.*SECRET)/);
});

it("names a bad line by its number, and never quotes it", async () => {
  const log = [lineOf(), "", "SECRET", lineOf().replace("Mar", "Foo"), "x".repeat(maxLineLength * 3), lineOf()].join(
    "\n",
  );
  await expect(entriesOf(log)).rejects.toThrow(/^Line 3 does not fit the log format\.$/);
  const bad: string[] = [];
  expect(await entriesOf(log, { onBadLine: ({ message }) => bad.push(message.slice(0, 6)) })).toHaveLength(2);
  expect(bad).toEqual(["Line 3", "Line 4", "Line 5"]);
});

it("names the cause for CR line ends, UTF-16 and damaged gzip", async () => {
  await expect(entriesOf(`${lineOf()} "-"\r`.repeat(2))).rejects.toThrow("must end in LF or CRLF");
  await expect(entriesOf(Buffer.from(`\uFEFF${lineOf()}`, "utf16le"))).rejects.toThrow("not UTF-8");
  await expect(entriesOf(gzipSync(lineOf()).subarray(0, -12))).rejects.toThrow("damaged or cut short");
});

it("refuses an endless line, and closes its source", async () => {
  const endless = new Readable({ read: () => endless.push(Buffer.alloc(65_536, "x")) });
  await expect(readAccessLog(endless, { format: "combined", onBadLine: throwBadLine }).next()).rejects.toThrow(
    "Line 1 is longer than",
  );
  expect(endless.destroyed).toBe(true);
});

it("gets through the longest hostile lines", async () => {
  const formats = ["combined", "$a $b - $upstream_addr $upstream_status $request $c$d$uri$e $status $msec"];
  const log = [" ", " - ", "a, ", '\\"', " : ", "a"].map((unit) => `a - ${unit.repeat(80_000)}!`).join("\n");
  for (const format of formats) {
    let bad = 0;
    await entriesOf(log, { format, onBadLine: () => bad++ });
    expect(bad).toBe(6);
  }
});

it("tells webhooks from page views", async () => {
  const entries = await entriesOf([lineOf(), lineOf("/", "GET"), lineOf("/source/a/in/b", "GET")].join("\n"));
  expect(entries.map(looksLikeWebhook)).toEqual([true, false, true]);
});

it("counts each entry once by path and once by time, within the limits", () => {
  const entry = fc.record({
    time: fc.integer({ min: 0, max: 2e9 }),
    method: fc.constant("POST"),
    path: fc.constantFrom("/a", "/b", "/c", "__proto__", undefined),
    status: fc.constantFrom(200, 413, 502),
    durationMs: fc.nat(9000),
    webhookId: fc.constant(undefined),
  });
  const property = fc.property(fc.array(entry, { minLength: 1, maxLength: 60, size: "max" }), (entries) => {
    const summary = new AccessLogSummary({ maxPaths: 3, maxBuckets: 5 });
    for (const each of entries) summary.add(each);
    const { paths, otherPaths, buckets, bucketMs, ...total } = summary.report();
    const countsOf = (part: typeof entries) => ({
      requests: part.length,
      statuses: Object.fromEntries(part.map(({ status }) => [status, part.filter((e) => e.status === status).length])),
      slowestMs: Math.max(...part.map((e) => e.durationMs)),
    });
    const times = entries.map((e) => e.time);
    expect(total).toEqual({ ...countsOf(entries), firstTime: Math.min(...times), lastTime: Math.max(...times) });
    for (const { path, ...counts } of paths) expect(counts).toEqual(countsOf(entries.filter((e) => e.path === path)));
    for (const { start, ...counts } of buckets) {
      expect(counts).toEqual(countsOf(entries.filter((e) => e.time >= start && e.time < start + bucketMs)));
    }
    expect(paths.reduce((sum, path) => sum + path.requests, otherPaths.requests)).toBe(entries.length);
    expect(paths.length).toBeLessThanOrEqual(3);
    expect(buckets.length).toBeLessThanOrEqual(5);
  });
  fc.assert(property, { seed: 1 });
});
