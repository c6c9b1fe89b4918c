import type { MessageSummaryOut, SearchHit, SearchOut } from "../../model/schemas/insight.ts";
import type { AttemptOut, MessageEndpointOut } from "../../model/schemas/messages.ts";
import { type Api, path } from "../frame/api.ts";
import type { Cli } from "../frame/cli.ts";
import { CliError } from "../frame/errors.ts";
import type { Output } from "../frame/output.ts";
import { bold, cyan, dim, formatSpan, formatTime, red, type Text } from "../frame/text.ts";
import { addressOf, healthOf } from "../manage/endpoints.ts";
import { baseOf, labelOf } from "../manage/owner.ts";
import { CAUSES, excerpt, FAILED, outcomeText, PASSED, stateText } from "../outcome.ts";
import { passedOver } from "./passed-over.ts";

type Delivery = MessageEndpointOut & { attempts: AttemptOut[] };

async function deliveriesOf(api: Api, { app, id }: MessageSummaryOut): Promise<Delivery[]> {
  const base = baseOf(app);
  const deliveries = new Map<string, Delivery>();
  for await (const delivery of api.list<MessageEndpointOut>(base + path`/msg/${id}/endpoint`)) {
    deliveries.set(delivery.id, { ...delivery, attempts: [] });
  }
  for await (const attempt of api.list<AttemptOut>(base + path`/attempt/msg/${id}`, { with_content: true })) {
    deliveries.get(attempt.endpointId)?.attempts.unshift(attempt);
  }
  return [...deliveries.values()];
}

/** What happens to the delivery next, or what the reader can do. */
function outlook(delivery: Delivery, { id, app }: MessageSummaryOut): Text {
  const { state, cause, nextAttempt, paused, verified, breaker, kind } = delivery;
  if (state === "succeeded") return undefined;
  const why = cause && cause !== "status" && `: ${CAUSES[cause]}`;
  if (state === "cancelled") return ["Cancelled", why, "."];
  if (state === "dead") {
    const first =
      delivery.disabled && `hookwright endpoint update ${labelOf(app)} ${delivery.uid ?? delivery.id} --enable, then `;
    return ["Given up", why, ". To send it again: ", first, `hookwright dead-letter replay ${id}`];
  }
  if (paused) return `Held until: hookwright endpoint resume ${labelOf(app)} ${delivery.uid ?? delivery.id}`;
  if (!verified) return "Held until the URL is proved to be the customer's.";
  if (kind === "pull") return "Waiting for a consumer to fetch and acknowledge it.";
  if (breaker === "open") return "Held until a probe gets through: the endpoint keeps failing.";
  const wait = nextAttempt ? Date.parse(nextAttempt) - Date.now() : 0;
  return wait > 0 ? `Next attempt in ${formatSpan(wait)}, at ${formatTime(nextAttempt as string)}.` : "Due now.";
}

function showDelivery(out: Output, delivery: Delivery, message: MessageSummaryOut): void {
  const { uid, id, state, attempts, url } = delivery;
  out.line();
  out.line(
    bold(`→ ${addressOf(delivery)}`),
    "  ",
    stateText(state),
    dim(`  endpoint ${uid ?? id}, now `),
    healthOf(delivery),
  );
  const rows = attempts.map((attempt) => [
    [attempt.status === 0 ? PASSED : FAILED, " ", formatTime(attempt.timestamp)],
    dim(`+${formatSpan(Math.max(0, Date.parse(attempt.timestamp) - Date.parse(message.timestamp)))}`),
    outcomeText(attempt.responseStatusCode, attempt.cause),
    formatSpan(attempt.responseDurationMs),
    [
      attempt.triggerType === 1 && "(replay) ",
      attempt.url !== url && `(to ${attempt.url}) `,
      dim(excerpt(attempt.response)),
    ],
  ]);
  out.table([], rows, "  ");
  const last = attempts.at(-1)?.responseStatusCode;
  if (last === 401 || last === 403) out.line("  The receiver may have the wrong secret: `hookwright probe` tests it.");
  const next = outlook(delivery, message);
  if (next) out.line("  ", next);
}

async function showMessage({ api, out }: Cli, message: MessageSummaryOut): Promise<void> {
  const { id, app, eventType, timestamp, deliverAt, resource } = message;
  const deliveries = await deliveriesOf(api, message);
  const notOwed = await passedOver(
    api,
    message,
    deliveries.map((delivery) => delivery.id),
  );
  out.json({ kind: "message", ...message, payload: undefined, endpoints: deliveries, notOwed });
  out.line(bold(id), "  ", cyan(eventType), "  ", stateText(message.state));
  const arrival = app.kind !== "source" ? "accepted" : message.reconciled ? "reconciled" : "received";
  out.fields({
    [app.kind === "source" ? "source" : "application"]: `${app.name} (${app.uid ?? app.id})`,
    [arrival]: `${formatTime(timestamp)}, ${formatSpan(Math.max(0, Date.now() - Date.parse(timestamp)))} ago`,
    "scheduled for": deliverAt && formatTime(deliverAt),
    "event id": message.eventId,
    "provider's id": message.providerId,
    resource: resource && [resource.id, resource.version].join(" ").trim(),
    channels: message.channels?.join(", "),
    tags: message.tags?.join(", "),
    body: dim(`hookwright message get ${labelOf(app)} ${id}`),
  });
  if (deliveries.length === 0) out.line("No endpoint was owed it: none was enabled and subscribed to it at the time.");
  for (const delivery of deliveries) showDelivery(out, delivery, message);
  if (notOwed.length > 0) out.line();
  for (const { endpoint, reason } of notOwed) out.line(dim(`Not owed to ${endpoint}, which ${reason}.`));
}

function showOther(out: Output, hit: SearchHit): void {
  const { app, rejection, endpoint } = hit;
  out.json(hit);
  if (rejection) {
    out.line(bold(rejection.id), "  ", cyan(rejection.eventType), "  ", red("rejected"));
    out.line(`  It was sent to ${labelOf(app)} in a transaction, and refused after the commit: `, rejection.reason);
  } else if (endpoint) out.line(`That is an endpoint: hookwright message list --endpoint ${endpoint.id}`);
  else out.line(`That is ${app.name}: hookwright message list --app ${labelOf(app)}`);
}

export async function trace(cli: Cli, { id }: { id: string }): Promise<void> {
  const { data, done } = await cli.api.get<SearchOut>("search", { id: id.trim() });
  if (data.length === 0) {
    const hint =
      "It never arrived, or retention has removed it. `hookwright source rejections` shows what a source refused, " +
      "and `hookwright logs` what a proxy did.";
    throw new CliError(`nothing has the id "${id}"`, { hint });
  }
  for (const [index, hit] of data.entries()) {
    if (index > 0) cli.out.line();
    if (hit.message) await showMessage(cli, hit.message);
    else showOther(cli.out, hit);
  }
  if (!done) cli.out.note("More applications have a message with this id.");
}
