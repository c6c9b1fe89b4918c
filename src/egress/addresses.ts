import { isIP } from "node:net";
import ipaddr from "ipaddr.js";
import { networkProblem } from "./networks.ts";

type Address = ipaddr.IPv4 | ipaddr.IPv6;
export type Network = [base: Address, bits: number];

export type AddressKind =
  "public" | "loopback" | "private" | "link-local" | "metadata" | "shared" | "multicast" | "reserved";

/** From IANA's IPv4 and IPv6 special-purpose registries, plus the clouds' metadata services. First match wins. */
const SPECIAL: Array<[AddressKind, string[]]> = [
  ["metadata", ["169.254.169.254", "168.63.129.16", "100.100.100.200", "fd00:ec2::254"]],
  ["loopback", ["127.0.0.0/8", "::1"]],
  ["private", ["10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "fc00::/7", "fec0::/10"]],
  ["link-local", ["169.254.0.0/16", "fe80::/10"]],
  ["shared", ["100.64.0.0/10"]],
  ["multicast", ["224.0.0.0/4", "ff00::/8"]],
  // "This network", future use and broadcast.
  ["reserved", ["0.0.0.0/8", "240.0.0.0/4"]],
  // Protocol assignments (Teredo among them), 6to4 and its relays, AMT.
  ["reserved", ["192.0.0.0/24", "2001::/23", "2002::/16", "192.88.99.0/24", "192.52.193.0/24"]],
  // Documentation and benchmarking.
  ["reserved", ["192.0.2.0/24", "198.51.100.0/24", "203.0.113.0/24", "2001:db8::/32", "3fff::/20", "198.18.0.0/15"]],
  // AS112 name servers.
  ["reserved", ["192.31.196.0/24", "192.175.48.0/24", "2620:4f:8000::/48"]],
];

const special = SPECIAL.map(([kind, networks]) => ({ kind, networks: networks.map(parseNetwork) }));
const GLOBAL_UNICAST = parseNetwork("2000::/3");
const NAT64 = parseNetwork("64:ff9b::/96");

export function parseNetwork(cidr: string): Network {
  const problem = networkProblem(cidr);
  if (problem !== undefined) throw new Error(problem);
  const [text = "", bits] = cidr.trim().split("/");
  const base = parseStrictly(text);
  const length = Number(bits ?? base.toByteArray().length * 8);
  const mapped = base instanceof ipaddr.IPv6 && base.isIPv4MappedAddress() && length >= 96;
  return mapped ? [base.toIPv4Address(), length - 96] : [base, length];
}

/** Anything that is not a plainly written IP address is `reserved`. */
export function classifyAddress(text: string): AddressKind {
  const address = parseAddress(text);
  return address === undefined ? "reserved" : classify(address);
}

export function isInNetworks(text: string, networks: readonly Network[]): boolean {
  const address = parseAddress(text);
  return address !== undefined && networks.some((network) => contains(network, address));
}

function classify(address: Address): AddressKind {
  const listed = special.find(({ networks }) => networks.some((network) => contains(network, address)));
  if (listed !== undefined) return listed.kind;
  if (address instanceof ipaddr.IPv4) return "public";
  const embedded = new ipaddr.IPv4(address.toByteArray().slice(12));
  // On an IPv6-only network every IPv4 receiver is reached through NAT64, so the IPv4 address decides.
  if (contains(NAT64, address)) return classify(embedded);
  if (!contains(GLOBAL_UNICAST, address)) return "reserved";
  const isatap = address.parts[5] === 0x5efe && ((address.parts[4] ?? 0) & ~0x0300) === 0;
  return isatap ? classify(embedded) : "public";
}

function parseAddress(text: string): Address | undefined {
  if (isIP(text) === 0 || text.includes("%")) return undefined;
  const address = parseStrictly(text);
  return address instanceof ipaddr.IPv6 && address.isIPv4MappedAddress() ? address.toIPv4Address() : address;
}

/** ipaddr.js reads `::1.2.3.4` as a mapped address, which a socket does not. `URL` rewrites it in hex first. */
function parseStrictly(text: string): Address {
  return ipaddr.parse(text.includes(":") ? new URL(`http://[${text}]`).hostname.slice(1, -1) : text);
}

function contains([base, bits]: Network, address: Address): boolean {
  return base.kind() === address.kind() && address.match(base, bits);
}
