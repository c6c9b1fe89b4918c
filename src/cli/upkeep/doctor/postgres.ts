import { SECOND } from "../../../model/units.ts";
import type { PostgresFacts } from "../../../store/postgres/admin.ts";
import { formatSpan, plural } from "../../frame/text.ts";
import { type Finding, faultsOr, ok, problem, warning } from "./finding.ts";

const OLDEST_POSTGRES = 15;

export function checkPostgres(facts: PostgresFacts): Finding[] {
  const { version, missingRights, freeConnections, poolSize } = facts;
  const off = (setting: string): Finding =>
    problem(
      "durability",
      `${setting} is off, so a power cut can lose accepted messages`,
      `Set ${setting} = on in PostgreSQL.`,
    );
  return [
    ...faultsOr(ok("database", `PostgreSQL ${version}`), [
      facts.major < OLDEST_POSTGRES &&
        problem("database", `PostgreSQL ${version} is too old`, `Upgrade to ${OLDEST_POSTGRES} or newer.`),
      facts.standby && problem("database", "The server is read-only", "Point HOOKWRIGHT_DATABASE at the primary."),
      missingRights.length > 0 &&
        problem(
          "database",
          `The role lacks ${plural(missingRights.length, "right")}, such as ${missingRights.slice(0, 3).join(", ")}`,
          "Grant it USAGE on the schema and its sequences, and SELECT, INSERT, UPDATE and DELETE on its tables.",
        ),
      !facts.autovacuum &&
        warning("database", "autovacuum is off, so the queue slows as it churns", "Set autovacuum = on."),
      freeConnections < poolSize &&
        warning(
          "database",
          `${plural(freeConnections, "connection")} left, and one more node takes up to ${poolSize}`,
          "Raise max_connections, lower HOOKWRIGHT_DATABASE_POOL_SIZE, or use PgBouncer.",
        ),
      facts.transport === "unverified" &&
        warning(
          "database",
          "The server's certificate is not checked, so an impostor could pose as the database",
          "Add sslmode=verify-full to the URL, or set HOOKWRIGHT_DATABASE_CA.",
        ),
    ]),
    ...faultsOr(ok("durability", "Commits are flushed to disk"), [
      !facts.fsync && off("fsync"),
      !facts.fullPageWrites &&
        warning(
          "durability",
          "full_page_writes is off, so a power cut can damage the database",
          "Turn it on, unless the storage never writes half a page, as on ZFS and some managed services.",
        ),
    ]),
  ];
}

/** `skew` is how far this machine is ahead of the database. */
export function checkClock(skew: number): Finding {
  const size = Math.abs(skew);
  if (size < 2 * SECOND) return ok("clock", "This machine and the database agree");
  const message = `This machine is ${formatSpan(size)} ${skew > 0 ? "ahead of" : "behind"} the database`;
  const cure = "Run NTP on both. Receivers refuse signatures that are five minutes off.";
  return (size < 60 * SECOND ? warning : problem)("clock", message, cure);
}
