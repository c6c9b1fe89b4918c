import { BACKLOG, history, storedPayloads } from "./harness/history.js";
import { measureDelivery } from "./harness/measure.js";
import { github, invoices } from "./harness/payloads.js";
import { measureDrain, measureIsolation, measureReplay, measureStoredDrain } from "./measures/backlog.js";
import { measureBatches, measureHelp, measureLogs, measureSendFile, measureUnwrap } from "./measures/commands.js";
import { measureDashboard } from "./measures/dashboard.js";
import { consume, enforceSchema, FILTER } from "./measures/features.js";
import { measureIdle } from "./measures/idle.js";
import { measureLibrary } from "./measures/library.js";

/** The main case. Every other case states only how it differs. */
const defaults = {
  /** `(context) => figures`; see "Adding a case" in the README. */
  measure: measureDelivery,
  rounds: 3,
  /** Of measured load, after half as many of warm-up, which must outlast the JIT compiler's first work. */
  seconds: 12,
  /** `{ title, ...differences }`: a variant that Hookwright also runs in each round, for the ratio of their rates. */
  baseline: undefined,
  /** What the database holds at the start; see harness/history.js. */
  history: undefined,
  /** The system runs as a library inside an application (apps/). */
  embedded: false,
  /** Functions in that application take the place of receivers. */
  handlers: false,
  /** The systems that can do this job. Absent: all. */
  systems: undefined,
  /** Environment variables for the system under test. */
  env: {},
  /** `async (context) => {}`, after the endpoints exist and before the warm-up. */
  prepare: undefined,
  payloads: () => invoices(1024),
  applications: 100,
  /** Endpoints of each application. */
  fanOut: 1,
  /** More fields for each endpoint. */
  endpoint: {},
  /** How messages come in: "send", "batch" or "gateway". */
  route: "send",
  messagesPerRequest: 1,
  connections: 64,
  /** The generator holds back while this many deliveries are owed. */
  backlog: 10_000,
  /** Events per second of the latency phase. Absent: no such phase. */
  latencyRate: undefined,
  https: false,
  receiverDelayMs: 0,
  /** Every n-th receiver always answers 500. Only the others' deliveries count. */
  failingEvery: undefined,
  bothCores: false,
};

const inBatches = { route: "batch", messagesPerRequest: 100 };
const onBothCores = { bothCores: true, baseline: { title: "one core", bothCores: false } };

const delivery = {
  main: { about: "1 KB to 100 applications over 64 connections", latencyRate: 500 },
  cold: { about: "the first seconds after a start", seconds: 3 },
  "payload-200b": { about: "payloads of 200 B", payloads: () => invoices(200) },
  "payload-20kb": { about: "payloads of 20 KB", payloads: () => invoices(20 * 1024), backlog: 2_000 },
  "payload-1mb": { about: "payloads just under 1 MiB", payloads: () => invoices(1_040_000), backlog: 64 },
  "payload-github": { about: "GitHub's real example payloads", payloads: github, backlog: 4_000 },
  "apps-1": { about: "one application", applications: 1 },
  "apps-100k": { about: "100,000 applications", applications: 100_000 },
  "fanout-10": { about: "each message goes to 10 endpoints", fanOut: 10 },
  "fanout-1000": { about: "each message goes to 1,000 endpoints", applications: 1, fanOut: 1_000 },
  batch: { about: "100 messages in each request", ...inBatches },
  https: { about: "receivers on HTTPS", https: true },
  slow: { about: "receivers that take 200 ms", receiverDelayMs: 200 },
  failing: { about: "one receiver in ten answers 500; the others' deliveries count", failingEvery: 10 },
  ordered: { about: "ordered endpoints", endpoint: { ordered: true }, backlog: 2_000 },
  schemas: {
    about: "a schema checks each message, and filters choose one endpoint of two",
    systems: ["hookwright"],
    endpoint: { filter: FILTER },
    prepare: enforceSchema,
    baseline: { title: "without", endpoint: {}, prepare: undefined },
  },
  "both-cores": { about: "the system may also use the generator's core", ...onBothCores },
  "both-cores-batch": { about: "the same, with 100 messages in each request", ...onBothCores, ...inBatches },
};

