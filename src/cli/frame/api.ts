import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { invalidAll } from "../../model/errors.ts";
import { LIMITS } from "../../model/limits.ts";
import type { Page } from "../../model/schemas/common.ts";
import { EXIT } from "./command.ts";
import { CliError, messageOf, usageError } from "./errors.ts";
import { exchange, type HttpAnswer, isSuccess, neverConnected, shownUrl } from "./http.ts";

export type Query = Record<string, string | number | boolean | string[] | null | undefined>;

export interface CallOptions {
  query?: Query;
  /** A Buffer goes as it is; anything else as JSON. */
  body?: unknown;
  signal?: AbortSignal;
}

const TIMEOUT = 90_000;
const RETRY_WAITS = [100, 400, 1500, 4000, 8000];
const RETRIED = new Set([429, 502, 503, 504]);
const BROKE_OFF = new Set([undefined, "ECONNRESET", "EPIPE", "ETIMEDOUT"]);

/** A call that failed for good. `status` is 0 when no answer came. */
export class ApiError extends CliError {
  /** An earlier try may have been carried out although its answer was lost. */
  uncertain = false;

  constructor(
    message: string,
    readonly status: number,
    hint?: string,
  ) {
    super(message, { hint, exitCode: status === 0 || RETRIED.has(status) ? EXIT.unreachable : EXIT.failed });
  }
}

/** Escapes what is put into a path: path`app/${app}/msg`. */
export function path(parts: TemplateStringsArray, ...values: string[]): string {
  const segments = values.map((value) => {
    if (/^\.{0,2}$/.test(value.trim())) throw usageError(`"${value}" is no id or name`);
    return encodeURIComponent(value.trim());
  });
  return String.raw(parts, ...segments);
}

/** Turns a 404 into undefined: `api.get(...).catch(unlessMissing)`. */
export function unlessMissing(error: unknown): undefined {
  if (error instanceof ApiError && error.status === 404) return undefined;
  throw error;
}

/** The REST API. A path without a leading slash is under /api/v1. Retries carry the same idempotency key. */
export class Api {
  #reached = false;

  constructor(
    readonly url: URL,
    private readonly token: string,
    private readonly waits: readonly number[] = RETRY_WAITS,
  ) {}

  get<T>(route: string, query?: Query): Promise<T> {
    return this.call("GET", route, { query });
  }

  post<T>(route: string, body: unknown = {}, query?: Query): Promise<T> {
    return this.call("POST", route, { body, query });
  }

  async call<T>(method: string, route: string, options?: CallOptions): Promise<T> {
    const { body, status, headers } = await this.request(method, route, options);
    if (body.length === 0) return undefined as T;
    if (!headers["content-type"]?.includes("json")) throw this.#stranger(status);
    return JSON.parse(body.toString());
  }

  /** Every item of a list, a page at a time. */
  async *list<T>(route: string, query: Query = {}): AsyncGenerator<T> {
    let iterator: string | null | undefined;
    do {
      const page = await this.get<Page<T>>(route, { limit: LIMITS.pageSize, ...query, iterator });
      yield* page.data;
      iterator = page.done ? undefined : page.iterator;
    } while (iterator);
  }

  /** The answer's own bytes. Throws an ApiError unless it is a 2xx. */
  async request(method: string, route: string, { query, body, signal }: CallOptions = {}): Promise<HttpAnswer> {
    const url = this.#urlOf(route, query);
    const headers = {
      authorization: `Bearer ${this.token}`,
      ...(body === undefined ? {} : { "content-type": "application/json" }),
      // Not `auto_`, as the SDKs have it: such a key is forgotten sooner than these retries may end.
      ...(method === "POST" ? { "idempotency-key": `cli_${randomUUID()}` } : {}),
    };
    const content = Buffer.isBuffer(body) ? body : JSON.stringify(body);
    let uncertain = false;
    for (let tries = 0; ; tries++) {
      let failure: ApiError;
      let retry: boolean;
      let asked = 0;
      try {
        const answer = await exchange(url, { method, headers, body: content, timeout: TIMEOUT, signal });
        this.#reached = true;
        if (isSuccess(answer.status)) return answer;
        failure = this.#refusal(answer);
        retry = RETRIED.has(answer.status);
        uncertain ||= answer.status >= 500;
        asked = Math.min(30, Number(answer.headers["retry-after"]) || 0) * 1000;
      } catch (error) {
        signal?.throwIfAborted();
        const { code } = error as NodeJS.ErrnoException;
        const hint = "Is `hookwright serve` running? Name another server with --url or HOOKWRIGHT_URL.";
        failure = new ApiError(`cannot reach ${shownUrl(this.url)}: ${messageOf(error)}`, 0, hint);
        // A server that has answered before may be restarting; one that never has is probably not there.
        retry = BROKE_OFF.has(code) || (this.#reached && neverConnected(error));
        uncertain ||= BROKE_OFF.has(code);
      }
      const wait = this.waits[tries];
      if (!retry || wait === undefined) throw Object.assign(failure, { uncertain });
      await sleep(Math.max(wait, asked), undefined, { signal });
    }
  }

  #urlOf(route: string, query: Query = {}): URL {
    const base = shownUrl(this.url).replace(/(\/api\/v1)?\/*$/, "");
    const url = new URL(base + (route.startsWith("/") ? route : `/api/v1/${route}`));
    for (const [name, value] of Object.entries(query)) {
      for (const item of [value ?? []].flat()) url.searchParams.append(name, String(item));
    }
    return url;
  }

  #refusal({ status, body }: HttpAnswer): ApiError {
    try {
      const { detail } = JSON.parse(body.toString());
      if (Array.isArray(detail)) return new ApiError(invalidAll(detail).message, status);
      const hint = status === 401 ? "Lost the admin token? `hookwright token recover` makes a new one." : undefined;
      return typeof detail === "string" ? new ApiError(detail, status, hint) : this.#stranger(status);
    } catch {
      return this.#stranger(status);
    }
  }

  #stranger(status: number): ApiError {
    const hint = "Check --url or HOOKWRIGHT_URL, and any proxy in between.";
    return new ApiError(`${shownUrl(this.url)} answered ${status}, and not as the API does`, status, hint);
  }
}
