import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { type Dependencies, Hookwright, type HookwrightOptions } from "../../src/index.ts";
import type { AttemptEvent } from "../../src/model/events.ts";
import { JumpingClock } from "./clock.ts";
import { scratchDatabase } from "./postgres.ts";
import { until } from "./until.ts";

export const DATABASES = ["sqlite", "postgres"] as const;
export type DatabaseKind = (typeof DATABASES)[number];

export const TOKEN = "test-admin-token-0123456789";
export const ENCRYPTION_KEY = Buffer.alloc(32, 7).toString("base64");

// Everything here lasts for one test, and is cleaned up in the reverse order of its making.

export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "hookwright-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** A value for the `database` setting. It is empty, unless it is a copy of a PostgreSQL `template`. */
export async function newDatabase(kind: DatabaseKind, template?: string) {
  if (kind === "sqlite") return join(scratchFolder(), "test.db");
  const { url, drop } = await scratchDatabase(undefined, template);
  onTestFinished(drop);
  return url;
}

export function apiClient(url: string, token: string | null = TOKEN) {
  /** A path that lacks a leading slash is under /api/v1. A body that is text or bytes goes as it is. */
  return async (method: string, path: string, body?: unknown, headers: Record<string, string> = {}) => {
    const response = await fetch(url + (path.startsWith("/") ? path : `/api/v1/${path}`), {
      method,
      headers: { ...(token ? { authorization: `Bearer ${token}` } : {}), ...headers },
      body: typeof body === "string" || body instanceof Uint8Array ? body : JSON.stringify(body),
      redirect: "manual",
    });
    const text = await response.text();
    const isJson = response.headers.get("content-type")?.includes("json") && text !== "";
    return { status: response.status, headers: response.headers, text, body: isJson ? JSON.parse(text) : undefined };
  };
}

export interface NodeOptions extends HookwrightOptions {
  /** False leaves the node accepting only. */
  start?: boolean;
  dependencies?: Dependencies & { clock?: JumpingClock };
}

/**
 * A Hookwright in this process. Give an earlier node's `database` for a second node or a restart. It listens only once
 * `api` is called, since setting up the routes costs more than the rest of most tests.
 */
export async function startEngine(kind: DatabaseKind, { start = true, dependencies, ...options }: NodeOptions = {}) {
  const database =
    (options.database as string | undefined) ?? (await newDatabase(kind, process.env.HOOKWRIGHT_TEST_TEMPLATE));
  const clock = dependencies?.clock ?? new JumpingClock();
  const defaults = {
    port: 0,
    token: TOKEN,
    encryptionKey: ENCRYPTION_KEY,
    allowNetworks: "127.0.0.0/8",
    logLevel: "error",
  };
  const resolve = async (hostname: string) => {
    throw Object.assign(new Error(`${hostname} is unknown`), { code: "ENOTFOUND" });
  };
  const hooks = await Hookwright.open(
    { ...defaults, ...options, database },
    { inThread: true, resolve, ...dependencies, clock },
  );
  onTestFinished(() => hooks.close());
  const core = Hookwright.coreOf(hooks);
  const attempts: AttemptEvent[] = [];
  core.events.on("attempted", (event) => attempts.push(event));
  if (start) await hooks.start();
  let listening: Promise<string> | undefined;
  const listen = () => {
    listening ??= hooks.listen().then(({ url }) => url);
    return listening;
  };
  return {
    hooks,
    core,
    clock,
    database,
    listen,
    api: async (...request: Parameters<ReturnType<typeof apiClient>>) => apiClient(await listen())(...request),
    /** Every attempt that this node has committed. */
    attempts,
    /** Waits until it has committed this many in all. */
    async attempted(count: number) {
      await until(() => attempts.length >= count);
      return attempts;
    },
    /** Makes the application "acme" if need be, and an endpoint in it. */
    async endpoint(url: string, fields: Parameters<typeof hooks.endpoints.create>[1] = {}, app = "acme") {
      await hooks.applications.getOrCreate({ name: app, uid: app });
      return hooks.endpoints.create(app, { url, ...fields });
    },
    send(fields: object = {}, app = "acme") {
      return hooks.messages.send(app, { eventType: "invoice.paid", payload: { n: 1 }, ...fields });
    },
  };
}

/** The same, already listening on `url`. */
export async function startNode(kind: DatabaseKind, options?: NodeOptions) {
  const engine = await startEngine(kind, options);
  return { ...engine, url: await engine.listen() };
}

export type TestEngine = Awaited<ReturnType<typeof startEngine>>;
export type TestNode = Awaited<ReturnType<typeof startNode>>;
