import type { ReactNode } from "react";
import type { Attempt, Endpoint, MessageState } from "../api/types.ts";
import { CAUSES } from "../lib/explain.ts";
import { Badge, type Tone } from "../ui/surfaces.tsx";

export const STATES: Record<MessageState, [string, Tone]> = {
  succeeded: ["Succeeded", "good"],
  pending: ["Pending", "warn"],
  dead: ["Dead letter", "bad"],
  cancelled: ["Cancelled", "neutral"],
  unrouted: ["No endpoint", "neutral"],
};

export function StateBadge({ state }: { state: MessageState }): ReactNode {
  const [label, tone] = STATES[state];
  return <Badge tone={tone}>{label}</Badge>;
}

function healthOf(endpoint: Endpoint): [string, Tone] {
  if (endpoint.disabled) return ["Disabled", endpoint.disabledReason === "manual" ? "neutral" : "bad"];
  if (!endpoint.verified) return ["Needs proof", "info"];
  if (endpoint.paused) return ["Paused", "neutral"];
  if (endpoint.breaker === "open") return ["Breaker open", "bad"];
  return endpoint.failingSince ? ["Failing", "warn"] : ["Healthy", "good"];
}

export function HealthBadge({ endpoint }: { endpoint: Endpoint }): ReactNode {
  const [label, tone] = healthOf(endpoint);
  return (
    <Badge dot tone={tone}>
      {label}
    </Badge>
  );
}

/** The status of the answer or, without one, what happened instead. */
export function ResultBadge({ attempt }: { attempt: Pick<Attempt, "cause" | "responseStatusCode"> }): ReactNode {
  const { cause, responseStatusCode: status } = attempt;
  if (!cause) return <Badge tone="good">{status || "Done"}</Badge>;
  return <Badge tone="bad">{status || CAUSES[cause].title}</Badge>;
}

/** An endpoint's URL, unless nothing is posted to it. */
export function nameOf({ kind, url, uid, id }: Endpoint): string {
  return kind === "pull" ? `Pull: ${uid ?? id}` : url.replace(/^handler:/, "Handler: ");
}
