import type { DeadLetterGroupsOut, DeadLetterOut, DeadLetterPlace } from "../../model/schemas/recovery.ts";
import type { Query } from "../frame/api.ts";
import type { Cli } from "../frame/cli.ts";
import { usageError } from "../frame/errors.ts";
import { bold, dim, formatCount, formatTime, plural, red, type Text } from "../frame/text.ts";
import { list as listOf, windowOf } from "../frame/values.ts";
import { CAUSES, outcomeText } from "../outcome.ts";
import { labelOf, scopeOf } from "./owner.ts";
import { type ListInput, printList } from "./resource.ts";
import { BLOCKS, followTask } from "./task.ts";

interface FilterInput {
  app?: string;
  endpoint?: string;
  type?: string;
  cause?: string;
  since?: string;
  until?: string;
  messages?: string[];
}

interface ActionInput extends FilterInput {
  all?: boolean;
  wait: boolean;
}

const NONE = "No dead letters.";

async function filterOf({ api }: Cli, input: FilterInput): Promise<Query> {
  const { app, endpoint, type, cause } = input;
  // An unset shell variable must not widen a replay or a discard.
  if ([app, endpoint, type, ...(input.messages ?? [])].some((value) => value?.trim() === "")) {
    throw usageError("a filter is empty");
  }
  const messages = input.messages?.length ? listOf(input.messages) : undefined;
  return { ...(await scopeOf(api, app)), endpoint, eventType: type, cause, ...windowOf(input), messages };
}

async function selectionOf(cli: Cli, input: ActionInput): Promise<Query> {
  const filter = await filterOf(cli, input);
  if (input.all || Object.values(filter).some((value) => value !== undefined)) return filter;
  throw usageError("say which: message ids, a filter such as --app or --since, or --all");
}

const appOf = ({ appKind, appId, appUid }: DeadLetterPlace): string =>
  labelOf({ kind: appKind, id: appId, uid: appUid });
const endpointOf = ({ endpointUid, endpointId }: DeadLetterPlace): string => endpointUid ?? endpointId;
const blockOf = ({ blocked }: DeadLetterPlace): Text => blocked && dim(` (${BLOCKS[blocked]})`);

export async function list(cli: Cli, input: ListInput & FilterInput): Promise<void> {
  await printList<DeadLetterOut>(cli, input, {
    route: "dead-letter",
    query: await filterOf(cli, input),
    empty: NONE,
    columns: {
      died: ({ diedAt }) => formatTime(diedAt),
      message: ({ msgId }) => msgId,
      type: ({ eventType }) => eventType,
      app: appOf,
      endpoint: endpointOf,
      cause: (letter) => [outcomeText(letter.responseStatusCode, letter.cause), blockOf(letter)],
    },
  });
}

export async function summary(cli: Cli, input: FilterInput): Promise<void> {
  const { out } = cli;
  const groups = await cli.api.get<DeadLetterGroupsOut>("dead-letter/groups", await filterOf(cli, input));
  out.json(groups);
  if (groups.total === 0) return out.line(NONE);
  out.table(
    ["count", "app", "endpoint", "newest", "cause"],
    groups.data.map((group) => [
      formatCount(group.count),
      appOf(group),
      endpointOf(group),
      formatTime(group.newest),
      [red(CAUSES[group.cause]), blockOf(group)],
    ]),
  );
  out.line(bold(`${plural(groups.total, "dead letter")} in all`), !groups.done && ", with smaller groups left out");
}

export async function replay(cli: Cli, input: ActionInput): Promise<number> {
  return followTask(cli, await cli.api.post("dead-letter/replay", await selectionOf(cli, input)), input.wait);
}

export async function discard(cli: Cli, input: ActionInput): Promise<number> {
  const filter = await selectionOf(cli, input);
  const { count } = await cli.api.get<{ count: number }>("dead-letter/count", filter);
  await cli.confirm(`Discard ${plural(count, "dead letter")}?`);
  return followTask(cli, await cli.api.post("dead-letter/discard", { ...filter, all: input.all }), input.wait);
}
