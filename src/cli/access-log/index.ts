export { type AccessLogEntry, safePath } from "./entry.ts";
export { type ReadOptions, readAccessLog } from "./read.ts";
export { type AccessLogReport, AccessLogSummary, type Counts, looksLikeWebhook } from "./summary.ts";
