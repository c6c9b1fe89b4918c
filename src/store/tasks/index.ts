import { discardDeadLetters, replayDeadLetters } from "./dead-letters.ts";
import { purgeContent } from "./purge-content.ts";
import { bulkReplay, replayMissing } from "./replays.ts";
import { applicationStats, subscribedEventTypes } from "./statistics.ts";

/** The names are stored, so they never change. */
export const TASK_KINDS = {
  "dead-letter.replay": replayDeadLetters,
  "dead-letter.discard": discardDeadLetters,
  "endpoint.replay-missing": replayMissing,
  "endpoint.bulk-replay": bulkReplay,
  "application.purge_content": purgeContent,
  "application.stats": applicationStats,
  "event-type.aggregate": subscribedEventTypes,
};

export type TaskKindName = keyof typeof TASK_KINDS;
export type TaskParams<Name extends TaskKindName> = Parameters<(typeof TASK_KINDS)[Name]["slice"]>[1]["params"];
