import type { FastifyRequest } from "fastify";
import { type Identity, permits } from "../model/access.ts";
import { forbidden, unauthenticated } from "../model/errors.ts";
import { Authenticator } from "../service/authenticator.ts";
import type { Core } from "../service/core.ts";
import { Sessions } from "../service/sessions.ts";
import { refuseForgery, sessionSecretOf } from "./cookie.ts";
import { POLICIES } from "./policy.ts";
import type { Route } from "./route.ts";

async function resume(core: Core, secret: string): Promise<Identity> {
  const identity = await core.one(Sessions).resume(secret);
  if (!identity) throw unauthenticated("The session has ended. Sign in again");
  return identity;
}

/** A bearer token wins over a cookie, so the portal never acts as an operator who is signed in beside it. */
export function authenticate(core: Core, request: FastifyRequest): Identity | Promise<Identity> {
  const header = request.headers.authorization;
  if (header !== undefined && header.slice(0, 6).toLowerCase() === "bearer")
    return core.one(Authenticator).authenticate(header.slice(7).trim(), request);
  const secret = sessionSecretOf(request);
  if (secret === undefined) throw unauthenticated("Send the token as Authorization: Bearer <token>");
  refuseForgery(request);
  return resume(core, secret);
}

export function authorizer({ access, id, path, confined }: Route): (token: Identity) => void {
  const takesBound = confined || path.includes(":app");
  const listed = Object.hasOwn(POLICIES, id);
  return (token) => {
    if (!listed && (token.role !== "admin" || token.appKey !== null))
      throw forbidden("Only an unbound admin token may do that");
    if (!permits(token, access)) throw forbidden("This token may not do that");
    if (token.appKey !== null && !takesBound) throw forbidden("This token is bound to one application");
  };
}
