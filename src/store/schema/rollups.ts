import type { Schema } from "./ddl.ts";

/** Measures that add up across nodes and over time. */
export const SUMS = [
  "accepted",
  "delivered",
  "failed",
  "dead",
  "rejected",
  "attempts",
  "durationMs",
  "delayMs",
] as const;
/** Measures of which the largest is kept. */
export const PEAKS = ["longestMs", "backlog", "backlogAgeMs"] as const;

export type Measures = Record<(typeof SUMS)[number] | (typeof PEAKS)[number], number>;

/** The installation is application 0, and a whole application is its endpoint 0. */
export interface Subject {
  appKey: number;
  endpointKey: number;
}

/** What happened to a subject in the `span` milliseconds from `start`. */
export type RollupRecord = Subject & Measures & { span: number; start: number };

export interface RollupTables {
  rollups: RollupRecord;
}

// Time leads the key: writes land at one end, expiry deletes from the other, and a series is one seek per step.
export const rollupSchema: Schema = ({ integer }) => {
  const columns = `span start app_key endpoint_key accepted delivered failed dead rejected attempts duration_ms delay_ms
    longest_ms backlog backlog_age_ms`.split(/\s+/);
  return {
    rollups: {
      columns: `${columns.map((name) => `${name} ${integer} not null`)}, primary key (span, start, app_key, endpoint_key)`,
      clustered: true,
      indexes: { rejected: "(span, start, app_key) where rejected > 0" },
    },
  };
};
