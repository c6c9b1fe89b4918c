import type { FastifyRequest } from "fastify";
import { permits, type TokenRecord } from "../model/access.ts";
import { forbidden, unauthenticated } from "../model/errors.ts";
import { Authenticator } from "../service/authenticator.ts";
import type { Core } from "../service/core.ts";
import type { Route } from "./route.ts";

export function authenticate(core: Core, request: FastifyRequest): TokenRecord | Promise<TokenRecord> {
  const header = request.headers.authorization;
  if (header?.slice(0, 7).toLowerCase() !== "bearer ")
    throw unauthenticated("Send the token as Authorization: Bearer <token>");
  return core.one(Authenticator).authenticate(header.slice(7).trim());
}

export function authorize(token: TokenRecord, { access, path, confined }: Route): void {
  if (!permits(token, access)) throw forbidden("This token may not do that");
  if (token.appKey !== null && !confined && !path.includes(":app"))
    throw forbidden("This token is bound to one application");
}
