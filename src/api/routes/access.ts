import type { Identity } from "../../model/access.ts";
import {
  ApplicationTokenExpireIn,
  AppPortalAccessIn,
  AppPortalAccessOut,
  AuditEntryOut,
  AuditQuery,
  NewTokenOut,
  ResumedSessionOut,
  SessionOut,
  SignInIn,
  SourcePortalAccessIn,
  TokenIn,
  TokenOut,
} from "../../model/schemas/access.ts";
import { PageQuery, pageOf } from "../../model/schemas/common.ts";
import { KIB } from "../../model/units.ts";
import { SESSION_LIFETIME, Sessions } from "../../service/sessions.ts";
import { validate } from "../../service/validate.ts";
import { refuseForgery, sessionCookie, sessionSecretOf } from "../cookie.ts";
import { Answer, type Route, route } from "../route.ts";
import { SOURCES, TENANTS, under } from "./family.ts";

const sessionRoutes: Route[] = [
  route({
    id: "session.create",
    method: "POST",
    path: "/session",
    summary: "Sign in to the dashboard: exchange a token for a cookie. Needs the header X-Hookwright-CSRF",
    access: "open",
    body: SignInIn,
    bodyLimit: () => 8 * KIB,
    response: SessionOut,
    async handle({ core, request, body }) {
      refuseForgery(request);
      const sessions = core.one(Sessions);
      const { secret, identity } = await sessions.signIn(validate(SignInIn, body).token, request.ip);
      request.token = identity;
      const cookie = sessionCookie(request, core.settings, secret, SESSION_LIFETIME);
      return new Answer(200, await sessions.describe(identity), { "set-cookie": cookie });
    },
  }),
  route({
    id: "session.resume",
    method: "GET",
    path: "/session",
    summary: "The dashboard session that the cookie stands for, or null",
    access: "open",
    response: ResumedSessionOut,
    async handle({ core, request }) {
      refuseForgery(request);
      const sessions = core.one(Sessions);
      const secret = sessionSecretOf(request);
      const identity = secret && (await sessions.resume(secret));
      return { session: identity ? await sessions.describe(identity) : null };
    },
  }),
  route({
    id: "session.delete",
    method: "DELETE",
    path: "/session",
    summary: "Sign out of the dashboard. Needs the header X-Hookwright-CSRF",
    access: "open",
    async handle({ core, request }) {
      refuseForgery(request);
      const secret = sessionSecretOf(request);
      if (secret !== undefined) await core.one(Sessions).signOut(secret);
      return new Answer(204, undefined, { "set-cookie": sessionCookie(request, core.settings, "", 0) });
    },
  }),
  route({
    id: "session.get",
    method: "GET",
    path: "/api/v1/auth/session",
    summary: "Who the caller is and what it may do, with the operator's name, colour and logo",
    access: "signed-in",
    confined: true,
    response: SessionOut,
    handle: ({ core, request }) => core.one(Sessions).describe(request.token as Identity),
  }),
];

const tokenRoutes: Route[] = [
  route({
    id: "token.list",
    method: "GET",
    path: "/api/v1/auth/token",
    summary: "List API tokens",
    access: "admin",
    confined: true,
    query: PageQuery,
    response: pageOf(TokenOut),
    handle: ({ services, query }) => services.tokens.list(query),
  }),
  route({
    id: "token.create",
    method: "POST",
    path: "/api/v1/auth/token",
    summary: "Create an API token, which is shown only this once",
    access: "admin",
    confined: true,
    body: TokenIn,
    response: NewTokenOut,
    status: [201],
    handle: ({ services, body }) => services.tokens.create(body),
  }),
  route({
    id: "token.revoke",
    method: "DELETE",
    path: "/api/v1/auth/token/:id",
    summary: "Revoke an API token",
    access: "admin",
    confined: true,
    handle: ({ services, params }) => services.tokens.revoke(params.id),
  }),
  route({
    id: "audit.list",
    method: "GET",
    path: "/api/v1/audit",
    summary: "List the audit log, newest first",
    access: "admin",
    confined: true,
    query: AuditQuery,
    response: pageOf(AuditEntryOut),
    handle: ({ services, query }) => services.audit.list(query),
  }),
];

const expireAll = route({
  id: "authentication.expireAll",
  method: "POST",
  path: "/:app/expire-all",
  summary: "End portal links, now or after a delay",
  access: "admin",
  body: ApplicationTokenExpireIn,
  handle: ({ services, params, body }) => services.portal.expireAll(params.app, body),
});

const portalRoutes: Route[] = [
  route({
    id: "authentication.appPortalAccess",
    method: "POST",
    path: "/api/v1/auth/app-portal-access/:app",
    summary: "Make a link to an application's portal",
    access: "admin",
    body: AppPortalAccessIn,
    response: AppPortalAccessOut,
    handle: ({ services, params, body }) => services.portal.link(params.app, body),
  }),
  route({
    id: "authentication.dashboardAccess",
    method: "POST",
    path: "/api/v1/auth/dashboard-access/:app",
    summary: "The 1.x SDKs' way to make a portal link, with every capability",
    access: "admin",
    response: AppPortalAccessOut,
    handle: ({ services, params }) => services.portal.link(params.app),
  }),
  route({
    id: "authentication.logout",
    method: "POST",
    path: "/api/v1/auth/logout",
    summary: "End the portal link that the caller came by",
    access: "signed-in",
    confined: true,
    handle: ({ services }) => services.portal.logout(),
  }),
  ...under({ ...TENANTS, base: "/api/v1/auth/app/:app" }, [expireAll]),
  ...under(SOURCES, [
    expireAll,
    route({
      id: "authentication.consumerPortalAccess",
      method: "POST",
      path: "/:app/dashboard",
      summary: "Make a link to a source's portal",
      access: "admin",
      body: SourcePortalAccessIn,
      response: AppPortalAccessOut,
      handle: ({ services, params, body }) => services.portal.link(params.app, body),
    }),
  ]),
];

export const accessRoutes: Route[] = [...sessionRoutes, ...tokenRoutes, ...portalRoutes];
