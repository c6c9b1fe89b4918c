import type { ReadName } from "./store.ts";

/** Short reads that accepting and delivering wait for. Each store keeps them apart from lists, which may be long. */
export const URGENT_READS = new Set<ReadName>([
  "pulse",
  "changesSince",
  "loadRoutes",
  "loadCatalog",
  "findToken",
  "peekOutbox",
  "newestInOutbox",
  "readResourceVersion",
]);
