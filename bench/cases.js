import { measureDelivery } from "./harness/measure.js";
import { github, invoices } from "./harness/payloads.js";

/** The main case. Every other case states only how it differs. */
const defaults = {
  /** `(context) => figures`; see "Adding a case" in the README. */
  measure: measureDelivery,
  /** The systems that can do this job. Absent: all. */
  systems: undefined,
  /** Environment variables for the system under test. */
  env: {},
  /** `async (context) => {}`, after the endpoints exist and before the warm-up: the place to store a history. */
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

const table = {
  main: { about: "1 KB to 100 applications over 64 connections", latencyRate: 500 },
  "payload-200b": { about: "payloads of 200 B", payloads: () => invoices(200) },
  "payload-1kb": { about: "payloads of 1 KB, 100 applications, one endpoint each: main without its latency phase" },
  "payload-20kb": { about: "payloads of 20 KB", payloads: () => invoices(20 * 1024), backlog: 2_000 },
  "payload-1mb": { about: "payloads just under 1 MiB", payloads: () => invoices(1_040_000), backlog: 64 },
  "payload-github": { about: "GitHub's real example payloads", payloads: github, backlog: 4_000 },
  "apps-1": { about: "one application", applications: 1 },
  "apps-100k": { about: "100,000 applications", applications: 100_000 },
  "fanout-10": { about: "each message goes to 10 endpoints", fanOut: 10 },
  "fanout-1000": { about: "each message goes to 1,000 endpoints", applications: 1, fanOut: 1_000 },
  batch: { about: "100 messages in each request", route: "batch", messagesPerRequest: 100 },
  https: { about: "receivers on HTTPS", https: true },
  slow: { about: "receivers that take 200 ms", receiverDelayMs: 200 },
  failing: { about: "one receiver in ten answers 500; the others' deliveries count", failingEvery: 10 },
  ordered: { about: "ordered endpoints", endpoint: { ordered: true }, backlog: 2_000 },
  gateway: { about: "signed events come in through 100 sources and are forwarded", route: "gateway" },
  "both-cores": { about: "the system may also use the generator's core", bothCores: true },
};

export const cases = Object.fromEntries(
  Object.entries(table).map(([name, row]) => [name, { name, ...defaults, ...row }]),
);
