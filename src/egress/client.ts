import { setImmediate as nextTurn } from "node:timers/promises";
import { Dialer, type DialerOptions } from "./dialer.ts";
import { type Answer, Exchange, type Shared, type Target } from "./exchange.ts";
import { EgressError } from "./failures.ts";
import type { Guard, Trust } from "./guard.ts";
import { Pool } from "./pool.ts";
import { Roster } from "./roster.ts";
import { Trickle } from "./trickle.ts";
import { destinationOf } from "./url.ts";

export type { Answer, Target };

const SHUTTING_DOWN = "The sender shut down before an answer came";

/** Sends every outgoing request: through the guard, within one deadline, and never following a redirect. */
export class HttpClient {
  private readonly guard: Guard;
  private readonly shared: Shared;
  private closed = false;

  constructor(options: DialerOptions) {
    const { guard, clock } = options;
    this.guard = guard;
    this.shared = {
      clock,
      dialer: new Dialer(options),
      pool: new Pool(clock),
      running: new Roster(),
      timeOuts: new Trickle(clock),
    };
  }

  /** Prepares a URL for many requests. It holds no resources, and a bad URL fails each request instead of throwing. */
  target(url: string, trust: Trust): Target {
    const parsed = URL.canParse(url) ? new URL(url) : undefined;
    if (parsed === undefined || (parsed.protocol !== "https:" && parsed.protocol !== "http:")) {
      const problem = "The URL is not a valid HTTP or HTTPS URL";
      return { secure: false, hostname: "", port: 0, trust, key: "", origin: "", path: "", problem };
    }
    const { secure, hostname, port } = destinationOf(parsed);
    const { origin, pathname, search } = parsed;
    const key = `${trust} ${origin}`;
    return { secure, hostname, port, trust, key, origin, path: pathname + search, problem: undefined };
  }

  /** `headers` alternates names and values. `done` is called exactly once, and never before this returns. */
  post(target: Target, headers: string[], body: Uint8Array, timeoutMs: number, done: (answer: Answer) => void): void {
    const request = { method: "POST", path: target.path, headers, body, blocking: false };
    const exchange = new Exchange(this.shared, target, request, timeoutMs, done);
    if (this.closed) exchange.abort(new EgressError("connection", SHUTTING_DOWN));
    else if (target.problem !== undefined) exchange.abort(new EgressError("guard", target.problem));
    else exchange.start();
  }

  /** Fails the requests still in flight, so wait for those first. */
  async close(): Promise<void> {
    this.closed = true;
    for (const exchange of this.shared.running.list()) exchange.abort(new EgressError("connection", SHUTTING_DOWN));
    this.guard.cancelLookups();
    await nextTurn();
    this.shared.pool.clear();
  }
}
