import type { Schema } from "./ddl.ts";

export type RecoveryTables = Record<never, never>;

export const recoverySchema: Schema = () => ({});
