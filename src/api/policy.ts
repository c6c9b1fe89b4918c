import type { AuditKind } from "../model/access.ts";

/** What a route leaves in the audit log, or null for nothing. */
type Policies = Record<string, AuditKind | null>;

function within(prefix: string, policies: Policies): Policies {
  return Object.fromEntries(Object.entries(policies).map(([id, kind]) => [prefix + id, kind]));
}

const ENDPOINTS: Policies = {
  "endpoint.list": null,
  "endpoint.get": null,
  "endpoint.create": "change",
  "endpoint.upsert": "change",
  "endpoint.patch": "change",
  "endpoint.delete": "deletion",
  "endpoint.pause": "change",
  "endpoint.resume": "change",
  "endpoint.getSecret": "reveal",
  "endpoint.rotateSecret": "rotation",
  "endpoint.getHeaders": "reveal",
  "endpoint.setHeaders": "change",
  "endpoint.patchHeaders": "change",
  "endpoint.getStats": null,
  "endpoint.getAttemptStats": null,
};

const HISTORY: Policies = {
  "message.list": null,
  "message.get": null,
  "message.getContent": null,
  "messageAttempt.listByEndpoint": null,
  "messageAttempt.listByMsg": null,
  "messageAttempt.listAttemptedMessages": null,
  "messageAttempt.listAttemptedDestinations": null,
  "messageAttempt.get": null,
  "messageAttempt.resend": "replay",
};

/** What applications and sources both have. */
const SHARED: Policies = {
  ...ENDPOINTS,
  ...HISTORY,
  "message.reveal": "reveal",
  "authentication.expireAll": "token",
};

/**
 * Every route whose access has been reviewed, by its id. Any other is refused to all but an unbound admin token, and
 * test/access/walk.test.ts fails until it is here.
 */
export const POLICIES: Readonly<Policies> = {
  ...SHARED,
  ...within("ingest.", { ...SHARED, "authentication.consumerPortalAccess": "token" }),
  ...within("operationalWebhook.", { ...ENDPOINTS, ...HISTORY }),
  ...within("application.", { list: null, get: null, create: null, upsert: null, patch: null, delete: "deletion" }),
  ...within("message.", { create: null, createBatch: null, precheck: null, listRejections: null }),
  ...within("eventType.", {
    list: null,
    get: null,
    create: "change",
    importOpenapi: "change",
    upsert: "change",
    patch: "change",
    delete: "deletion",
  }),
  ...within("authentication.", { appPortalAccess: "token", dashboardAccess: "token", logout: "token" }),
  ...within("session.", { create: "sign-in", resume: null, get: null, delete: null }),
  ...within("token.", { list: null, create: "token", revoke: "token" }),
  "audit.list": null,
  "health.get": null,
  "health.ready": null,
  "openapi.get": null,
};
