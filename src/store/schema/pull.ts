import type { Schema } from "./ddl.ts";

export type PullTables = Record<never, never>;

export const pullSchema: Schema = () => ({});
