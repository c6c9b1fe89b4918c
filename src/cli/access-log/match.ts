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

interface Line {
  /** Its path and webhook id. */
  target: string;
  second: number;
  status: number;
  claimed: boolean;
}

function secondOf(attempt: Attempt): number {
  return Math.floor(endOf(attempt) / 1000);
}

/** Its line has its id, or none. */
function targetsOf({ url, msgId }: Attempt): [withId: string, without: string] {
  const path = pathOf(url);
  return [`${path} ${msgId}`, `${path} `];
}

function addTo(groups: Map<string, Line[]>, key: string, line: Line): void {
  const group = groups.get(key);
  if (group) group.push(line);
  else groups.set(key, [line]);
}

/** Pairs each attempt with at most one line of the log. */
export class Matcher {
  /** Lines for the endpoints' paths that no attempt has claimed. */
  unclaimed = 0;
  /** Whether lines had webhook ids. Without, attempts to one path in one second can't be told apart. */
  byId = false;
  /** By target, second and status. */
  readonly #lines = new Map<string, Line[]>();
  readonly #unpaired: Attempt[] = [];

  constructor(
    private readonly paths: ReadonlySet<string | undefined>,
    private readonly skewMs: number,
  ) {}

  addLine({ path, time, status, webhookId }: AccessLogEntry): void {
    if (path === undefined || !this.paths.has(path)) return;
    this.#checkRoom(++this.unclaimed);
    this.byId ||= webhookId !== undefined;
    const line = { target: [path, webhookId].join(" "), second: Math.floor(time / 1000), status, claimed: false };
    addTo(this.#lines, `${line.target} ${line.second} ${status}`, line);
  }

  /** The sure pairs are made first, so that an attempt without a line does not take its neighbour's. */
  addAttempt(attempt: Attempt): Verdict | undefined {
    for (const target of targetsOf(attempt)) {
      const line = this.#lines.get(`${target} ${secondOf(attempt)} ${attempt.responseStatusCode}`)?.pop();
      if (line) return [attempt, this.#claim(line)];
    }
    const { msgId, endpointId, url, timestamp, responseStatusCode, responseDurationMs, cause } = attempt;
    const kept = { msgId, endpointId, url, timestamp, responseStatusCode, responseDurationMs, cause };
    this.#checkRoom(this.#unpaired.push(kept));
    return undefined;
  }

  /** The rest: by the same status within the skew, then by any. */
  *finish(): Generator<Verdict> {
    const claimSame = this.#sweep(true);
    const rest: Attempt[] = [];
    for (const attempt of this.#unpaired.sort((a, b) => endOf(a) - endOf(b))) {
      const logged = claimSame(attempt);
      if (logged === undefined) rest.push(attempt);
      else yield [attempt, logged];
    }
    const claimAny = this.#sweep(false);
    for (const attempt of rest) {
      const neverLeft = attempt.cause === "dns" || attempt.cause === "guard" || attempt.cause === "tls";
      yield [attempt, neverLeft ? undefined : claimAny(attempt)];
    }
  }

  /** Gives each attempt the earliest line within the skew. They must come oldest first, so no line is looked at twice. */
  #sweep(sameStatus: boolean): (attempt: Attempt) => number | undefined {
    const reach = Math.ceil(this.skewMs / 1000);
    const keyOf = (target: string, status: number): string => (sameStatus ? `${target} ${status}` : target);
    const stacks = new Map<string, Line[]>();
    const open = [...this.#lines.values()].flat().filter(({ claimed }) => !claimed);
    for (const line of open.sort((a, b) => b.second - a.second)) addTo(stacks, keyOf(line.target, line.status), line);
    const earliest = (stack: Line[]): number => stack.at(-1)?.second ?? Infinity;

    return (attempt) => {
      const second = secondOf(attempt);
      let best: Line[] = [];
      for (const target of targetsOf(attempt)) {
        const stack = stacks.get(keyOf(target, attempt.responseStatusCode)) ?? [];
        while (earliest(stack) < second - reach) stack.pop();
        if (earliest(stack) < earliest(best)) best = stack;
      }
      const line = earliest(best) <= second + reach ? best.pop() : undefined;
      return line && this.#claim(line);
    };
  }

  #claim(line: Line): number {
    line.claimed = true;
    this.unclaimed--;
    return line.status;
  }

  #checkRoom(count: number): void {
    if (count <= MOST_HELD) return;
    const hint = "Narrow it with --since, --until or --endpoint.";
    throw new CliError(`more than ${formatCount(MOST_HELD)} requests to match`, { hint });
  }
}
