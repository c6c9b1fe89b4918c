import type { Key } from "../../model/ids.ts";
import type { Schema } from "./ddl.ts";

export interface PullTables {
  /** The last position that a pull endpoint has given out. */
  pullHeads: { endpointKey: number; position: number };
  pullPositions: { messageKey: Key; endpointKey: number; position: number };
  pullConsumers: { endpointKey: number; name: string; position: number };
}

export const pullSchema: Schema = ({ integer, name }) => ({
  pull_heads: { columns: `endpoint_key ${integer} primary key, position ${integer} not null` },
  pull_positions: {
    columns: `message_key ${integer} not null, endpoint_key ${integer} not null, position ${integer} not null,
      primary key (message_key, endpoint_key)`,
    clustered: true,
    indexes: { order: "(endpoint_key, position, message_key)" },
  },
  pull_consumers: {
    columns: `endpoint_key ${integer} not null, name ${name} not null, position ${integer} not null,
      primary key (endpoint_key, name)`,
    clustered: true,
  },
});
