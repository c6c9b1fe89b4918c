import { Resolver } from "node:dns/promises";
import { readFileSync } from "node:fs";
import { isIP } from "node:net";
import { LRUCache } from "lru-cache";
import type { Clock, Timer } from "../model/clock.ts";

const CACHE_MS = 5_000;
const CACHED_NAMES = 10_000;
/** Some name servers never answer for IPv6, so that answer is awaited only briefly once IPv4 is known (RFC 8305). */
const IPV6_GRACE_MS = 50;
const HOSTS_FILE = process.platform === "win32" ? `${process.env.SystemRoot}/System32/drivers/etc/hosts` : "/etc/hosts";

export interface ResolverSources {
  hostsFile?: string;
  resolvConf?: string;
  servers?: string[];
}

interface LocalNames {
  hosts: Map<string, string[]>;
  searchDomains: string[];
  readAt: number;
}

/**
 * Resolves through the hosts file, then DNS with the system's search domains. `dns.lookup` is avoided: it runs on
 * two shared threads and cannot be cancelled, so two names that never answer would stall every tenant.
 */
export class SystemResolver {
  private readonly answers = new LRUCache<string, { addresses: string[]; at: number }>({ max: CACHED_NAMES });
  private readonly running = new Map<string, { addresses: Promise<string[]>; channel: Resolver }>();
  private local: LocalNames | undefined;

  constructor(
    private readonly clock: Clock,
    private readonly sources: ResolverSources = {},
  ) {}

  async resolve(hostname: string): Promise<string[]> {
    const { hosts, searchDomains } = this.localNames();
    const listed = hosts.get(hostname.replace(/\.$/, ""));
    if (listed !== undefined) return listed;
    const cached = this.answers.get(hostname);
    if (cached !== undefined && this.clock.elapsed() - cached.at < CACHE_MS) return cached.addresses;
    const running = this.running.get(hostname);
    if (running !== undefined) return running.addresses;

    // A channel per name: one name's time-outs must not mark the name server as failed for the others.
    const channel = new Resolver({ timeout: 2_000, tries: 2 });
    if (this.sources.servers !== undefined) channel.setServers(this.sources.servers);
    const addresses = this.search(channel, candidates(hostname, searchDomains));
    this.running.set(hostname, { addresses, channel });
    try {
      this.answers.set(hostname, { addresses: await addresses, at: this.clock.elapsed() });
      return await addresses;
    } finally {
      this.running.delete(hostname);
      channel.cancel();
    }
  }

  cancel(): void {
    for (const { channel } of this.running.values()) channel.cancel();
  }

  private async search(channel: Resolver, names: string[]): Promise<string[]> {
    let failure: unknown;
    for (const name of names) {
      try {
        return await this.query(channel, name);
      } catch (error) {
        failure ??= error;
        const { code } = error as NodeJS.ErrnoException;
        if (code === "ETIMEOUT" || code === "ECANCELLED") throw error;
      }
    }
    throw failure;
  }

  private async query(channel: Resolver, name: string): Promise<string[]> {
    const ipv6 = channel.resolve6(name).catch((): string[] => []);
    let grace: Timer | undefined;
    try {
      const ipv4 = await channel.resolve4(name);
      const tooLate = new Promise<string[]>((resolve) => {
        grace = this.clock.after(IPV6_GRACE_MS, () => resolve([]));
      });
      return [...ipv4, ...(await Promise.race([ipv6, tooLate]))];
    } catch (error) {
      if ((await ipv6).length === 0) throw error;
      return ipv6;
    } finally {
      grace?.cancel();
    }
  }

  private localNames(): LocalNames {
    const now = this.clock.elapsed();
    if (this.local !== undefined && now - this.local.readAt < CACHE_MS) return this.local;
    const hosts = new Map<string, string[]>();
    for (const [address = "", ...names] of readRows(this.sources.hostsFile ?? HOSTS_FILE)) {
      if (isIP(address) === 0) continue;
      for (const name of names) hosts.set(name, [...(hosts.get(name) ?? []), address]);
    }
    const settings = readRows(this.sources.resolvConf ?? "/etc/resolv.conf");
    const [, ...domains] = settings.findLast(([key]) => key === "search" || key === "domain") ?? [];
    this.local = { hosts, searchDomains: domains.filter((domain) => domain !== "."), readAt: now };
    return this.local;
  }
}

function candidates(hostname: string, searchDomains: string[]): string[] {
  if (hostname.endsWith(".")) return [hostname];
  const searched = searchDomains.map((domain) => `${hostname}.${domain}`);
  return hostname.includes(".") ? [hostname, ...searched] : [...searched, hostname];
}

/** The words of each line, without comments. As for the system's own resolver, an unreadable file is an empty one. */
function readRows(path: string): string[][] {
  try {
    const lines = readFileSync(path, "utf8").toLowerCase().split("\n");
    return lines.map((line) => line.replace(/#.*/s, "").trim().split(/\s+/));
  } catch {
    return [];
  }
}
