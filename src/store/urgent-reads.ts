import type { ReadName } from "./store.ts";

/**
 * Short reads that accepting and delivering wait for, or that an idle node repeats. Each store keeps them apart from
 * lists, which may be long and cost a transaction or a thread of their own.
 */
export const URGENT_READS = new Set<ReadName>([
  "pulse",
  "changesSince",
  "loadRoutes",
  "loadCatalog",
  "findToken",
  "peekOutbox",
  "newestInOutbox",
  "readResourceVersion",
  "readFact",
  "nextTask",
  "nextChallengeAt",
]);
