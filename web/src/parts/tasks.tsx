import { X } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { api } from "../api/client.ts";
import { queries, useApi } from "../api/queries.ts";
import type { Task } from "../api/types.ts";
import { formatCount, plural, SECOND } from "../lib/format.ts";
import { setQuery, usePlace } from "../lib/router.ts";
import { IconButton } from "../ui/button.tsx";
import { Notice } from "../ui/surfaces.tsx";

/** Shows the task's progress on this page. It is in the address, so a reload finds it again. */
export function follow({ id }: Task): void {
  setQuery({ task: id });
}

interface Outcome {
  messagesSent?: number;
  messagesDiscarded?: number;
  skipped?: Record<string, number>;
}

const SKIPS: Record<string, string> = {
  disabled: "the endpoint is disabled",
  deleted: "the endpoint was deleted",
  expunged: "the payload was erased",
};

function Progress({
  task: {
    kind,
    progress: { done, total },
  },
}: {
  task: Task;
}): ReactNode {
  const verb = kind.endsWith("discard") ? "Discarding" : "Replaying";
  return (
    <Notice tone="info" title={`${verb}: ${formatCount(done)}${total === null ? "" : ` of ${formatCount(total)}`}`}>
      <progress aria-label={verb} value={total ? done : undefined} max={total || undefined} />
    </Notice>
  );
}

function FollowedTask({ id }: { id: string }): ReactNode {
  const { data: task } = useApi(
    ["task", id],
    () => api.GET("/api/v1/background-task/{task}", { params: { path: { task: id } } }),
    ({ status }) => status === "running" && SECOND / 2,
  );
  const hasEnded = task !== undefined && task.status !== "running";
  useEffect(() => {
    if (hasEnded) queries.invalidateQueries();
  }, [hasEnded]);
  if (!task) return null;
  if (!hasEnded) return <Progress task={task} />;
  const dismiss = <IconButton small icon={X} label="Dismiss" onClick={() => setQuery({ task: undefined })} />;
  if (task.status === "failed")
    return (
      <Notice tone="bad" title="The task failed" actions={dismiss}>
        {task.error}
      </Notice>
    );
  const { messagesSent = 0, messagesDiscarded, skipped = {} }: Outcome = task.data;
  const skips = Object.entries(skipped).filter(([, count]) => count > 0);
  const title =
    messagesDiscarded === undefined
      ? `${plural(messagesSent, "delivery", "deliveries")} queued again`
      : `${plural(messagesDiscarded, "dead letter")} discarded`;
  return (
    <Notice tone={skips.length > 0 ? "warn" : "good"} title={title} actions={dismiss}>
      {skips.map(([reason, count]) => `${formatCount(count)} skipped because ${SKIPS[reason] ?? reason}.`).join(" ")}
    </Notice>
  );
}

export function TaskNotice(): ReactNode {
  const { task } = usePlace().query;
  return task && /^\w+$/.test(task) && <FollowedTask key={task} id={task} />;
}
