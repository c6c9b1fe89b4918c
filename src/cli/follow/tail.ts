import { setTimeout as sleep } from "node:timers/promises";
import { LIMITS } from "../../model/limits.ts";
import type { MessageFeedOut } from "../../model/schemas/insight.ts";
import { JsonValue } from "../../signing/fields.ts";
import type { Cli } from "../frame/cli.ts";
import { cyan, dim } from "../frame/text.ts";
import { labelOf } from "../manage/owner.ts";
import { excerpt } from "../outcome.ts";
import { clockTime, type FeedInput, feedQuery, standingOf, untilInterrupted } from "./feed.ts";

const POLL_MS = 300;

export async function tail(cli: Cli, input: FeedInput & { payload?: boolean }): Promise<void> {
  const { api, out } = cli;
  const filter = { ...(await feedQuery(cli, input)), tail: true, with_content: input.payload, limit: LIMITS.pageSize };
  let iterator: string | null | undefined;
  await untilInterrupted(cli, async (signal) => {
    const { body } = await api.request("GET", "msg", { query: { ...filter, iterator }, signal });
    if (iterator === undefined && !out.isJson) out.note(dim("Waiting for messages. Times are UTC. Ctrl-C stops."));
    const page: MessageFeedOut = JSON.parse(body.toString());
    // Payloads are shown from the answer's own text, since parsing rounds big numbers.
    const exact = new JsonValue(body).at(["data"])?.elements() ?? [];
    for (const [index, message] of page.data.entries()) {
      const { timestamp, app, eventType, id } = message;
      out.jsonText(exact[index]?.bytes.toString() ?? "");
      out.line(
        clockTime(timestamp),
        "  ",
        id,
        "  ",
        labelOf(app).padEnd(14),
        "  ",
        cyan(eventType.padEnd(20)),
        "  ",
        standingOf(message),
      );
      if (input.payload) out.line(" ".repeat(10), dim(excerpt(exact[index]?.at(["payload"])?.bytes ?? "", 2000)));
    }
    iterator = page.iterator;
    await out.flushed();
    if (page.done) await sleep(POLL_MS, undefined, { signal });
  });
}
