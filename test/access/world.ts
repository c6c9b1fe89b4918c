import { hashToken } from "../../src/service/token-issue.ts";
import type { TestNode } from "../support/harness.ts";
import { until } from "../support/until.ts";
import { postSigned } from "./support.ts";

export type Kind = "tenant" | "source";

/** A tenant or a source with one of everything. Whatever holds text holds its uid. */
export async function populate(node: TestNode, kind: Kind, uid: string, failingUrl: string) {
  const { hooks } = node;
  const services = kind === "tenant" ? hooks : hooks.inbox;
  const owner = kind === "tenant" ? { app: uid } : { source: uid };
  const source =
    kind === "source"
      ? await hooks.sources.create({ uid, provider: "github", secret: `${uid}-provider-secret` })
      : undefined;
  const app = source ?? (await hooks.applications.create({ name: uid, uid }));
  const endpoint = await services.endpoints.create(uid, {
    url: `${failingUrl}/${uid}?key=query-secret`,
    headers: { "x-of": uid },
  });
  const poller = await services.endpoints.create(uid, { kind: "pull" });
  const payload = JSON.stringify({ of: uid, value: "payload-value", card: "sensitive-value" });
  if (source) {
    for (const secret of [`${uid}-provider-secret`, "wrong"])
      await postSigned(`${source.ingestUrl}`, secret, payload, `${uid}-event`);
  } else await hooks.messages.send(uid, { eventType: "paid", eventId: `${uid}-event`, payload });
  const letter = await until(async () => (await hooks.deadLetters.list(owner)).data[0]);
  const [attempt] = (await services.attempts.listByEndpoint(uid, endpoint.id)).data;
  const task = await hooks.tasks.wait((await hooks.deadLetters.replay({ ...owner, eventType: "none" })).id);
  const token = await hooks.tokens.create({ name: uid, role: "support", ...owner });
  const link = await services.portal.link(uid);
  const { key } = await services.endpoints.getSecret(uid, endpoint.id);
  const ids = {
    app: app.id,
    endpoint: endpoint.id,
    poller: poller.id,
    message: letter.msgId,
    attempt: `${attempt?.id}`,
    task: task.id,
    id: token.id,
  };
  return {
    kind,
    uid,
    owner,
    ids,
    deadLetter: letter.id,
    key,
    ingestToken: source?.ingestToken ?? undefined,
    marks: [uid, key, ...Object.values(ids)],
    /** All that a request could change. */
    async state() {
      const { data: endpoints } = await services.endpoints.list(uid);
      return {
        app: await (source ? hooks.sources.get(uid) : hooks.applications.get(uid)),
        // Health is written a moment after the attempt.
        endpoints: endpoints.map(({ failingSince, updatedAt, ...rest }) => rest),
        secret: await services.endpoints.getSecret(uid, endpoint.id),
        headers: await services.endpoints.getHeaders(uid, endpoint.id),
        messages: await services.messages.list(uid),
        deliveries: (await services.attempts.listDestinations(uid, ids.message)).data.map(({ state }) => state),
        attempts: await services.attempts.listByMessage(uid, ids.message),
        tokens: await Promise.all(
          [token, link].map(({ token }) => node.core.store.read("findToken", hashToken(token))),
        ),
        audit: (await hooks.audit.list(owner)).data.filter(({ action }) => action !== "authentication.logout"),
      };
    },
  };
}

export type Holdings = Awaited<ReturnType<typeof populate>>;
