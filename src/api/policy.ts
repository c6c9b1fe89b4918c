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
  "endpoint.getOwnership": null,
  "endpoint.challenge": null,
  "endpoint.sendCode": null,
  "endpoint.confirmCode": "change",
  "endpoint.sendExample": null,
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
  "message.poller.poll": null,
  "message.poller.consumerPoll": null,
  "message.poller.consumerSeek": "replay",
};

/** What applications and sources both have. */
const SHARED: Policies = {
  ...ENDPOINTS,
  ...HISTORY,
  "endpoint.recover": "replay",
  "endpoint.replayMissing": "replay",
  "endpoint.bulkReplay": "replay",
  "message.reveal": "reveal",
  "message.expungeContent": "expunge",
  "message.bulkExpungeContent": "expunge",
  "message.expungeAllContents": "expunge",
  "messageAttempt.expungeContent": "expunge",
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
  ...within("ingest.source.", {
    list: null,
    get: null,
    create: "change",
    upsert: "change",
    patch: "change",
    delete: "deletion",
    rotateToken: "rotation",
    listRejections: null,
    getStats: null,
    listUnhandled: null,
  }),
  ...within("ingest.", { receive: null, receiveByPut: null, receiveByGet: null, "provider.list": null }),
  ...within("deadLetter.", { list: null, count: null, groups: null, replay: "replay", discard: "discard" }),
  ...within("backgroundTask.", { list: null, get: null }),
  ...within("statistics.", { aggregateAppStats: null, aggregateEventTypes: null }),
  ...within("environment.", { export: null, import: "change" }),
  ...within("insight.", { overview: null, attention: null, search: null, messages: null }),
  "destination.create": "change",
  "audit.list": null,
  "health.get": null,
  "health.ready": null,
  "metrics.get": null,
  "openapi.get": null,
};
