import { X509Certificate } from "node:crypto";
import { once } from "node:events";
import { type IncomingMessage, request } from "node:http";
import { connect, isIP, isIPv6, type Socket } from "node:net";
import tls from "node:tls";
import { LRUCache } from "lru-cache";
import type { Clock } from "../model/clock.ts";
import { codeOf, EgressError, explain } from "./failures.ts";
import type { Guard, Trust } from "./guard.ts";
import { proxyProblem } from "./networks.ts";
import { credentialsOf, type Destination, destinationOf } from "./url.ts";

/** For DNS, TCP, the proxy and TLS together. */
export const CONNECT_TIMEOUT_MS = 10_000;
/** How long one address may stay silent while the name has others. */
export const NEXT_ADDRESS_MS = 3_000;
const ADDRESSES_PER_FAMILY = 3;

export interface DialerOptions {
  guard: Guard;
  clock: Clock;
  proxy?: string;
  /** PEM certificates, trusted beside Node's own roots. */
  extraCa?: string;
}

export interface Route extends Destination {
  trust: Trust;
  /** Connections and TLS sessions are shared exactly between routes with the same key. */
  key: string;
}

/** One try to get a socket. Whatever step it is in, ending it destroys that step's socket. */
export class Dial {
  private sockets: Socket[] = [];
  private ended: Error | undefined;

  hold<S extends Socket>(socket: S): S {
    // Each step awaits its own errors; this keeps a late one from ending the process.
    this.sockets.push(socket.on("error", () => {}));
    if (this.ended !== undefined) socket.destroy(this.ended);
    return socket;
  }

  /** Fails the current step only. */
  interrupt(reason: Error): void {
    for (const socket of this.sockets.splice(0).reverse()) socket.destroy(reason);
  }

  end(reason: Error): void {
    this.ended = reason;
    this.interrupt(reason);
  }

  throwIfEnded(): void {
    if (this.ended !== undefined) throw this.ended;
  }
}

/** Opens sockets, and only ever to an IP address that the guard has just returned: nothing resolves a name twice. */
export class Dialer {
  private readonly proxy: URL | undefined;
  private readonly sessions = new LRUCache<string, Buffer>({ max: 1_000 });
  private secureContext: tls.SecureContext | undefined;

  constructor(private readonly options: DialerOptions) {
    if (options.proxy !== undefined) {
      const problem = proxyProblem(options.proxy);
      if (problem !== undefined) throw new Error(`The egress proxy ${problem}`);
      this.proxy = new URL(options.proxy);
    }
    if (options.extraCa !== undefined) {
      this.secureContext = tls.createSecureContext({ ca: [...tls.rootCertificates, ...certificates(options.extraCa)] });
    }
  }

  /** Rejects with an `EgressError`. */
  async open(route: Route, dial: Dial): Promise<Socket> {
    const socket = await this.reachAny(await this.options.guard.addresses(route, route.trust), route.port, dial);
    if (!route.secure) return socket;
    try {
      const secured = dial.hold(this.startTls(socket, route.hostname, this.sessions.get(route.key)));
      secured.on("session", (session) => this.sessions.set(route.key, session));
      await once(secured, "secureConnect");
      return secured;
    } catch (error) {
      this.sessions.delete(route.key);
      throw explain(error, codeOf(error) === "ECONNRESET" ? "connection" : "tls");
    }
  }

  private async reachAny(addresses: string[], port: number, dial: Dial): Promise<Socket> {
    const order = alternateFamilies(addresses);
    let failure: EgressError | undefined;
    for (const [index, address] of order.entries()) {
      dial.throwIfEnded();
      const giveUp = (): void => dial.interrupt(new EgressError("timeout", "The host did not accept a connection"));
      const timer = index < order.length - 1 ? this.options.clock.after(NEXT_ADDRESS_MS, giveUp) : undefined;
      try {
        return await (this.proxy ? this.tunnel(this.proxy, address, port, dial) : reach(address, port, dial));
      } catch (error) {
        failure ??= explain(error, "connection");
        dial.interrupt(failure);
      } finally {
        timer?.cancel();
      }
    }
    throw failure;
  }

  private async tunnel(proxy: URL, address: string, port: number, dial: Dial): Promise<Socket> {
    const via = destinationOf(proxy);
    const authority = `${isIPv6(address) ? `[${address}]` : address}:${port}`;
    const headers: Record<string, string> = { host: authority, connection: "keep-alive" };
    const credentials = credentialsOf(proxy);
    if (credentials !== undefined)
      headers["proxy-authorization"] = `Basic ${Buffer.from(credentials).toString("base64")}`;
    try {
      let socket = await reach(via.hostname, via.port, dial);
      if (via.secure) {
        socket = dial.hold(this.startTls(socket, via.hostname, undefined));
        await once(socket, "secureConnect");
      }
      const asking = request({ method: "CONNECT", path: authority, headers, createConnection: () => socket }).end();
      const [{ statusCode = 0 }] = (await once(asking, "connect")) as [IncomingMessage];
      if (statusCode >= 200 && statusCode < 300) return socket;
      throw new EgressError("connection", `The egress proxy refused the connection with status ${statusCode}`);
    } catch (error) {
      if (error instanceof EgressError) throw error;
      throw new EgressError("connection", `The connection to the egress proxy failed (${codeOf(error) ?? "no code"})`);
    }
  }

  private startTls(socket: Socket, hostname: string, session: Buffer | undefined): tls.TLSSocket {
    this.secureContext ??= tls.createSecureContext();
    return tls.connect({
      socket,
      session,
      host: hostname,
      servername: isIP(hostname) === 0 ? hostname.replace(/\.$/, "") : undefined,
      secureContext: this.secureContext,
      ALPNProtocols: ["http/1.1"],
      rejectUnauthorized: true,
    });
  }
}

async function reach(host: string, port: number, dial: Dial): Promise<Socket> {
  const socket = dial.hold(connect({ host, port, noDelay: true }));
  await once(socket, "connect");
  return socket;
}

/** IPv4 first, since a broken IPv6 route is the commoner fault; then by turns, so that both get their chance. */
function alternateFamilies(addresses: string[]): string[] {
  const families = [addresses.filter((address) => !isIPv6(address)), addresses.filter((address) => isIPv6(address))];
  return Array.from({ length: ADDRESSES_PER_FAMILY }, (_, turn) => families.flatMap((list) => list[turn] ?? [])).flat();
}

/** OpenSSL would skip text that is no certificate without a word. */
function certificates(pem: string): string[] {
  const blocks = pem.match(/-----BEGIN CERTIFICATE-----[^-]*-----END CERTIFICATE-----/g) ?? [pem];
  try {
    return blocks.map((block) => new X509Certificate(block).toString());
  } catch (cause) {
    throw new Error("The extra CA certificates must be valid certificates in PEM form", { cause });
  }
}
