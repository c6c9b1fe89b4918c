import { Eye, FileX, Unplug } from "lucide-react";
import { type ReactNode, useState } from "react";
import { apiOf, ok } from "../../api/client.ts";
import { EVERY, useApi, useLoad, usePages } from "../../api/queries.ts";
import { can, session } from "../../api/session.ts";
import type { App, Message } from "../../api/types.ts";
import { plural } from "../../lib/format.ts";
import { crumbsOf } from "../../lib/paths.ts";
import { ActionButton } from "../../ui/action.tsx";
import { Code } from "../../ui/code.tsx";
import { Copyable } from "../../ui/copy.tsx";
import { Page } from "../../ui/page.tsx";
import { Empty, Loaded } from "../../ui/states.tsx";
import { Card, Chips, Facts } from "../../ui/surfaces.tsx";
import { Pager } from "../../ui/table.tsx";
import { Ago, When } from "../../ui/time.tsx";
import { Timeline } from "./timeline.tsx";

const WORST_FIRST = ["dead", "pending", "succeeded", "cancelled"];

interface Content {
  /** Undefined when the bytes are not UTF-8. */
  text: string | undefined;
  size: number;
}

function contentOf(bytes = new ArrayBuffer(0)): Content {
  try {
    return { text: new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes), size: bytes.byteLength };
  } catch {
    return { text: undefined, size: bytes.byteLength };
  }
}

function Details({ message }: { message: Message }): ReactNode {
  const { id, eventId, providerId, timestamp, deliverAt, occurredAt, resource, channels, tags } = message;
  return (
    <Card title="Details">
      <Facts
        facts={{
          "Message id": <Copyable text={id} what="message id" />,
          "Event id": eventId && <Copyable text={eventId} what="event id" />,
          "Provider's id": providerId && <Copyable text={providerId} what="provider's id" />,
          Accepted: <When date={timestamp} />,
          Occurred: occurredAt && <When date={occurredAt} />,
          "Not before": deliverAt && <When date={deliverAt} />,
          Resource: resource && [resource.id, resource.version].filter((part) => part != null).join(", version "),
          "Schema version": message.schemaVersion,
          "Content type": message.contentType,
          Channels: channels && <Chips names={channels} />,
          Tags: tags && <Chips names={tags} />,
        }}
      />
    </Card>
  );
}

function MessageView({ app, message }: { app: App; message: Message }): ReactNode {
  const path = { app: app.id, message: message.id };
  // The exact bytes, not the `payload` field: parsing that would round big numbers.
  const content = useLoad(["content", path], async () =>
    contentOf(
      await ok(apiOf(app).GET("/api/v1/app/{app}/msg/{message}/content", { params: { path }, parseAs: "arrayBuffer" })),
    ),
  );
  const [revealed, setRevealed] = useState<Content>();
  const reveal = async (): Promise<void> =>
    setRevealed(
      contentOf(
        await ok(
          apiOf(app).POST("/api/v1/app/{app}/msg/{message}/reveal", { params: { path }, parseAs: "arrayBuffer" }),
        ),
      ),
    );
  const body = revealed ?? content.data;
  const isMasked = !revealed && (session().masking === "all-values" || Boolean(body?.text?.includes("[masked]")));
  const deliveries = usePages(
    ["deliveries", path],
    (query) => apiOf(app).GET("/api/v1/app/{app}/msg/{message}/endpoint", { params: { path, query } }),
    ({ data }) => data.some(({ state }) => state === "pending") && EVERY.live,
  );
  return (
    <Page
      title={message.eventType}
      crumbs={crumbsOf(app, "Messages")}
      note={
        <>
          Accepted <Ago date={message.timestamp} />
        </>
      }
    >
      <div className="split">
        <div className="stack">
          <Loaded query={deliveries.query}>
            {({ data }) =>
              data.length === 0 ? (
                <Card flush>
                  <Empty icon={Unplug} title="Owed to no endpoint">
                    The message is stored, but no endpoint was subscribed to it.
                  </Empty>
                </Card>
              ) : (
                data
                  .toSorted((a, b) => WORST_FIRST.indexOf(a.state) - WORST_FIRST.indexOf(b.state))
                  .map((endpoint) => <Timeline key={endpoint.id} {...{ app, message, endpoint }} body={body?.text} />)
              )
            }
          </Loaded>
          <Pager pages={deliveries} />
        </div>
        <div className="stack">
          <Details message={message} />
          <Card
            title="Payload"
            actions={
              isMasked
                ? can("admin") && (
                    <ActionButton small icon={Eye} run={reveal}>
                      Reveal
                    </ActionButton>
                  )
                : body && <span className="muted small">{plural(body.size, "byte")}</span>
            }
          >
            {isMasked && (
              <p className="hint">Sensitive values are masked here. The endpoint gets them as they were sent.</p>
            )}
            <Loaded query={content}>
              {() =>
                body?.text === undefined ? (
                  <Empty icon={FileX} title="The payload is not text">
                    The API's content route returns its bytes.
                  </Empty>
                ) : (
                  <Code text={body.text} what="payload" />
                )
              }
            </Loaded>
          </Card>
        </div>
      </div>
    </Page>
  );
}

export function MessagePage({ app, id }: { app: App; id: string }): ReactNode {
  const params = { path: { app: app.id, message: id }, query: { with_content: false } };
  const message = useApi(["message", params], () => apiOf(app).GET("/api/v1/app/{app}/msg/{message}", { params }));
  return <Loaded query={message}>{(data) => <MessageView app={app} message={data} />}</Loaded>;
}
