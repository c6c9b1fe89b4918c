import { existsSync, renameSync, rmSync, writeFileSync } from "node:fs";
import type { EndpointOut } from "../../../model/schemas/endpoints.ts";
import type { SourceOut } from "../../../model/schemas/sources.ts";
import { OWNER_ONLY } from "../../../store/key-file.ts";
import { type Api, unlessMissing } from "../../frame/api.ts";
import type { Cli } from "../../frame/cli.ts";
import { CliError } from "../../frame/errors.ts";
import { APPLICATIONS, SOURCES } from "../../frame/routes.ts";
import { plural } from "../../frame/text.ts";
import { concurrencyOf, eachAtOnce } from "./at-once.ts";
import {
  Application,
  type Configuration,
  DOCUMENT_VERSION,
  Endpoint,
  EventType,
  fieldsOf,
  Source,
} from "./document.ts";
import {
  ALERTS,
  all,
  endpointOf,
  type Holder,
  holderOf,
  listEndpoints,
  listEventTypes,
  readHeaders,
  readSecret,
} from "./read.ts";
import { Report } from "./report.ts";

interface Input {
  file?: string;
  secrets?: boolean;
  force?: boolean;
  concurrency: string;
}

class Exporter {
  readonly report = new Report();

  constructor(
    private readonly api: Api,
    private readonly withSecrets: boolean,
  ) {}

  /** Handlers are left out: the code that registers one defines it. */
  async endpoints(holder: Holder): Promise<Endpoint[]> {
    const endpoints: Endpoint[] = [];
    for (const stored of await listEndpoints<EndpointOut>(this.api, holder)) {
      if (stored.kind === "handler") continue;
      const url = stored.kind === "http" ? stored.url : undefined;
      const secrets = await this.#secrets(endpointOf(holder, stored)).catch(unlessMissing);
      if (secrets) endpoints.push({ ...fieldsOf(Endpoint, stored), url, ...secrets });
    }
    return endpoints;
  }

  async #secrets(endpoint: Holder): Promise<Endpoint> {
    const { headers, withheldHeaders = [] } = await readHeaders(this.api, endpoint);
    if (!this.withSecrets) {
      const names = [...Object.keys(headers ?? {}), ...(withheldHeaders ?? [])];
      return names.length > 0 ? { withheldHeaders: names } : {};
    }
    const { secret, hasPrivateKey } = await readSecret(this.api, endpoint);
    if (hasPrivateKey)
      this.report.note("differs", endpoint.label, "The API never shows an Ed25519 private key, so it is left out");
    if (!withheldHeaders?.length) return { secret, headers };
    this.report.note(
      "differs",
      endpoint.label,
      'The API never shows the value of a sensitive header. Add it to "headers"',
    );
    return { secret, headers, withheldHeaders };
  }
}

function writePrivately(file: string, text: string): void {
  // A new file, because an existing one would keep its permissions.
  const draft = `${file}.partial-${crypto.randomUUID()}`;
  try {
    writeFileSync(draft, text, { mode: OWNER_ONLY, flush: true });
    renameSync(draft, file);
  } finally {
    rmSync(draft, { force: true });
  }
}

export async function exportConfiguration(cli: Cli, input: Input): Promise<void> {
  const { api, out } = cli;
  const file = input.file === "-" ? undefined : input.file;
  const concurrency = concurrencyOf(input.concurrency);
  if (file && !input.force && existsSync(file)) {
    throw new CliError(`${file} exists`, { hint: "Choose another name, or give --force to replace it." });
  }

  const exporter = new Exporter(api, input.secrets === true);
  const { report } = exporter;
  const eventTypes = (await listEventTypes<object>(api)).map((type) => fieldsOf(EventType, type));
  const applications = (await all(api.list<object>(APPLICATIONS))).map((app) => fieldsOf(Application, app));
  const storedSources = await all(api.list<SourceOut>(SOURCES));
  const sources = storedSources.map((source) => fieldsOf(Source, source));
  for (const source of storedSources.filter(({ hasSecret }) => hasSecret && input.secrets)) {
    report.note(
      "differs",
      holderOf(SOURCES, source).label,
      'The API never shows a provider\'s secret. Add it as "secret"',
    );
  }

  const bar = out.progress("Reading", { total: applications.length + sources.length });
  for (const [collection, items] of [
    [APPLICATIONS, applications],
    [SOURCES, sources],
  ] as const) {
    await eachAtOnce<Application | Source>(items, concurrency, async (item) => {
      item.endpoints = await exporter.endpoints(holderOf(collection, { ...item, id: item.id as string }));
      bar.done++;
    });
  }
  const alertEndpoints = await exporter.endpoints(ALERTS);
  bar.end();

  const configuration: Configuration = {
    hookwright: DOCUMENT_VERSION,
    eventTypes,
    applications,
    sources,
    alertEndpoints,
  };
  const text = `${JSON.stringify(configuration, null, 2)}\n`;
  if (file) {
    writePrivately(file, text);
    const parts = [
      plural(applications.length, "application"),
      plural(eventTypes.length, "event type"),
      plural(sources.length, "source"),
    ];
    out.line(`Wrote ${file}, ${input.secrets ? "with" : "without"} secrets: ${parts.join(", ")}.`);
    out.json({ file, notes: report.notes });
  } else if (out.isJson) out.json(configuration);
  else out.bytes(text);
  report.printNotes((...parts) => out.note(...parts));
}
