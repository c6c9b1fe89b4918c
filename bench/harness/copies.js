// Making 100,000 applications through the API takes minutes, a flush each, so SQL repeats the first few.

/** Endpoints whose numbers differ by a multiple of this have the same secret. */
export const ORIGINALS = 1000;

/** Each application has one endpoint, whose URL ends in its number. */
export function copiesOfTenants(database, name, urlPrefix, applications) {
  const [apps, endpoints] = ["applications", "endpoints"].map(database.table);
  const id = (prefix) => `'${prefix}_${"0".repeat(19)}' || (10000000 + n)`;
  // Far above the keys that the database gives out.
  const key = "10000000 + n";
  const same =
    "kind, config, secrets, ordered, paused, unverified, breaker_open, restarts, version, created_at, updated_at";
  const numberInUrl = `cast(substr(url, ${urlPrefix.length + 1}) as integer)`;
  const copies = `with recursive c(copy) as (select 1 union all select copy + 1 from c where copy < ${applications / ORIGINALS - 1})`;
  return `create temporary table copies as ${copies}
      select copy * ${ORIGINALS} + ${numberInUrl} as n, ${same} from c cross join ${endpoints};
    insert into ${apps} (key, id, kind, uid, name, metadata, created_at, updated_at)
      select ${key}, ${id("app")}, 'tenant', '${name}-' || n, '${name}-' || n, '{}', created_at, updated_at from copies;
    insert into ${endpoints} (id, app_key, url, ${same})
      select ${id("ep")}, ${key}, '${urlPrefix}' || n, ${same} from copies`;
}
