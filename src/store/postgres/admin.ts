import pg from "pg";
import { unavailable } from "../../model/errors.ts";
import { isLoopback } from "../../model/http.ts";
import { poolConfig } from "./connection.ts";

export interface PostgresAddress {
  url: string;
  ca: string | undefined;
}

/** One connection without the store's time limits, for work that may take long. */
export async function withClient<T>({ url, ca }: PostgresAddress, work: (client: pg.Client) => Promise<T>): Promise<T> {
  const client = new pg.Client(poolConfig(url, { ca }));
  // A broken connection fails its next query; unheard, its error event would end the process.
  client.on("error", () => {});
  await client.connect().catch((error: unknown) => {
    throw unavailable("The database is unavailable", error);
  });
  try {
    return await work(client);
  } finally {
    await client.end();
  }
}

export interface PostgresFacts {
  version: string;
  major: number;
  standby: boolean;
  fsync: boolean;
  fullPageWrites: boolean;
  autovacuum: boolean;
  /** What the server's `max_connections` leaves for new ones. */
  freeConnections: number;
  poolSize: number;
  /** Rights that a node needs and this role lacks, such as "INSERT on queue". */
  missingRights: string[];
  /** Whether the URL makes sure of who answers, or never leaves this machine. */
  transport: "local" | "verified" | "unverified";
}

const FACTS = `select current_setting('server_version') as version,
  current_setting('server_version_num')::int / 10000 as major,
  pg_is_in_recovery() or current_setting('transaction_read_only')::bool as standby,
  current_setting('fsync')::bool as fsync,
  current_setting('full_page_writes')::bool as "fullPageWrites",
  current_setting('autovacuum')::bool as autovacuum,
  (current_setting('max_connections')::int - current_setting('superuser_reserved_connections')::int
    - (select sum(numbackends) from pg_stat_database))::int as "freeConnections",
  array(
    select 'USAGE on the schema' from pg_namespace where nspname = 'hookwright' and not has_schema_privilege(oid, 'USAGE')
    union all
    select needed || ' on ' || relname
    from pg_class join pg_namespace on pg_namespace.oid = relnamespace,
      unnest(case relkind when 'r' then '{SELECT,INSERT,UPDATE,DELETE}' when 'S' then '{USAGE}' end::text[]) as needed
    where nspname = 'hookwright' and not case relkind
      when 'S' then has_sequence_privilege(pg_class.oid, needed) else has_table_privilege(pg_class.oid, needed) end
  ) as "missingRights"`;

export function inspectPostgres(address: PostgresAddress, poolSize: number | undefined): Promise<PostgresFacts> {
  const { ssl, max } = poolConfig(address.url, { ca: address.ca, poolSize });
  return withClient(address, async (client) => {
    const isLocal = client.host.startsWith("/") || isLoopback(client.host);
    const isVerified = typeof ssl === "object" && ssl.rejectUnauthorized === true;
    const transport = isVerified ? "verified" : isLocal ? "local" : "unverified";
    return { ...(await client.query(FACTS)).rows[0], poolSize: max, transport };
  });
}
