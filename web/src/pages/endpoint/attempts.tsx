import { Send } from "lucide-react";
import { type ReactNode, useState } from "react";
import { apiOf, atEndpoint } from "../../api/client.ts";
import { EVERY, usePages } from "../../api/queries.ts";
import type { EndpointProps } from "../../api/types.ts";
import { explain } from "../../lib/explain.ts";
import { formatDuration } from "../../lib/format.ts";
import { messagePath } from "../../lib/paths.ts";
import { href } from "../../lib/router.ts";
import { ResultBadge } from "../../parts/status.tsx";
import { Segments } from "../../ui/button.tsx";
import { Empty } from "../../ui/states.tsx";
import { Card } from "../../ui/surfaces.tsx";
import { Named, PagedTable } from "../../ui/table.tsx";
import { Ago } from "../../ui/time.tsx";

const STATUSES = { All: undefined, Succeeded: 0, Failed: 2 } as const;
const CHOICES = ["All", "Succeeded", "Failed"] as const;

export function AttemptsCard({ app, endpoint }: EndpointProps): ReactNode {
  const [choice, setChoice] = useState<keyof typeof STATUSES>("All");
  const pages = usePages(
    ["attempts", endpoint.id, choice],
    (cursor) =>
      apiOf(app).GET("/api/v1/app/{app}/attempt/endpoint/{endpoint}", {
        params: {
          ...atEndpoint(app, endpoint.id),
          query: { ...cursor, limit: 12, status: STATUSES[choice], with_msg: true },
        },
      }),
    ({ data }) => (data.length === 0 ? EVERY.live : EVERY.often),
  );
  return (
    <Card
      flush
      title="Attempts"
      actions={<Segments label="Result" options={CHOICES} value={choice} onChange={setChoice} />}
    >
      <PagedTable
        label="Attempts"
        pages={pages}
        rowKey={({ id }) => id}
        link={({ msgId }) => href(messagePath(app, msgId))}
        columns={[
          {
            title: "Event type",
            main: true,
            cell: (attempt) => (
              <Named
                name={attempt.msg?.eventType ?? attempt.msgId}
                note={attempt.responseStatusCode > 0 && explain(attempt)?.title}
              />
            ),
          },
          { title: "Result", width: 156, cell: (attempt) => <ResultBadge attempt={attempt} /> },
          {
            title: "Duration",
            width: 80,
            end: true,
            cell: ({ responseDurationMs }) => formatDuration(responseDurationMs),
          },
          { title: "When", width: 106, end: true, cell: ({ timestamp }) => <Ago date={timestamp} /> },
        ]}
        empty={
          <Empty icon={Send} title={choice === "All" ? "No attempts yet" : `No attempt has ${choice.toLowerCase()}`}>
            Each try of a delivery is listed here, with the answer that it got.
          </Empty>
        }
      />
    </Card>
  );
}
