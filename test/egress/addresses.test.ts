import fc from "fast-check";
import ipaddr from "ipaddr.js";
import { expect, test } from "vitest";
import { classifyAddress, isInNetworks, parseNetwork } from "../../src/egress/addresses.ts";
import { networkProblem } from "../../src/egress/networks.ts";

test.each(
  Object.entries({
    loopback: "127.0.0.1 127.255.255.255 ::1 ::ffff:127.0.0.1 ::FFFF:7F00:1 64:ff9b::7f00:1",
    private: "10.0.0.0 172.16.0.0 172.31.255.255 192.168.1.1 fc00::1 fdff::1 fec0::1 2600::5efe:10.0.0.1",
    "link-local": "169.254.0.1 169.254.170.2 fe80::1 febf::1",
    metadata: "169.254.169.254 ::ffff:a9fe:a9fe 64:ff9b::a9fe:a9fe 168.63.129.16 100.100.100.200 fd00:ec2::254",
    shared: "100.64.0.0 100.127.255.255",
    multicast: "224.0.0.1 239.255.255.255 ff02::1",
    reserved: `0.0.0.0 0.1.2.3 192.0.0.192 192.0.2.1 192.88.99.1 198.19.255.255 198.51.100.1 203.0.113.1 240.0.0.1
      255.255.255.255 :: ::7f00:1 ::8.8.8.8 ::ffff:0:7f00:1 64:ff9b:1::1 100::1 100:0:0:1::1 2001::1 2001:2::1
      2001:db8::1 2002:7f00:1:: 3fff::1 5f00::1 fe80::1%eth0 127.1 010.0.0.1 example.com`,
    public: `1.1.1.1 9.255.255.255 11.0.0.0 100.63.255.255 100.128.0.0 172.15.255.255 172.32.0.0 198.20.0.0
      223.255.255.255 2606:4700::1111 2001:200::1 ::ffff:8.8.8.8 64:ff9b::808:808`,
  }),
)("classifies %s addresses", (kind, addresses) => {
  for (const address of addresses.split(/\s+/)) expect(classifyAddress(address), address).toBe(kind);
});

test("calls nothing public that ipaddr.js knows as special", () => {
  const ranges = [ipaddr.IPv4, ipaddr.IPv6].flatMap(({ prototype }) => Object.values(prototype.SpecialRanges).flat(2));
  const bases = ranges.filter((entry) => typeof entry !== "number").map(String);
  expect(bases.length).toBeGreaterThan(30);
  expect(bases.filter((base) => classifyAddress(base) === "public")).toEqual([]);
});

test("judges an embedded IPv4 address as the address itself", () => {
  const agrees = (address: string) =>
    ["::ffff:", "64:ff9b::"].every((prefix) => classifyAddress(prefix + address) === classifyAddress(address));
  fc.assert(fc.property(fc.ipV4(), agrees), { seed: 1, numRuns: 500 });
});

test("matches networks by family, with mapped addresses as IPv4", () => {
  const networks = [" 10.1.2.3/8 ", "fd00::/8", "::ffff:192.168.0.0/112", "172.16.0.1"].map(parseNetwork);
  const inside = ["10.9.9.9", "::ffff:10.0.0.1", "fd12::1", "192.168.3.4", "172.16.0.1"];
  expect([...inside, "172.16.0.2", "::10.0.0.1", "junk"].filter((text) => isInNetworks(text, networks))).toEqual(
    inside,
  );
  expect(isInNetworks("::ffff:10.0.0.1", [parseNetwork("::/0")])).toBe(false);
});

test.each(["", "10.0.0/8", "10.0.0.0/33", "10.0.0.0/", "::/129", "010.0.0.0/8", "a.test/8", "10.0.0.0/8/8"])(
  "refuses the network %j",
  (text) => expect(networkProblem(text)).toContain(JSON.stringify(text)),
);
