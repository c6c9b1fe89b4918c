import { isIP } from "node:net";
import { type Clock, systemClock } from "../model/clock.ts";
import { invalid } from "../model/errors.ts";
import { classifyAddress, isInNetworks, type Network, parseNetwork } from "./addresses.ts";
import { EgressError, explain } from "./failures.ts";
import { belongsToAnotherProtocol } from "./ports.ts";
import { SystemResolver } from "./resolver.ts";
import { credentialsOf, type Destination, destinationOf, parseEndpointUrl, savedForm, URL_LOC } from "./url.ts";

/** Who chose a URL. */
export type Trust = "operator" | "customer";
export type Resolver = (hostname: string) => Promise<string[]>;

export interface GuardOptions {
  allowNetworks: string[];
  allowCustomerNetworks: string[];
  allowPublicHttp: boolean;
  resolve?: Resolver;
  clock?: Clock;
}

/** How long saving a URL waits for DNS. */
export const VET_LOOKUP_MS = 2_000;

const CURE: Record<Trust, string> = { operator: " outside HOOKWRIGHT_ALLOW_NETWORKS", customer: "" };
const LOOPBACK_NAME = /(?:^|\.)localhost\.?$|^(?:localhost\.localdomain|localhost[46]|ip6-localhost|ip6-loopback)\.?$/;
const METADATA_NAME = /^metadata\.(?:google\.internal|goog)\.?$/;

/** Decides where requests may go: once when a URL is saved, and again for every connection. */
export class Guard {
  private readonly allowed: Record<Trust, Network[]>;
  private readonly allowPublicHttp: boolean;
  private readonly clock: Clock;
  private readonly system: SystemResolver;
  private readonly resolve: Resolver;

  constructor(options: GuardOptions) {
    const customer = options.allowCustomerNetworks.map(parseNetwork);
    this.allowed = { customer, operator: [...options.allowNetworks.map(parseNetwork), ...customer] };
    this.allowPublicHttp = options.allowPublicHttp;
    this.clock = options.clock ?? systemClock;
    this.system = new SystemResolver(this.clock);
    this.resolve = options.resolve ?? ((hostname) => this.system.resolve(hostname));
  }

  /** Checks a URL that is about to be saved, and splits off its credentials. */
  async vet(text: string, trust: Trust): Promise<{ url: string; credentials?: string }> {
    const trimmed = text.trim();
    const parsed = parseEndpointUrl(trimmed);
    const refusal = await this.refusalNow(destinationOf(parsed), trust);
    if (refusal !== undefined) throw invalid(URL_LOC, refusal);
    const url = savedForm(trimmed, parsed);
    const credentials = credentialsOf(parsed);
    return credentials === undefined ? { url } : { url, credentials };
  }

  /** The only addresses that a connection to `destination` may use. Never empty: it throws an `EgressError`. */
  async addresses(destination: Destination, trust: Trust): Promise<string[]> {
    const { hostname } = destination;
    const networks = this.allowed[trust];
    const fixed = fixedAddresses(hostname);
    const publicRefusal = this.publicRefusal(destination, trust);
    if (fixed === undefined && publicRefusal !== undefined && networks.length === 0) {
      throw new EgressError("guard", publicRefusal);
    }
    const addresses = fixed ?? (await this.lookUp(hostname));
    const allowed = addresses.filter((address) => isInNetworks(address, networks));
    if (allowed.length > 0) return allowed;

    const kind = addresses.map(classifyAddress).find((found) => found !== "public");
    if (kind === undefined && publicRefusal === undefined) return addresses;
    if (kind === undefined) throw new EgressError("guard", `${publicRefusal}`);
    const what = fixed === undefined ? `${hostname} resolves to a non-public` : `The host is a ${kind}`;
    throw new EgressError("guard", `${what} address, which is not allowed${CURE[trust]}`);
  }

  /** Ends the DNS queries under way, which would keep the process alive. */
  cancelLookups(): void {
    this.system.cancel();
  }

  private publicRefusal({ secure, port }: Destination, trust: Trust): string | undefined {
    if (!secure && !this.allowPublicHttp) return `Use https://: plain HTTP is not allowed${CURE[trust]}`;
    if (belongsToAnotherProtocol(port))
      return `Port ${port} belongs to another protocol and is not allowed${CURE[trust]}`;
    return undefined;
  }

  /** A name without an answer is judged as a public one: its DNS record may be on its way. */
  private refusalNow(destination: Destination, trust: Trust): Promise<string | undefined> {
    return new Promise((resolve) => {
      const refusal = this.publicRefusal(destination, trust);
      const unresolved = refusal && `${refusal} (the host name did not resolve)`;
      const timer = this.clock.after(VET_LOOKUP_MS, () => resolve(unresolved));
      this.addresses(destination, trust)
        .then(
          () => resolve(undefined),
          (error: EgressError) => resolve(error.failure === "dns" ? unresolved : error.message),
        )
        .finally(() => timer.cancel());
    });
  }

  private async lookUp(hostname: string): Promise<string[]> {
    try {
      const addresses = await this.resolve(hostname);
      if (addresses.length === 0) throw new EgressError("dns", "The host name has no address");
      return addresses;
    } catch (error) {
      throw explain(error, "dns");
    }
  }
}

function fixedAddresses(hostname: string): string[] | undefined {
  if (isIP(hostname) !== 0) return [hostname];
  if (LOOPBACK_NAME.test(hostname)) return ["127.0.0.1", "::1"];
  return METADATA_NAME.test(hostname) ? ["169.254.169.254"] : undefined;
}
