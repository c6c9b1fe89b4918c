import type { Dispatcher } from "undici";
import type { Clock, Timer } from "../model/clock.ts";
import type { FailureCause } from "../model/failure.ts";
import { CONNECT_TIMEOUT_MS, Dial, type Dialer, type Route } from "./dialer.ts";
import { codeOf, EgressError, explain } from "./failures.ts";
import type { Connection, Pool } from "./pool.ts";
import type { Roster } from "./roster.ts";
import type { Trickle } from "./trickle.ts";

export const MAX_ANSWER_BYTES = 20_000;

export interface Answer {
  /** 0 without an HTTP answer. */
  status: number;
  /** Undefined exactly on success. */
  cause: FailureCause | undefined;
  /** The start of the answer's body, or readable error text. A redirect shows its `Location`. */
  body: Buffer;
  retryAfter: string | undefined;
  /** The `webhook-challenge-response` header. */
  challengeResponse: string | undefined;
}

export interface Target extends Route {
  origin: string;
  path: string;
  /** Set when nothing can be sent to this URL. */
  problem: string | undefined;
}

export interface Shared {
  clock: Clock;
  dialer: Dialer;
  pool: Pool;
  running: Roster<Exchange>;
  timeOuts: Trickle;
}

const NO_BYTES = Buffer.alloc(0);
const CLOSED_BY_PEER = new Set<string | undefined>(["UND_ERR_SOCKET", "ECONNRESET", "EPIPE"]);

/** One request and its answer. It takes undici's raw callbacks, which leave the answer's headers unparsed. */
export class Exchange implements Dispatcher.DispatchHandler {
  place = 0;
  private readonly deadline: Timer;
  private connection: Connection | undefined;
  private dial: Dial | undefined;
  private connectTimer: Timer | undefined;
  private mayRedial = false;
  private settled = false;
  private complete = false;
  private failure: EgressError | undefined;
  private status = 0;
  private headers: Buffer[] | undefined;
  private chunks: Buffer[] | undefined;
  private length = 0;

  constructor(
    private readonly shared: Shared,
    private readonly target: Target,
    private readonly request: Dispatcher.DispatchOptions,
    timeoutMs: number,
    private readonly done: (answer: Answer) => void,
  ) {
    this.deadline = shared.clock.after(timeoutMs, () => this.timeOut(timeoutMs));
    shared.running.add(this);
  }

  start(): void {
    this.connection = this.shared.pool.take(this.target.key);
    this.mayRedial = this.connection !== undefined;
    if (this.connection === undefined) this.connect();
    else this.connection.send(this.request, this);
  }

  /** Once a status has come it decides the outcome, whatever then happens to the body. */
  abort(failure: EgressError | undefined): void {
    if (this.settled) return;
    this.failure = failure;
    this.connectTimer?.cancel();
    if (failure !== undefined) this.dial?.end(failure);
    this.connection?.socket.destroy();
    this.settle();
  }

  onConnect(): void {}

  onResponseStarted(): void {
    this.mayRedial = false;
  }

  onHeaders(status: number, headers: Buffer[]): boolean {
    if (status >= 200 && !this.settled) {
      this.status = status;
      this.headers = headers;
    }
    return true;
  }

  onData(chunk: Buffer): boolean {
    this.chunks ??= [];
    this.chunks.push(chunk);
    this.length += chunk.length;
    if (this.length > MAX_ANSWER_BYTES) this.abort(undefined);
    return true;
  }

  onComplete(): void {
    if (this.settled) return;
    this.complete = true;
    this.settle();
  }

  onError(error: Error): void {
    if (this.settled) return;
    // A peer may close a kept-alive socket just as it is reused, which says nothing about its health.
    if (this.mayRedial && CLOSED_BY_PEER.has(codeOf(error))) this.connect();
    else this.abort(explain(error, "connection"));
  }

  private connect(): void {
    const { clock, dialer, pool } = this.shared;
    this.mayRedial = false;
    this.connection = undefined;
    this.dial = new Dial();
    this.connectTimer = clock.after(CONNECT_TIMEOUT_MS, () => this.timeOut(CONNECT_TIMEOUT_MS, true));
    dialer
      .open(this.target, this.dial)
      .then((socket) => {
        if (this.settled) return;
        this.connectTimer?.cancel();
        this.connection = pool.adopt(this.target.key, this.target.origin, socket);
        this.dial = undefined;
        this.connection.send(this.request, this);
      })
      .catch((error: unknown) => this.abort(explain(error, "connection")));
  }

  private timeOut(ms: number, ofConnecting = false): void {
    this.shared.timeOuts.add(() => {
      const missing = this.connection === undefined ? "connection" : "answer";
      // The connection may have come while this waited its turn.
      if (ofConnecting && missing === "answer") return;
      this.abort(new EgressError("timeout", `Timed out: no ${missing} within ${ms / 1000} s`));
    });
  }

  /** The rest waits until undici's parser has returned: it is not re-entrant, and it swallows what `done` throws. */
  private settle(): void {
    this.settled = true;
    this.deadline.cancel();
    process.nextTick(Exchange.report, this);
  }

  private static report(exchange: Exchange): void {
    const { shared, connection } = exchange;
    shared.running.delete(exchange);
    if (exchange.complete && connection !== undefined) shared.pool.release(connection);
    exchange.done(exchange.answer());
  }

  private answer(): Answer {
    const { status, failure, chunks } = this;
    let cause: FailureCause | undefined;
    let body = chunks === undefined ? NO_BYTES : Buffer.concat(chunks, Math.min(this.length, MAX_ANSWER_BYTES));
    if (status === 0) {
      cause = failure?.failure ?? "connection";
      body = Buffer.from(failure?.message ?? "");
    } else if (status >= 400) {
      cause = "status";
    } else if (status >= 300) {
      cause = "redirect";
      const text = `Redirects are not followed. Location: ${this.header("location") ?? "(none)"}`;
      body = Buffer.from(text, "latin1").subarray(0, MAX_ANSWER_BYTES);
    }
    const retryAfter = this.header("retry-after");
    return { status, cause, body, retryAfter, challengeResponse: this.header("webhook-challenge-response") };
  }

  private header(name: string): string | undefined {
    const { headers } = this;
    for (let index = 0; headers !== undefined && index < headers.length; index += 2) {
      const found = headers[index];
      if (found?.length === name.length && found.toString("latin1").toLowerCase() === name) {
        return headers[index + 1]?.toString("latin1").trim();
      }
    }
    return undefined;
  }
}
