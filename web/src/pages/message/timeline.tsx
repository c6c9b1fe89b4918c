import { ArrowDown, Ban, Check, Clock, type LucideIcon, RotateCw, ShieldCheck, SquareTerminal, X } from "lucide-react";
import type { ReactNode } from "react";
import { apiOf, ok } from "../../api/client.ts";
import { EVERY, usePages } from "../../api/queries.ts";
import { can } from "../../api/session.ts";
import type { App, Attempt, Destination, Message } from "../../api/types.ts";
import { CAUSES, explain } from "../../lib/explain.ts";
import { formatDuration } from "../../lib/format.ts";
import { endpointPath } from "../../lib/paths.ts";
import { href } from "../../lib/router.ts";
import { deliveryCurl } from "../../lib/shell.ts";
import { nameOf, ResultBadge, StateBadge } from "../../parts/status.tsx";
import { ActionButton } from "../../ui/action.tsx";
import { Button } from "../../ui/button.tsx";
import { Code } from "../../ui/code.tsx";
import { Dialog, show } from "../../ui/dialog.tsx";
import { Loaded } from "../../ui/states.tsx";
import { Badge, Card, Fold, type Tone } from "../../ui/surfaces.tsx";
import { Pager } from "../../ui/table.tsx";
import { Ago, When } from "../../ui/time.tsx";

interface EntryProps {
  icon: LucideIcon;
  tone?: Tone;
  title: ReactNode;
  date?: string;
  children?: ReactNode;
}

function Entry({ icon: Icon, tone = "neutral", title, date, children }: EntryProps): ReactNode {
  return (
    <li data-tone={tone}>
      <Icon />
      <div className="timeline-entry">
        <div className="row">
          {title}
          {date && (
            <span className="timeline-date">
              <When date={date} />
            </span>
          )}
        </div>
        {children}
      </div>
    </li>
  );
}

const SUCCESSES = { http: "Delivered", handler: "The handler finished", pull: "Acknowledged" };

function AttemptEntry({
  attempt,
  endpoint,
  isLatest,
}: {
  attempt: Attempt;
  endpoint: Destination;
  isLatest: boolean;
}): ReactNode {
  const { response, responseStatusCode: status, responseDurationMs, url } = attempt;
  const failure = explain(attempt);
  const title = (
    <>
      <strong>{failure?.title ?? SUCCESSES[endpoint.kind]}</strong>
      {status > 0 && endpoint.kind === "http" && <ResultBadge attempt={attempt} />}
      <span className="muted">{formatDuration(responseDurationMs)}</span>
      {attempt.triggerType === 1 && <Badge>Manual</Badge>}
    </>
  );
  return (
    <Entry icon={failure ? X : Check} tone={failure ? "bad" : "good"} title={title} date={attempt.timestamp}>
      {isLatest && failure && <p className="muted">{failure.advice}</p>}
      {endpoint.kind === "http" && url && url !== endpoint.url && (
        <p className="muted">Sent to the earlier URL {url}</p>
      )}
      {response && (
        <Fold label={!failure || (status > 0 && endpoint.kind === "http") ? "Answer" : "Error"} open={isLatest}>
          <Code text={response} what="answer" />
        </Fold>
      )}
    </Entry>
  );
}

function waitOf({ verified, paused, breaker, kind, nextAttempt }: Destination): ReactNode {
  if (!verified) return "Held until the endpoint's ownership is proved";
  if (paused) return "Held while the endpoint is paused";
  if (kind === "pull") return "Waiting to be fetched and acknowledged";
  if (breaker === "open") return "Held while the endpoint's breaker is open";
  if (!nextAttempt || Date.parse(nextAttempt) <= Date.now())
    return kind === "handler" ? "Waiting for the handler" : "Being sent";
  return (
    <>
      Next attempt <Ago date={nextAttempt} />
    </>
  );
}

