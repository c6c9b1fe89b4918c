import { type ReactNode, useState } from "react";
import { api, BASE_URL } from "../../api/client.ts";
import { EVERY, useApi } from "../../api/queries.ts";
import type { MessageSummary } from "../../api/types.ts";
import { messagePath } from "../../lib/paths.ts";
import { href } from "../../lib/router.ts";
import { apiCurl } from "../../lib/shell.ts";
import { StateBadge } from "../../parts/status.tsx";
import { Code } from "../../ui/code.tsx";
import { Input } from "../../ui/fields.tsx";
import { Page } from "../../ui/page.tsx";
import { Card } from "../../ui/surfaces.tsx";

function Step({ title, done, children }: { title: string; done: boolean; children: ReactNode }): ReactNode {
  return (
    <li data-done={done}>
      <div className="stack tight">
        <h2>
          {title}
          {done && <span className="unseen">: done</span>}
        </h2>
        {children}
      </div>
    </li>
  );
}

const APPS = `${BASE_URL}/api/v1/app`;

/** Walks an empty installation to its first delivery, and ticks each step off as it happens. */
export function FirstDelivery({ message }: { message: MessageSummary | undefined }): ReactNode {
  const [url, setUrl] = useState("");
  const firstApp = (withEndpoint: boolean) => () =>
    api.GET("/api/v1/app", { params: { query: { limit: 1, exclude_apps_with_no_endpoints: withEndpoint } } });
  const anyApp = useApi(["first-app"], firstApp(false), EVERY.live).data?.data[0];
  const readyApp = useApi(["first-ready-app"], firstApp(true), EVERY.live).data?.data[0];
  const app = readyApp ?? anyApp;
  const name = app?.uid ?? app?.id ?? "acme";
  const post = (path: string, body: object): ReactNode => (
    <Code raw what="command" text={apiCurl("POST", APPS + path, JSON.stringify(body))} />
  );
  return (
    <Page title="Send your first webhook" note="Paste each command into a terminal. This page follows along.">
      <div className="overview">
        <Card>
          <ol className="steps">
            <Step title="Make an application" done={Boolean(app)}>
              <p className="hint">
                One for each of your customers. First put your admin token in the shell:{" "}
                <code>export HOOKWRIGHT_TOKEN=…</code>
              </p>
              {post("", { name: "Acme", uid: "acme" })}
            </Step>
            <Step title="Add an endpoint" done={Boolean(readyApp)}>
              <Input
                name="url"
                label="Your receiver's URL"
                placeholder="https://example.com/webhooks"
                value={url}
                onChange={(event) => setUrl(event.target.value)}
                hint={
                  <>
                    For one on this machine, start the server with <code>--allow-networks 127.0.0.0/8</code>. Left
                    empty, this makes a pull endpoint, which needs no receiver.
                  </>
                }
              />
              {post(`/${name}/endpoint`, url.trim() ? { url: url.trim() } : { uid: "first", kind: "pull" })}
            </Step>
            <Step title="Send a message" done={Boolean(message)}>
              {post(`/${name}/msg`, { eventType: "invoice.paid", data: { id: "in_1", amount: 4200 } })}
            </Step>
            <Step title="See it arrive" done={message?.state === "succeeded"}>
              {!url.trim() && (
                <>
                  <p className="hint">
                    Fetch it from the pull endpoint. Passing the answer's iterator back acknowledges it.
                  </p>
                  <Code raw what="command" text={pullScript(`${APPS}/${name}/poller/first`)} />
                </>
              )}
              {message ? (
                <div className="row" role="status">
                  <StateBadge state={message.state} />
                  <a href={href(messagePath(message.app, message.id))}>Open the timeline of {message.eventType}</a>
                </div>
              ) : (
                <p className="hint">Waiting for a message.</p>
              )}
            </Step>
          </ol>
        </Card>
        <Card flush title="Other ways to start">
          <ul className="list small">
            <li>
              <p>
                <a href={href("/sources")}>Add a source</a> to receive webhooks from Stripe, GitHub and others.
              </p>
            </li>
            <li>
              <p>
                <a href={href("/apps")}>Add an application</a> and its endpoints here, without a terminal.
              </p>
            </li>
            <li>
              <p>
                Use an official Svix SDK, with <code className="wrap">{BASE_URL}</code> as its server URL.
              </p>
            </li>
            <li>
              <p>
                Run <code>hookwright demo</code> to see these pages with traffic.
              </p>
            </li>
          </ul>
        </Card>
      </div>
    </Page>
  );
}

function pullScript(url: string): string {
  return [
    `answer=$(${apiCurl("GET", url)})`,
    'echo "$answer"',
    `iterator=$(printf %s "$answer" | sed 's/.*"iterator":"\\([^"]*\\)".*/\\1/')`,
    `${apiCurl("GET", url)} \\\n  -G --data-urlencode "iterator=$iterator"`,
  ].join("\n");
}
