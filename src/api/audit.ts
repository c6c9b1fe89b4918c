import type { TObject, TSchema } from "typebox";
import type { AuditKind } from "../model/access.ts";
import { unavailable } from "../model/errors.ts";
import { ALERTS_APP, type ApplicationRecord } from "../model/records.ts";
import type { BoundApplicationOut } from "../model/schemas/access.ts";
import { recordDeed } from "../service/audit.ts";
import { appByKey, appByName } from "../service/binding.ts";
import type { AnyCall, Route } from "./route.ts";

/** Their answers hold a secret, and are not given unless the entry was written. */
const DISCLOSING = new Set<AuditKind>(["reveal", "rotation", "token", "sign-in"]);

/** All that is ever copied from a request or its answer, so that no secret can get into the log. */
const TARGET_FIELDS = [
  "id",
  "name",
  "role",
  "sessionId",
  "readOnly",
  "app",
  "source",
  "endpoint",
  "eventType",
  "cause",
  "since",
  "until",
  "ids",
  "messages",
  "sessionIds",
  "capabilities",
];
const LONGEST_FIELD = 2048;

function targetFields(schema: TSchema | undefined, value: unknown): Record<string, string> {
  const fields = (value ?? {}) as Record<string, unknown>;
  const given = TARGET_FIELDS.filter(
    (name) => (!schema || name in ((schema as TObject).properties ?? {})) && (fields[name] ?? null) !== null,
  );
  return Object.fromEntries(given.map((name) => [name, String(fields[name]).slice(0, LONGEST_FIELD)]));
}

/** For a request whose path names no application, or one that the request itself has made. */
async function appConcerned(
  { kind }: Route,
  { core, request }: AnyCall,
  target: Record<string, string>,
  answer: unknown,
): Promise<ApplicationRecord | undefined> {
  const { application } = (answer ?? {}) as { application?: BoundApplicationOut | null };
  const { app } = request.params as { app?: string };
  if (kind === "alerts") return appByKey(core, ALERTS_APP.key);
  if (app !== undefined) return appByName(core, kind ?? "tenant", app);
  if (request.token?.appKey) return appByKey(core, request.token.appKey);
  if (application) return appByName(core, application.kind, application.id);
  const tenant = target.app === undefined ? undefined : await appByName(core, "tenant", target.app);
  const source = target.source ?? target.app ?? target.id;
  return tenant ?? (source === undefined ? undefined : appByName(core, "source", source));
}

/** Logs a request that has succeeded. `app` is the path's application as it was before the request. */
export async function audit(
  kind: AuditKind,
  route: Route,
  call: AnyCall,
  app: ApplicationRecord | undefined,
  answer: unknown,
): Promise<void> {
  const { core, request } = call;
  const { app: _, ...params } = request.params as Record<string, string>;
  const asked = route.body && targetFields(route.body, call.body);
  const target = { ...asked, ...targetFields(undefined, answer), ...params };
  const { token, ip: address } = request;
  try {
    const concerned = app ?? (await appConcerned(route, call, target, answer));
    await recordDeed(core, { kind, action: route.id, token, address, app: concerned, target });
  } catch (error) {
    core.log.error({ err: error, action: route.id, tokenId: token?.id, target }, "could not write to the audit log");
    if (DISCLOSING.has(kind)) throw unavailable("The audit log cannot be written, so the answer is withheld", error);
  }
}
