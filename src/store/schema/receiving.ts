import type { Schema } from "./ddl.ts";

export type ReceivingTables = Record<never, never>;

export const receivingSchema: Schema = () => ({});