const library = { measure: measureLibrary, embedded: true, latencyRate: 100, connections: 0, callers: 64 };
const inTransaction = {
  ...library,
  transaction: true,
  callers: 16,
  systems: ["hookwright", "pg-boss", "graphile-worker"],
};

const ways = {
  library: { about: "64 callers of messages.send", ...library },
  transaction: { about: "16 callers; each message commits with a row of the application's own", ...inTransaction },
  "transaction-apart": { about: "the same, and another process delivers", ...inTransaction, apart: true },
  gateway: {
    about: "signed events come in through 100 sources and are forwarded",
    route: "gateway",
    baseline: { title: "send API", route: "send" },
  },
  handlers: {
    about: "signed events come in through 10 sources and go to functions in the same process",
    route: "gateway",
    applications: 10,
    embedded: true,
    handlers: true,
  },
  pull: {
    about: "10 consumers fetch and acknowledge, up to 250 messages at a time",
    systems: ["hookwright"],
    applications: 10,
    endpoint: { kind: "pull", url: undefined, secret: undefined },
    prepare: consume,
  },
};

const long = { systems: ["hookwright"], rounds: 1, payloads: storedPayloads };
const behind = { ...long, history: BACKLOG, applications: 1, connections: 0 };
const dashboard = { ...long, measure: measureDashboard };

const stored = {
  history: {
    about: "the main load with 1,000,000 messages stored",
    ...long,
    history: history(1_000_000),
    baseline: { title: "100,000 stored", history: history(100_000) },
  },
  "dashboard-100k": { about: "every page's API calls, 100,000 stored", ...dashboard, history: history(100_000) },
  "dashboard-1m": { about: "every page's API calls, 1,000,000 stored", ...dashboard, history: history(1_000_000) },
  "dashboard-1m-one-app": {
    about: "the same, with 98% at one application and endpoint",
    ...dashboard,
    history: history(1_000_000, 0.98),
  },
  replay: {
    about: "100,000 dead letters among 1,000,000 messages are replayed",
    ...long,
    measure: measureReplay,
    history: history(1_000_000),
    connections: 0,
  },
  drain: {
    about: "a backlog of 50,000 at one endpoint is let go",
    measure: measureDrain,
    systems: ["hookwright", "peers"],
    rounds: 1,
    applications: 1,
    route: "batch",
    messagesPerRequest: 100,
    connections: 8,
  },
  "drain-1m": {
    about: "a start with a backlog of 1,000,000, until it is empty",
    ...behind,
    measure: measureStoredDrain,
  },
  isolation: {
    about: "a healthy tenant at 200 events/s, beside 1,000 endpoints that hang and a tenant 1,000,000 behind",
    ...behind,
    measure: measureIsolation,
    seconds: 9,
  },
};

/** These use no database, so they run once. */
const alone = { systems: ["hookwright-sqlite"], rounds: 1 };

const tools = {
  idle: { about: "start-up, and 10 s of rest after 100 messages", measure: measureIdle, rounds: 1, seconds: 10 },
  unwrap: {
    about: "verify and parse, against the standardwebhooks and stripe packages",
    ...alone,
    measure: measureUnwrap,
  },
  help: { about: "hookwright --help against an empty Node start", ...alone, measure: measureHelp },
  logs: { about: "hookwright logs on 1 GB of nginx's combined format", ...alone, measure: measureLogs },
  "send-file": {
    about: "hookwright send with 100,000 lines; the rate is that of acceptance",
    ...long,
    measure: measureSendFile,
    applications: 1,
    connections: 0,
    baseline: { title: "batch API", measure: measureBatches, route: "batch", messagesPerRequest: 1000, connections: 4 },
  },
};

export const cases = Object.fromEntries(
  Object.entries({ delivery, ways, stored, tools }).flatMap(([group, rows]) =>
    Object.entries(rows).map(([name, row]) => [name, { name, group, ...defaults, ...row }]),
  ),
);
