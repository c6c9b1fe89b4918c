import { createSocket } from "node:dgram";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { SystemResolver } from "../../src/egress/resolver.ts";
import { steppedClock } from "./mocks.ts";

const RECORDS = {
  "both.test": { 1: "7f000001", 28: "1".padStart(32, "0") },
  "six.test": { 28: "1".padStart(32, "0") },
  "billing.corp.test": { 1: "7f000002" },
  "mute6.test": { 1: "7f000003" },
};

/** A name server on loopback that never answers for `slow…`, nor for IPv6 of `mute6.test`. */
async function setUp() {
  const asked: string[] = [];
  const server = createSocket("udp4", (query, peer) => {
    const end = query.indexOf(0, 12);
    const name = query
      .toString("latin1", 13, end)
      .replace(/[^\w-]/g, ".")
      .toLowerCase();
    const type = query.readUInt16BE(end + 1);
    asked.push(name);
    if (name.startsWith("slow") || (name === "mute6.test" && type === 28)) return;
    const data = RECORDS[name]?.[type];
    const hex = (value: number) => value.toString(16).padStart(4, "0");
    const header = `${query.toString("hex", 0, 2)}${name in RECORDS ? "8180" : "8183"}0001${hex(data ? 1 : 0)}00000000`;
    const answer = data ? `c00c${hex(type)}000100000000${hex(data.length / 2)}${data}` : "";
    server.send(Buffer.from(header + query.toString("hex", 12, end + 5) + answer, "hex"), peer.port, peer.address);
  });
  await once(server.bind(0, "127.0.0.1"), "listening");
  const folder = mkdtempSync(join(tmpdir(), "resolver-"));
  const [hostsFile, resolvConf] = [join(folder, "hosts"), join(folder, "resolv.conf")];
  writeFileSync(hostsFile, "\uFEFF127.0.0.7\tDb.test db # old.test\r\n::1 db\r\n");
  writeFileSync(resolvConf, "search other.test corp.test\n");
  const clock = steppedClock();
  const resolver = new SystemResolver(clock, {
    hostsFile,
    resolvConf,
    servers: [`127.0.0.1:${server.address().port}`],
  });
  onTestFinished(() => {
    server.close();
    rmSync(folder, { recursive: true });
  });
  return { resolver, asked, clock };
}

test("reads the hosts file first, then DNS with search domains", async () => {
  const { resolver, asked } = await setUp();
  expect(await resolver.resolve("db")).toEqual(["127.0.0.7", "::1"]);
  expect(await resolver.resolve("db.test.")).toEqual(["127.0.0.7"]);
  expect(asked).toEqual([]);
  expect(await resolver.resolve("both.test")).toEqual(["127.0.0.1", "::1"]);
  expect(await resolver.resolve("six.test")).toEqual(["::1"]);
  expect(await resolver.resolve("billing")).toEqual(["127.0.0.2"]);
  await expect(resolver.resolve("old.test")).rejects.toMatchObject({ code: "ENOTFOUND" });
});

test("shares a query, and keeps its answer briefly", async () => {
  const { resolver, asked, clock } = await setUp();
  await Promise.all([resolver.resolve("both.test"), resolver.resolve("both.test")]);
  await resolver.resolve("both.test");
  expect(asked).toHaveLength(2);
  clock.advance(5000);
  await resolver.resolve("both.test");
  expect(asked).toHaveLength(4);
});

test("does not wait for an IPv6 answer that never comes", async () => {
  const { resolver, clock } = await setUp();
  const addresses = resolver.resolve("mute6.test");
  await vi.waitFor(() => expect(clock.timers.size).toBe(1));
  clock.advance(50);
  expect(await addresses).toEqual(["127.0.0.3"]);
});

test("is not held up by names that never answer, and can cancel them", async () => {
  const { resolver } = await setUp();
  const slow = Array.from({ length: 20 }, (_, index) =>
    resolver.resolve(`slow${index}.test`).catch(({ code }) => code),
  );
  expect(await resolver.resolve("six.test")).toEqual(["::1"]);
  resolver.cancel();
  expect(new Set(await Promise.all(slow))).toEqual(new Set(["ECANCELLED"]));
});
