import { CircleCheck } from "lucide-react";
import { type ReactNode, useState } from "react";
import { api } from "../../api/client.ts";
import { EVERY, useApi } from "../../api/queries.ts";
import { can } from "../../api/session.ts";
import type { Schemas } from "../../api/types.ts";
import { formatCount, plural } from "../../lib/format.ts";
import { endpointPath, homeOf, messagePath } from "../../lib/paths.ts";
import { href } from "../../lib/router.ts";
import { Charts, RangePicker, Totals, useActivity } from "../../parts/activity.tsx";
import { HealthBadge, nameOf, StateBadge } from "../../parts/status.tsx";
import { Button } from "../../ui/button.tsx";
import { Page } from "../../ui/page.tsx";
import { Empty, Loaded } from "../../ui/states.tsx";
import { Badge, Card } from "../../ui/surfaces.tsx";
import { Named } from "../../ui/table.tsx";
import { Ago } from "../../ui/time.tsx";
import { FirstDelivery } from "./first-delivery.tsx";

interface Trouble {
  link: string;
  name: ReactNode;
  badge: ReactNode;
}

function troublesOf({ endpoints, sources }: Schemas["AttentionOut"]): Trouble[] {
  return [
    ...endpoints.map(({ app, endpoint }) => ({
      link: href(endpointPath(app, endpoint.id)),
      name: (
        <Named
          name={nameOf(endpoint).replace(/^https?:\/\//, "")}
          note={
            <>
              {app.name}
              {endpoint.failingSince && (
                <>
                  {" "}
                  · began failing <Ago date={endpoint.failingSince} />
                </>
              )}
            </>
          }
        />
      ),
      badge: <HealthBadge endpoint={endpoint} />,
    })),
    ...sources.map(({ source, rejected }) => ({
      link: href(`${homeOf(source)}/rejections`),
      name: <Named name={source.name} note={`Source · ${formatCount(rejected)} rejected in the last hour`} />,
      badge: (
        <Badge dot tone="warn">
          Rejecting
        </Badge>
      ),
    })),
  ];
}

const FEW = 7;

function Attention(): ReactNode {
  const attention = useApi(["attention"], () => api.GET("/api/v1/attention"), EVERY.often);
  const dead = useApi(["dead-letter-count"], () => api.GET("/api/v1/dead-letter/count"), EVERY.seldom).data?.count;
  const [showsAll, setShowsAll] = useState(false);
  return (
    <Card
      flush
      title="Needs attention"
      actions={
        dead ? (
          <a className="small" href={href("/dead-letters")}>
            {plural(dead, "dead letter")}
          </a>
        ) : undefined
      }
    >
      <Loaded query={attention}>
        {(data) => {
          const troubles = troublesOf(data);
          if (troubles.length === 0)
            return (
              <Empty icon={CircleCheck} tone="good" title="All is well">
                No endpoint is failing, and no source is rejecting requests.
              </Empty>
            );
          return (
            <>
              <ul className="list digest">
                {troubles.slice(0, showsAll ? undefined : FEW).map(({ link, name, badge }) => (
                  <li key={link}>
                    <a className="row-link" href={link}>
                      {name}
                    </a>
                    {badge}
                  </li>
                ))}
              </ul>
              {!showsAll && troubles.length > FEW && (
                <div className="card-foot">
                  <Button small onClick={() => setShowsAll(true)}>
                    Show {troubles.length - FEW} more
                  </Button>
                </div>
              )}
              {showsAll && !data.done && <p className="card-foot hint">There are more. These are the worst.</p>}
            </>
          );
        }}
      </Loaded>
    </Card>
  );
}

function Latest(): ReactNode {
  const latest = useApi(["latest"], () => api.GET("/api/v1/msg", { params: { query: { limit: 4 } } }), EVERY.often);
  const all = (
    <a className="small" href={href("/messages")}>
      See all
    </a>
  );
  if (latest.data?.data.length === 0) return null;
  return (
    <div className="latest">
      <Card flush title="Latest messages" actions={all}>
        <Loaded query={latest}>
          {({ data }) => (
            <ul className="list digest">
              {data.map(({ id, app, eventType, timestamp, state }) => (
                <li key={id}>
                  <a className="row-link" href={href(messagePath(app, id))}>
                    <Named
                      name={eventType}
                      note={
                        <>
                          {app.name} · <Ago date={timestamp} />
                        </>
                      }
                    />
                  </a>
                  <StateBadge state={state} />
                </li>
              ))}
            </ul>
          )}
        </Loaded>
      </Card>
    </div>
  );
}

function Activity(): ReactNode {
  const { range, overview } = useActivity();
  return (
    <Page title="Overview" actions={<RangePicker range={range} />}>
      <Loaded query={overview}>
        {(data) => (
          <>
            <Totals overview={data} />
            <div className="overview">
              <div className="stack">
                <Attention />
                <Latest />
              </div>
              <div className="stack">
                <Charts overview={data} />
              </div>
            </div>
          </>
        )}
      </Loaded>
    </Page>
  );
}

export function OverviewPage(): ReactNode {
  // Once begun, the guide stays until its last step has been seen.
  const [guided, setGuided] = useState(false);
  const newest = useApi(
    ["newest"],
    () => api.GET("/api/v1/msg", { params: { query: { limit: 1 } } }),
    guided && EVERY.live,
  );
  if (!guided && !newest.isFetching && newest.data?.data.length === 0 && newest.data.done && can("admin"))
    setGuided(true);
  return <Loaded query={newest}>{({ data }) => (guided ? <FirstDelivery message={data[0]} /> : <Activity />)}</Loaded>;
}
