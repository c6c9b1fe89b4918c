import type { AuditKind, AuditRecord, Identity } from "../model/access.ts";
import { formatDate } from "../model/dates.ts";
import { keyAt, LAST_KEY, timeOfKey } from "../model/ids.ts";
import type { ApplicationRecord } from "../model/records.ts";
import { type AuditEntryOut, AuditQuery } from "../model/schemas/access.ts";
import type { Page } from "../model/schemas/common.ts";
import { chosenApp } from "./binding.ts";
import type { Core } from "./core.ts";
import { keyCursor, paginate } from "./paging.ts";
import { Service } from "./service.ts";
import { windowOf } from "./time-window.ts";
import { validateQuery } from "./validate.ts";
import { boundView } from "./views.ts";

export interface Deed {
  kind: AuditKind;
  action: string;
  /** Absent in the library. */
  token?: Identity;
  address?: string;
  app: ApplicationRecord | undefined;
  target: Record<string, string>;
}

type Details = Omit<AuditEntryOut, "id" | "timestamp" | "kind">;

/** Names are copied into the entry, because it outlives the token and the application. */
export async function recordDeed(core: Core, { kind, action, token, address, app, target }: Deed): Promise<void> {
  const actor: Details["actor"] = {
    via: !token ? "library" : token.byCookie ? "dashboard" : "token",
    tokenId: token?.id ?? null,
    name: token?.name ?? null,
    role: token?.role ?? null,
    sessionId: token?.sessionId ?? null,
    address: address ?? null,
  };
  const details = JSON.stringify({ action, actor, application: boundView(app), target } satisfies Details);
  await core.store.write("recordAudit", { key: core.keys.next(), kind, appKey: app?.key ?? null, details });
}

function entryView({ key, kind, details }: AuditRecord): AuditEntryOut {
  return { id: String(key), timestamp: formatDate(timeOfKey(key)), kind, ...(JSON.parse(details) as Details) };
}

/** Who revealed, rotated, replayed or deleted what, and when. */
export class Audit extends Service {
  /** Newest first. */
  async list(options: AuditQuery = {}): Promise<Page<AuditEntryOut>> {
    const query = validateQuery(AuditQuery, options);
    const { since = 0, until } = windowOf(query, "query");
    const selection = {
      from: keyAt(since),
      before: until === undefined ? LAST_KEY : keyAt(until),
      appKey: (await chosenApp(this.core, this.caller.token, query, "query", ["tenant", "source"]))?.record.key,
      kind: query.kind ?? undefined,
    };
    return paginate(query, {
      descending: true,
      parse: keyCursor,
      read: (range) => this.core.store.read("listAudit", { ...range, ...selection }),
      cursorOf: ({ key }) => String(key),
      view: entryView,
    });
  }
}
