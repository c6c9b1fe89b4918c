import { LIMITS } from "../../model/limits.ts";
import type { EndpointOut } from "../../model/schemas/endpoints.ts";
import type { AttemptOut } from "../../model/schemas/messages.ts";
import { path } from "../frame/api.ts";
import type { Cli } from "../frame/cli.ts";
import { isSuccess } from "../frame/http.ts";
import { findOwner } from "../manage/owner.ts";
import type { AccessLogEntry } from "./entry.ts";
import { endOf, Matcher, pathOf, type Verdict } from "./match.ts";

/** Attempts to one endpoint that met the same fate. */
export interface Fate {
  endpoint: string;
  verdict: "delivered" | "refused" | "differs" | "unseen";
  /** What Hookwright recorded; 0 for no answer. */
  status: number;
  cause: AttemptOut["cause"];
  logged: number | undefined;
  count: number;
  /** The first few. */
  messages: string[];
}

export interface MatchReport {
  byId: boolean;
  fates: Fate[];
  /** Requests to the endpoints' paths that were no attempt of theirs. */
  strangers: number;
}

interface Matching {
  addLine(entry: AccessLogEntry): void;
  /** Looks up the attempts that ended while the log was being written. */
  report(from: number, to: number): Promise<MatchReport>;
}

const EXAMPLES = 3;

function verdictOf([{ responseStatusCode }, logged]: Verdict): Fate["verdict"] {
  if (logged === undefined) return "unseen";
  if (logged !== responseStatusCode) return "differs";
  return isSuccess(logged) ? "delivered" : "refused";
}

export async function startMatching(
  cli: Cli,
  app: string,
  only: string | undefined,
  skew: number,
  wantsPath: (path: string | undefined) => boolean,
): Promise<Matching> {
  const { api, out } = cli;
  const { base } = await findOwner(api, app);
  const all: EndpointOut[] = only === undefined ? [] : [await api.get(base + path`/endpoint/${only}`)];
  if (only === undefined) for await (const endpoint of api.list<EndpointOut>(`${base}/endpoint`)) all.push(endpoint);
  const endpoints = new Map(
    all.filter(({ kind, url }) => kind === "http" && wantsPath(pathOf(url))).map((endpoint) => [endpoint.id, endpoint]),
  );
  const paths = new Set([...endpoints.values()].map(({ url }) => pathOf(url)));
  const matcher = new Matcher(paths, skew);

  async function report(from: number, to: number): Promise<MatchReport> {
    const fates = new Map<string, Fate>();
    function count(verdict: Verdict): void {
      const [attempt, logged] = verdict;
      // The log can say nothing of what happened before its first line or after its last.
      if (logged === undefined && (endOf(attempt) < from || endOf(attempt) > to)) return;
      const { endpointId, responseStatusCode: status, cause, msgId } = attempt;
      const endpoint = endpoints.get(endpointId)?.uid ?? endpointId;
      const key = [endpoint, status, cause, logged].join(" ");
      const fate = fates.get(key) ?? {
        endpoint,
        verdict: verdictOf(verdict),
        status,
        cause,
        logged,
        count: 0,
        messages: [],
      };
      fates.set(key, fate);
      if (fate.count++ < EXAMPLES) fate.messages.push(msgId);
    }

    const progress = out.progress("Matching attempts");
    const since = new Date(from - skew - LIMITS.requestTimeout).toISOString();
    const query = { since, until: new Date(to + skew + 1000).toISOString(), with_content: false };
    let elsewhere = 0;
    for (const id of endpoints.keys()) {
      for await (const attempt of api.list<AttemptOut>(base + path`/attempt/endpoint/${id}`, query)) {
        progress.done++;
        if (endOf(attempt) < from - skew) continue;
        const verdict = paths.has(pathOf(attempt.url)) ? matcher.addAttempt(attempt) : void elsewhere++;
        if (verdict) count(verdict);
      }
    }
    for (const verdict of matcher.finish()) count(verdict);
    progress.end();
    if (elsewhere > 0)
      out.warn(`${elsewhere} attempts went to a path that the endpoint no longer has, and are left out`);
    const sorted = [...fates.values()].sort((a, b) => b.count - a.count);
    return { byId: matcher.byId, fates: sorted, strangers: matcher.unclaimed };
  }

  return { addLine: (entry) => matcher.addLine(entry), report };
}
