import type { AuditRecord, SessionRecord, TokenRecord } from "../../model/access.ts";
import type { Schema } from "./ddl.ts";

export interface AccessTables {
  tokens: TokenRecord;
  sessions: SessionRecord;
  audit: AuditRecord;
}

export const accessSchema: Schema = ({ integer, name }) => ({
  tokens: {
    columns: `id ${name} primary key, hash ${name} not null, name text not null, role text not null, app_key ${integer},
      capabilities text, session_id text, created_at ${integer} not null, expires_at ${integer}`,
    indexes: {
      hash_unique: "(hash)",
      app: "(app_key) where app_key is not null",
      // Portal links far outnumber the operator's tokens, and only they have capabilities.
      listed: "(id) where capabilities is null",
      expiring: "(expires_at) where expires_at is not null",
    },
  },
  sessions: {
    columns: `hash ${name} primary key, token text not null, expires_at ${integer} not null`,
    indexes: { expiring: "(expires_at)" },
  },
  audit: {
    columns: `key ${integer} primary key, kind text not null, app_key ${integer}, details text not null`,
    indexes: { app: "(app_key, key) where app_key is not null", kind: "(kind, key)" },
  },
});
