import { Ban, History, Pause, Pencil, Play, Send, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { apiOf, atEndpoint, ok } from "../../api/client.ts";
import { EVERY, useApi } from "../../api/queries.ts";
import { can, isPortal } from "../../api/session.ts";
import type { App, Endpoint, EndpointProps } from "../../api/types.ts";
import { pretty } from "../../lib/json.ts";
import { crumbsOf, endpointPath } from "../../lib/paths.ts";
import { usePlace } from "../../lib/router.ts";
import { LatencyChart, RangePicker, Totals, TrafficChart, useActivity } from "../../parts/activity.tsx";
import { Canonical } from "../../parts/canonical.tsx";
import { MessageList } from "../../parts/message-list.tsx";
import { HealthBadge, nameOf } from "../../parts/status.tsx";
import { TaskNotice } from "../../parts/tasks.tsx";
import { ActionButton, useAction } from "../../ui/action.tsx";
import { Button } from "../../ui/button.tsx";
import { Code } from "../../ui/code.tsx";
import { Copyable } from "../../ui/copy.tsx";
import { show } from "../../ui/dialog.tsx";
import { Menu } from "../../ui/menu.tsx";
import { Page, Tabs } from "../../ui/page.tsx";
import { Loaded } from "../../ui/states.tsx";
import { Card, Chips, Facts, Notice } from "../../ui/surfaces.tsx";
import { When } from "../../ui/time.tsx";
import { AttemptsCard } from "./attempts.tsx";
import { DeleteForm, DisableForm, RecoverForm, TestEventForm } from "./dialogs.tsx";
import { EndpointForm, SCHEMES } from "./form.tsx";
import { HeadersCard } from "./headers.tsx";
import { OwnershipCard } from "./ownership.tsx";
import { SecretCard } from "./secret.tsx";

const DISABLED_BECAUSE = {
  manual: "It gets no new messages. Enable it, then recover what it missed.",
  failing:
    "It failed for too long, and gets no new messages. Fix the receiver, enable it, then recover what it missed.",
  gone: "It answered 410 Gone, and gets no new messages. Enable it, then recover what it missed.",
};

/** Why deliveries are not flowing, with the way out. */
function Condition({ app, endpoint }: EndpointProps): ReactNode {
  const { disabledReason, paused, breaker, failingSince } = endpoint;
  const params = atEndpoint(app, endpoint.id);
  const enable = (): Promise<unknown> =>
    ok(apiOf(app).PATCH("/api/v1/app/{app}/endpoint/{endpoint}", { params, body: { disabled: false } }));
  const resume = (): Promise<unknown> =>
    ok(apiOf(app).POST("/api/v1/app/{app}/endpoint/{endpoint}/resume", { params }));
  const mayAct = can("manage-endpoint");
  if (disabledReason) {
    return (
      <Notice
        tone={disabledReason === "manual" ? "neutral" : "bad"}
        title="This endpoint is disabled"
        actions={
          mayAct && (
            <ActionButton run={enable} done="Endpoint enabled.">
              Enable
            </ActionButton>
          )
        }
      >
        {DISABLED_BECAUSE[disabledReason]}
      </Notice>
    );
  }
  if (paused) {
    return (
      <Notice
        tone="info"
        title="This endpoint is paused"
        actions={
          mayAct && (
            <ActionButton icon={Play} run={resume} done="Endpoint resumed.">
              Resume
            </ActionButton>
          )
        }
      >
        Its messages are held, and use up no attempts.
      </Notice>
    );
  }
  const since = failingSince && (
    <>
      No attempt has succeeded since <When date={failingSince} />.{" "}
    </>
  );
  if (breaker === "open")
    return (
      <Notice tone="bad" title="The circuit breaker is open">
        {since}Messages are held while single attempts probe the receiver, and flow again when it answers.
      </Notice>
    );
  return (
    since && (
      <Notice tone="warn" title="Deliveries are failing">
        {since}Open an attempt to see why.
      </Notice>
    )
  );
}

function Actions({ app, endpoint }: EndpointProps): ReactNode {
  const props = { app, endpoint };
  const pause = useAction(
    () => ok(apiOf(app).POST("/api/v1/app/{app}/endpoint/{endpoint}/pause", { params: atEndpoint(app, endpoint.id) })),
    "Endpoint paused.",
  );
  const isHandler = endpoint.kind === "handler";
  const mayManage = can("manage-endpoint") && !(isHandler && isPortal());
  const maySend = can("create-attempts") && !endpoint.disabled;
  return (
    <>
      {maySend && endpoint.verified && !isHandler && (
        <Button icon={Send} onClick={() => show(<TestEventForm {...props} />)}>
          Send test event
        </Button>
      )}
      {mayManage && !isHandler && (
        <Button icon={Pencil} onClick={() => show(<EndpointForm {...props} />)}>
          Edit
        </Button>
      )}
      <Menu
        items={[
          maySend &&
            app.kind !== "alerts" && {
              label: "Recover messages",
              icon: History,
              run: () => show(<RecoverForm {...props} />),
            },
          mayManage && !endpoint.paused && { label: "Pause", icon: Pause, run: pause.run },
          mayManage &&
            !endpoint.disabled && { label: "Disable", icon: Ban, run: () => show(<DisableForm {...props} />) },
          mayManage && { label: "Delete", icon: Trash2, danger: true, run: () => show(<DeleteForm {...props} />) },
        ]}
      />
    </>
  );
}

function describeSchedule(schedule: Endpoint["retrySchedule"]): string {
  if (Array.isArray(schedule)) return schedule.length > 0 ? `After ${schedule.join(", ")}` : "None";
  if (schedule === null || typeof schedule === "string") return schedule ?? "Default schedule";
  return `${schedule.attempts} attempts, from ${schedule.first} apart, growing ${schedule.factor}-fold`;
}

function Settings({ endpoint }: { endpoint: Endpoint }): ReactNode {
  const { id, kind, eventTypes, channels, throttleRate, maxConcurrency, filter } = endpoint;
  return (
    <Card title="Settings">
      <Facts
        facts={{
          Id: <Copyable text={id} what="endpoint id" />,
          Uid: endpoint.uid,
          "Poll at": kind === "pull" && <Copyable text={endpoint.url} what="URL" />,
          "Event types": eventTypes ? <Chips names={eventTypes} most={20} /> : "All events",
          Channels: channels && <Chips names={channels} />,
          Signatures: kind === "http" && endpoint.signatureSchemes.map((scheme) => SCHEMES[scheme]).join(", "),
          Retries: kind !== "pull" && describeSchedule(endpoint.retrySchedule),
          "Time-out": endpoint.timeout,
          Limits:
            kind !== "pull" &&
            ([throttleRate && `${throttleRate} a second`, maxConcurrency && `${maxConcurrency} at once`]
              .filter(Boolean)
              .join(", ") ||
              "None set"),
          Order: endpoint.ordered && "One at a time, in order",
          "On a dead letter": endpoint.pauseOnDeadLetter && "Pause",
          Breaker: kind !== "pull" && (endpoint.breaker === "open" ? "Open: only probing" : "Closed: sending normally"),
          Created: <When date={endpoint.createdAt} />,
        }}
      />
      {filter && (
        <div className="stack tight">
          <h3 className="label">Payload filter</h3>
          <Code text={pretty(filter)} what="filter" />
        </div>
      )}
    </Card>
  );
}

function Activity({ app, endpoint }: EndpointProps): ReactNode {
  const { range, overview } = useActivity({ app: app.id, endpoint: endpoint.id });
  return (
    <>
      <RangePicker range={range} />
      <Loaded query={overview}>
        {(data) => (
          <>
            <Totals overview={data} ofEndpoint />
            <div className="halves">
              <TrafficChart overview={data} ofEndpoint />
              <LatencyChart overview={data} />
            </div>
          </>
        )}
      </Loaded>
    </>
  );
}

function EndpointView({ app, endpoint }: EndpointProps): ReactNode {
  const props = { app, endpoint };
  const home = endpointPath(app, endpoint.id);
  const tab = usePlace().path.slice(home.length + 1);
  const isHttp = endpoint.kind === "http";
  const overview = (
    <div className="split">
      <AttemptsCard {...props} />
      <div className="stack">
        {isHttp && <SecretCard {...props} />}
        <Settings endpoint={endpoint} />
        {isHttp && can("manage-endpoint") && <HeadersCard {...props} />}
      </div>
    </div>
  );
  return (
    <Page
      title={nameOf(endpoint)}
      badge={<HealthBadge endpoint={endpoint} />}
      note={endpoint.description}
      crumbs={crumbsOf(app, "Endpoints")}
      actions={<Actions {...props} />}
    >
      <TaskNotice />
      <Condition {...props} />
      {!endpoint.verified && !endpoint.disabled && <OwnershipCard {...props} />}
      <Tabs
        label="Endpoint"
        links={[
          [home, "Overview"],
          [`${home}/messages`, "Messages"],
          [`${home}/activity`, "Activity"],
        ]}
      />
      {tab === "messages" ? (
        <MessageList app={app} endpoint={endpoint.id} />
      ) : tab === "activity" ? (
        <Activity {...props} />
      ) : (
        overview
      )}
    </Page>
  );
}

export function EndpointPage({ app, id }: { app: App; id: string }): ReactNode {
  const params = atEndpoint(app, id);
  const endpoint = useApi(
    ["endpoint", params],
    () => apiOf(app).GET("/api/v1/app/{app}/endpoint/{endpoint}", { params }),
    ({ verified }) => (verified ? EVERY.often : EVERY.live),
  );
  return (
    <Loaded query={endpoint}>
      {(data) => (
        <Canonical asked={endpointPath(app, id)} actual={endpointPath(app, data.id)}>
          <EndpointView app={app} endpoint={data} />
        </Canonical>
      )}
    </Loaded>
  );
}
