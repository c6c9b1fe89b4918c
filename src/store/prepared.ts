import type { CompiledQuery, Kysely } from "kysely";
import type { Dialect, Session } from "./session.ts";
import type { Tables } from "./tables.ts";

class Placeholder {
  constructor(readonly name: string) {}
}

const PLACEHOLDERS = new Proxy({}, { get: (_, name: string) => new Placeholder(name) });

/**
 * A statement that runs so often that it is built only once: building costs more than running. `build` gets
 * placeholders for `values`, so it can pass them to the query but not compute with them.
 */
export function prepared<Values extends object, Row>(
  build: (
    session: Pick<Session, "db" | "dialect" | "oneOf">,
    values: Values,
  ) => { compile(db: Kysely<Tables>): CompiledQuery<Row> },
): (session: Session, values: Values) => Promise<Row[]> {
  const byDialect = new Map<Dialect, CompiledQuery<Row>>();
  return async (session, values) => {
    const query = byDialect.get(session.dialect) ?? build(session, PLACEHOLDERS as Values).compile(session.db);
    byDialect.set(session.dialect, query);
    const parameters = query.parameters.map((value) =>
      value instanceof Placeholder ? values[value.name as keyof Values] : value,
    );
    return (await session.execute({ sql: query.sql, parameters })).rows as Row[];
  };
}
