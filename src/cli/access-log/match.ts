import type { AttemptOut } from "../../model/schemas/messages.ts";
import { CliError } from "../frame/errors.ts";
import { formatCount } from "../frame/text.ts";
import { type AccessLogEntry, safePath } from "./entry.ts";

export type Attempt = Pick<
  AttemptOut,
  "msgId" | "endpointId" | "url" | "timestamp" | "responseStatusCode" | "responseDurationMs" | "cause"
>;

/** An attempt, and the status that the log has for it. Undefined when the log has no line for it. */
export type Verdict = [attempt: Attempt, logged: number | undefined];

/** Lines and attempts that are held for matching. */
const MOST_HELD = 300_000;

export function pathOf(url: string): string | undefined {
  return /^https?:/.test(url) ? safePath(new URL(url).pathname) : undefined;
}

/** When it ended, which is the time that nginx logs. */
export function endOf({ timestamp, responseDurationMs }: Attempt): number {
  return Date.parse(timestamp) + responseDurationMs;
}

/** Pairs each attempt with at most one line of the log. */
export class Matcher {
  /** Lines for the endpoints' paths that no attempt has claimed. */
  unclaimed = 0;
  /** Whether lines had webhook ids. Without, attempts to one path in one second can't be told apart. */
  byId = false;
  /** By second, path and webhook id: the statuses of the lines. */
  readonly #lines = new Map<string, number[]>();
  readonly #unpaired: Attempt[] = [];

  constructor(
    private readonly paths: ReadonlySet<string | undefined>,
    private readonly skewMs: number,
  ) {}

  addLine({ path, time, status, webhookId }: AccessLogEntry): void {
    if (path === undefined || !this.paths.has(path)) return;
    this.#checkRoom(++this.unclaimed);
    this.byId ||= webhookId !== undefined;
    const key = [Math.floor(time / 1000), path, webhookId].join(" ");
    const statuses = this.#lines.get(key);
    if (statuses) statuses.push(status);
    else this.#lines.set(key, [status]);
  }

  /** The sure pairs are made first, so that an attempt without a line does not take its neighbour's. */
  addAttempt(attempt: Attempt): Verdict | undefined {
    const logged = this.#claim(attempt, 0, true);
    if (logged !== undefined) return [attempt, logged];
    const { msgId, endpointId, url, timestamp, responseStatusCode, responseDurationMs, cause } = attempt;
    const kept = { msgId, endpointId, url, timestamp, responseStatusCode, responseDurationMs, cause };
    this.#checkRoom(this.#unpaired.push(kept));
    return undefined;
  }

  /** The rest: by the same status within the skew, then by any. */
  *finish(): Generator<Verdict> {
    const reach = Math.ceil(this.skewMs / 1000);
    const rest: Attempt[] = [];
    for (const attempt of this.#unpaired.sort((a, b) => endOf(a) - endOf(b))) {
      const logged = this.#claim(attempt, reach, true);
      if (logged === undefined) rest.push(attempt);
      else yield [attempt, logged];
    }
    for (const attempt of rest) {
      const neverLeft = attempt.cause === "dns" || attempt.cause === "guard" || attempt.cause === "tls";
      yield [attempt, neverLeft ? undefined : this.#claim(attempt, reach, false)];
    }
  }

  #claim(attempt: Attempt, reach: number, sameStatus: boolean): number | undefined {
    const second = Math.floor(endOf(attempt) / 1000);
    const path = pathOf(attempt.url);
    for (let at = second - reach; at <= second + reach; at++) {
      for (const id of [attempt.msgId, undefined]) {
        const statuses = this.#lines.get([at, path, id].join(" ")) ?? [];
        const index = sameStatus ? statuses.lastIndexOf(attempt.responseStatusCode) : statuses.length - 1;
        if (index < 0) continue;
        this.unclaimed--;
        return statuses.splice(index, 1)[0];
      }
    }
    return undefined;
  }

  #checkRoom(count: number): void {
    if (count <= MOST_HELD) return;
    const hint = "Narrow it with --since, --until or --endpoint.";
    throw new CliError(`more than ${formatCount(MOST_HELD)} requests to match`, { hint });
  }
}
