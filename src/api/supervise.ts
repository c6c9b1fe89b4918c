import { type Identity, type Masking, maskingOf } from "../model/access.ts";
import { forbidden } from "../model/errors.ts";
import type { ApplicationRecord } from "../model/records.ts";
import { appByName, refuseOperatorsEndpoint, unknownApp } from "../service/binding.ts";
import { withheld } from "../service/withholding.ts";
import { audit } from "./audit.ts";
import { Load } from "./load.ts";
import { POLICIES } from "./policy.ts";
import { presenterFor } from "./presenter.ts";
import { Answer, type AnyCall, type Route } from "./route.ts";

const PRIVATE = { "cache-control": "no-store", "x-content-type-options": "nosniff" };

/** A consumer needs the exact bytes, and so does an admin who asks for them on the record. */
function maskingAt({ access, id }: Route, token: Identity): Masking {
  return access === "poll" || (access === "admin" && POLICIES[id] === "reveal") ? "none" : maskingOf(token);
}

async function limitCustomer(
  { access, id, path }: Route,
  { core, params, body }: AnyCall,
  appKey: number,
): Promise<void> {
  if (access === "read") return;
  const { endpoint } = params as { endpoint?: string };
  const given = (body ?? {}) as { endpoint?: unknown; headers?: unknown };
  if (endpoint)
    await refuseOperatorsEndpoint(core, appKey, endpoint, path.endsWith("/headers") || Boolean(given.headers));
  else if (id.startsWith("deadLetter.")) await refuseOperatorsEndpoint(core, appKey, given.endpoint, false);
}

/** With a free choice of uid, an application could take one that the operator will later use for another customer. */
function refuseRenaming({ body }: AnyCall, app: ApplicationRecord): void {
  const { uid } = (body ?? {}) as { uid?: unknown };
  if (uid && uid !== app.uid) throw forbidden("A bound token cannot change the uid of what it is bound to");
}

/**
 * Puts confinement, masking and the audit log around a route's handler. Sending and receiving go without: they answer
 * only with what their caller gave, and `Messages` confines a bound token itself.
 */
export function supervised(route: Route): Route["handle"] {
  const { access, id, kind = "tenant", path } = route;
  if (access === "send" || (access === "open" && path !== "/session")) return route.handle;
  const audited = POLICIES[id];
  const handle: Route["handle"] = async (call) => {
    const { core, caller, reply, request } = call;
    const { token } = request;
    reply.headers(PRIVATE);
    const { app: name } = request.params as { app?: string };
    const app = name !== undefined && (audited || token?.appKey) ? await appByName(core, kind, name) : undefined;
    // The services check this too. Here it also covers those that would create what they do not find.
    if (name !== undefined && token?.appKey && token.appKey !== app?.key) throw unknownApp(kind, name);
    if (token?.appKey && app && path.endsWith("/:app")) refuseRenaming(call, app);
    if (token?.appKey && token.role === "portal") await limitCustomer(route, call, token.appKey);
    if (token) caller.presenter = await presenterFor(core, maskingAt(route, token));

    const result = await route.handle(call);
    const body = result instanceof Answer ? result.body : result;
    if (audited) await audit(audited, route, call, app, body);
    if (token?.role !== "support" && token?.role !== "portal") return result;
    const shown = await withheld(core, token.role, body);
    return result instanceof Answer ? new Answer(result.status, shown, result.headers) : shown;
  };
  return (call) => call.core.one(Load).during(call.request, () => handle(call));
}
