import { timeOfKey } from "../../../model/ids.ts";
import { MINUTE } from "../../../model/units.ts";
import type { Survey } from "../../../store/operations/survey.ts";
import { formatSpan, plural } from "../../frame/text.ts";
import { type Finding, faultsOr, ok, problem, warning } from "./finding.ts";

/** Counting stops here, so that a huge backlog costs the database little. */
export const COUNT_LIMIT = 1_000_000;
const LATE = 5 * MINUTE;

function counted(count: number, one: string, many?: string): string {
  return `${count >= COUNT_LIMIT ? "at least " : ""}${plural(count, one, many)}`;
}

const deliveries = (count: number): string => counted(count, "delivery", "deliveries");

function checkDelivering({ nodes, pending, outbox }: Survey): Finding {
  if (nodes > 0) return ok("delivering", `${plural(nodes, "node")} running`);
  const cure = "Run `hookwright serve` with a role other than accept, or call hooks.start() in your application.";
  if (pending + outbox === 0) return warning("delivering", "No process is delivering; nothing waits yet", cure);
  return problem(
    "delivering",
    `No process is delivering the ${counted(pending + outbox, "item")} in the queue and the outbox`,
    cure,
  );
}

export function checkBacklog(survey: Survey, now: number): Finding[] {
  const { pending, held, oldestDue, oldestInOutbox, deadLetters, rejected } = survey;
  const overdue = oldestDue ? now - (oldestDue.dueAt || timeOfKey(oldestDue.messageKey)) : 0;
  const unrouted = oldestInOutbox === undefined ? 0 : now - timeOfKey(oldestInOutbox);
  return [
    checkDelivering(survey),
    ...faultsOr(ok("backlog", `${deliveries(pending)} pending, none late`), [
      overdue > LATE &&
        warning(
          "backlog",
          `${deliveries(pending)} pending; the oldest was due ${formatSpan(overdue)} ago`,
          "Look in the dashboard for a slow or throttled endpoint, or a handler that no process has registered.",
        ),
      held > 0 &&
        warning(
          "backlog",
          `${deliveries(held)} held for endpoints that are paused, unverified or failing`,
          "Resume, verify or repair those endpoints. Held deliveries become dead letters after HOOKWRIGHT_RETENTION.",
        ),
    ]),
    deadLetters === 0
      ? ok("dead letters", "None")
      : warning(
          "dead letters",
          counted(deadLetters, "dead letter"),
          "List them with `hookwright dead-letter list`, fix the cause, and replay them.",
        ),
    ...faultsOr(ok("outbox", "Nothing rejected or stuck"), [
      rejected > 0 &&
        warning(
          "outbox",
          `${counted(rejected, "send")} in a transaction could not become a message. The last: ${survey.lastRejection}`,
          "Correct the sender. GET /api/v1/app/{app}/rejection lists them, payloads included.",
        ),
      unrouted > LATE &&
        problem(
          "outbox",
          `A send in a transaction has waited ${formatSpan(unrouted)} to become a message`,
          "Start a process that delivers, or read the log of the one that runs.",
        ),
    ]),
  ];
}