/** Where the delivery stands, unless its last attempt says it all. */
function Standing({ endpoint, tried }: { endpoint: Destination; tried: boolean }): ReactNode {
  const { state, cause, nextAttempt } = endpoint;
  if (state === "succeeded")
    return !tried && <Entry icon={Check} tone="good" title={<strong>{SUCCESSES[endpoint.kind]}</strong>} />;
  if (state === "pending") {
    const scheduled = nextAttempt && Date.parse(nextAttempt) > Date.now() ? nextAttempt : undefined;
    return <Entry icon={Clock} tone="warn" title={<strong>{waitOf(endpoint)}</strong>} date={scheduled} />;
  }
  const isOwnCause = state === "cancelled" || cause === "expired" || cause === "disabled";
  return (
    <Entry
      icon={Ban}
      tone={state === "dead" ? "bad" : "neutral"}
      title={<strong>{state === "dead" ? "No more attempts" : "Cancelled"}</strong>}
    >
      <p className="muted">
        {cause && isOwnCause && `${CAUSES[cause].advice} `}
        {state === "dead" && "It stays a dead letter until it is sent again."}
      </p>
    </Entry>
  );
}

function CurlDialog({ endpoint, message, body }: { endpoint: Destination; message: Message; body: string }): ReactNode {
  const { url, signatureSchemes: schemes } = endpoint;
  const script = deliveryCurl({
    url,
    schemes,
    id: message.id,
    contentType: message.contentType ?? "application/json",
    body,
  });
  return (
    <Dialog title="Copy as curl">
      <p>
        This posts the payload as it is shown here, with a fresh signature. Set <code>WEBHOOK_SECRET</code> to the
        endpoint's secret first. Custom headers, credentials and Ed25519 signatures are left out.
      </p>
      <Code raw text={script} what="command" />
    </Dialog>
  );
}

interface TimelineProps {
  app: App;
  message: Message;
  endpoint: Destination;
  /** The payload, if it is still kept and is text. */
  body: string | undefined;
}

/** One delivery's story, oldest first. */
export function Timeline({ app, message, endpoint, body }: TimelineProps): ReactNode {
  const path = { app: app.id, message: message.id, endpoint: endpoint.id };
  const attempts = usePages(
    ["attempts", path, endpoint.state],
    (cursor) =>
      apiOf(app).GET("/api/v1/app/{app}/attempt/msg/{message}", {
        params: { path, query: { ...cursor, endpoint_id: endpoint.id } },
      }),
    endpoint.state === "pending" ? EVERY.live : EVERY.seldom,
  );
  const isReceived = app.kind === "source" && !message.example;
  const resend = (): Promise<unknown> =>
    ok(apiOf(app).POST("/api/v1/app/{app}/msg/{message}/endpoint/{endpoint}/resend", { params: { path } }));
  const actions = (
    <>
      {endpoint.kind === "http" && body?.includes("\0") === false && (
        <Button small icon={SquareTerminal} onClick={() => show(<CurlDialog {...{ endpoint, message, body }} />)}>
          Copy as curl
        </Button>
      )}
      {can("create-attempts") && !endpoint.deleted && (
        <ActionButton small icon={RotateCw} run={resend} done="Queued to be sent again.">
          Resend
        </ActionButton>
      )}
    </>
  );
  const title = (
    <span className="timeline-title">
      <StateBadge state={endpoint.state} />
      {endpoint.deleted ? (
        <span className="clip">{nameOf(endpoint)} (deleted)</span>
      ) : (
        <a className="clip" title={nameOf(endpoint)} href={href(endpointPath(app, endpoint.id))}>
          {nameOf(endpoint)}
        </a>
      )}
    </span>
  );
  return (
    <Card flush title={title} actions={actions}>
      <Loaded query={attempts.query}>
        {({ data }) => (
          <ol className="timeline card-body">
            <Entry
              icon={ArrowDown}
              title={<strong>{isReceived ? "Received" : "Accepted"}</strong>}
              date={message.timestamp}
            />
            {isReceived && <Verified message={message} />}
            {data.toReversed().map((attempt) => (
              <AttemptEntry key={attempt.id} attempt={attempt} endpoint={endpoint} isLatest={attempt === data[0]} />
            ))}
            <Standing endpoint={endpoint} tried={data.length > 0} />
          </ol>
        )}
      </Loaded>
      <Pager pages={attempts} />
    </Card>
  );
}

function Verified({ message }: { message: Message }): ReactNode {
  if (message.reconciled)
    return <Entry icon={ShieldCheck} title={<strong>Added by reconciliation, not by a webhook</strong>} />;
  return <Entry icon={ShieldCheck} tone="good" title={<strong>Passed the source's verification</strong>} />;
}
