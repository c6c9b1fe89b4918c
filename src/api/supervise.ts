import { type Identity, type Masking, maskingOf } from "../model/access.ts";
import { appByName, unknownApp } from "../service/binding.ts";
import { refuseOperatorsEndpoint, withheld } from "../service/withholding.ts";
import { audit } from "./audit.ts";
import { POLICIES } from "./policy.ts";
import { presenterFor } from "./presenter.ts";
import { Answer, type AnyCall, type Route } from "./route.ts";

const PRIVATE = { "cache-control": "no-store", "x-content-type-options": "nosniff" };

/** A consumer needs the exact bytes, and so does an admin who asks for them on the record. */
function maskingAt({ access, id }: Route, token: Identity): Masking {
  return access === "poll" || (access === "admin" && POLICIES[id] === "reveal") ? "none" : maskingOf(token);
}

async function limitCustomer({ access, path }: Route, { core, params, body }: AnyCall, appKey: number): Promise<void> {
  const { endpoint } = params as { endpoint?: string };
  if (endpoint === undefined || access === "read") return;
  const headers = path.endsWith("/headers") || Boolean((body as { headers?: unknown } | null | undefined)?.headers);
  await refuseOperatorsEndpoint(core, appKey, endpoint, headers);
}

/**
 * Puts confinement, masking and the audit log around a route's handler. Sending and receiving go without: they answer
 * only with what their caller gave, and `Messages` confines a bound token itself.
 */
export function supervised(route: Route): Route["handle"] {
  const { access, id, kind = "tenant", path } = route;
  if (access === "send" || (access === "open" && path !== "/session")) return route.handle;
  const audited = POLICIES[id];
  return async (call) => {
    const { core, caller, reply, request } = call;
    const { token } = request;
    reply.headers(PRIVATE);
    const { app: name } = request.params as { app?: string };
    const app = name !== undefined && (audited || token?.appKey) ? await appByName(core, kind, name) : undefined;
    // The services check this too. Here it also covers those that would create what they do not find.
    if (name !== undefined && token?.appKey && token.appKey !== app?.key) throw unknownApp(kind, name);
    if (token?.role === "portal" && app) await limitCustomer(route, call, app.key);
    if (token) caller.presenter = await presenterFor(core, maskingAt(route, token));

    const result = await route.handle(call);
    const body = result instanceof Answer ? result.body : result;
    if (audited) await audit(audited, route, call, app, body);
    if (token?.role !== "support" && token?.role !== "portal") return result;
    const shown = await withheld(core, token.role, body);
    return result instanceof Answer ? new Answer(result.status, shown, result.headers) : shown;
  };
}
