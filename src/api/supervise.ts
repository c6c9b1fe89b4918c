import { appByName, unknownApp } from "../service/binding.ts";
import type { Route } from "./route.ts";

const PRIVATE = { "cache-control": "no-store", "x-content-type-options": "nosniff" };

export function supervised(route: Route): Route["handle"] {
  const { access, kind = "tenant" } = route;
  if (access === "send" || access === "open") return route.handle;
  return async (call) => {
    const { core, reply, request } = call;
    const { app: name } = request.params as { app?: string };
    reply.headers(PRIVATE);
    const bound = request.token?.appKey;
    if (bound && name !== undefined && (await appByName(core, kind, name))?.key !== bound) throw unknownApp(kind, name);
    return route.handle(call);
  };
}
