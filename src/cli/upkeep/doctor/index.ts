import { statSync } from "node:fs";
import { SILENCE } from "../../../delivery/membership.ts";
import type { Settings } from "../../../model/settings.ts";
import { KEY_CHECK } from "../../../store/key-check.ts";
import { isPostgres } from "../../../store/open.ts";
import { readPem } from "../../../store/pem.ts";
import { FORMAT_VERSION, MigrationNeeded } from "../../../store/schema/migrations.ts";
import type { Store } from "../../../store/store.ts";
import type { Cli } from "../../frame/cli.ts";
import { EXIT } from "../../frame/command.ts";
import { messageOf } from "../../frame/errors.ts";
import { dim, green, plural, red, yellow } from "../../frame/text.ts";
import { connectKeyless } from "../connect.ts";
import { COUNT_LIMIT, checkBacklog } from "./backlog.ts";
import { type Finding, ok, problem, warning } from "./finding.ts";
import { checkKey } from "./key.ts";
import { checkClock, checkPostgres } from "./postgres.ts";
import { checkFileLimit, checkPublicUrl, checkSettings, FIX_SETTING } from "./setup.ts";
import { checkSqlite } from "./sqlite.ts";

const COLOURS = { ok: green, warning: yellow, problem: red };

function fileLimit(): number | "unlimited" | undefined {
  // Without this, the report looks up the name of every open socket's peer.
  Object.assign(process.report, { excludeNetwork: true });
  const report = process.report.getReport() as { userLimits?: { open_files: { soft: number | "unlimited" } } };
  return report.userLimits?.open_files.soft;
}

async function* examineContents(store: Store, settings: Settings): AsyncGenerator<Finding> {
  yield ok("tables", `Format ${FORMAT_VERSION}, which is current`);
  yield* checkKey(settings, await store.read("readFact", KEY_CHECK));
  if (store.kind === "postgres") {
    const asked = Date.now();
    const theirs = await store.read("readDatabaseClock", null);
    yield checkClock((asked + Date.now()) / 2 - theirs);
  }
  yield* checkBacklog(await store.read("survey", { silence: SILENCE, limit: COUNT_LIMIT }), Date.now());
}

async function* examineDatabase(settings: Settings): AsyncGenerator<Finding> {
  const { database } = settings;
  if (isPostgres(database)) {
    const { inspectPostgres } = await import("../../../store/postgres/admin.ts");
    const address = { url: database, ca: readPem("databaseCa", settings.databaseCa) };
    const facts = await inspectPostgres(address, settings.databasePoolSize);
    yield* checkPostgres(facts);
    if (facts.missingRights.length > 0) return;
  } else {
    yield* await checkSqlite(database);
    if (!statSync(database, { throwIfNoEntry: false })?.size) return;
  }
  let store: Store | undefined;
  try {
    store = await connectKeyless(settings, false);
    yield* examineContents(store, settings);
  } catch (error) {
    if (!(error instanceof MigrationNeeded)) throw error;
    const message = `The tables are missing, or older than format ${FORMAT_VERSION}`;
    yield settings.migrate
      ? warning("tables", message, "The next start sees to that, and so does `hookwright migrate`.")
      : problem("tables", message, "Run `hookwright migrate` as the role that owns them.");
    if (!settings.encryptionKey && isPostgres(database)) yield* checkKey(settings, undefined);
  } finally {
    await store?.close();
  }
}

async function* examine(cli: Cli): AsyncGenerator<Finding> {
  let settings: Settings;
  try {
    settings = cli.settings();
  } catch (error) {
    return yield problem("settings", messageOf(error), FIX_SETTING);
  }
  yield* checkSettings(settings, cli.env);
  yield* checkPublicUrl(settings);
  yield* checkFileLimit(fileLimit());
  try {
    yield* examineDatabase(settings);
  } catch (error) {
    const cure = isPostgres(settings.database)
      ? "Check HOOKWRIGHT_DATABASE, and that the server runs and admits this machine and role."
      : "Check HOOKWRIGHT_DATABASE. If the file is damaged, use `hookwright restore`.";
    yield problem("database", messageOf((error as Error).cause ?? error), cure);
  }
}

export async function doctor(cli: Cli, { strict }: { strict?: boolean }): Promise<number> {
  const findings: Finding[] = [];
  for await (const finding of examine(cli)) findings.push(finding);
  const count = (wanted: Finding["level"]): number => findings.filter(({ level }) => level === wanted).length;
  const [problems, warnings] = [count("problem"), count("warning")];

  const { out } = cli;
  out.json({ problems, warnings, findings });
  out.table(
    [],
    findings.flatMap(({ level, check, message, cure }) => [
      [COLOURS[level](level), check, message],
      ...(cure ? [["", "", dim(cure)]] : []),
    ]),
  );
  out.line();
  out.line(`${plural(problems, "problem")}, ${plural(warnings, "warning")}.`);
  return problems > 0 || (strict && warnings > 0) ? EXIT.failed : EXIT.ok;
}
