import type { TokenRecord } from "../../model/access.ts";
import type { Schema } from "./ddl.ts";

export interface AccessTables {
  tokens: TokenRecord;
}

export const accessSchema: Schema = ({ integer, name }) => ({
  tokens: {
    columns: `id ${name} primary key, hash ${name} not null, name text not null, role text not null, app_key ${integer},
      capabilities text, session_id text, created_at ${integer} not null, expires_at ${integer}`,
    indexes: { hash_unique: "(hash)", app: "(app_key) where app_key is not null" },
  },
});
