import type { Schema } from "./ddl.ts";

export type RollupTables = Record<never, never>;

export const rollupSchema: Schema = () => ({});
