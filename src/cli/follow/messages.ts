import type { MessageSummaryOut } from "../../model/schemas/insight.ts";
import { path } from "../frame/api.ts";
import type { Cli } from "../frame/cli.ts";
import { formatTime } from "../frame/text.ts";
import { findOwner, labelOf } from "../manage/owner.ts";
import { type ListInput, printList } from "../manage/resource.ts";
import { type FeedInput, feedQuery, standingOf } from "./feed.ts";

interface MessageInput {
  app: string;
  message: string;
}

async function routeOf({ api }: Cli, { app, message }: MessageInput): Promise<string> {
  return (await findOwner(api, app)).base + path`/msg/${message}`;
}

export async function list(cli: Cli, input: FeedInput & ListInput): Promise<void> {
  await printList<MessageSummaryOut>(cli, input, {
    route: "msg",
    query: await feedQuery(cli, input),
    empty: "No messages.",
    view: (message) => ({ ...message, payload: undefined }),
    columns: {
      time: ({ timestamp }) => formatTime(timestamp),
      id: ({ id }) => id,
      app: ({ app }) => labelOf(app),
      type: ({ eventType }) => eventType,
      state: standingOf,
      "event id": ({ eventId, providerId }) => eventId ?? providerId,
    },
  });
}

export async function get(cli: Cli, input: MessageInput): Promise<void> {
  const { api, out } = cli;
  const route = await routeOf(cli, input);
  if (out.isJson) out.jsonText((await api.request("GET", route)).body.toString());
  else out.bytes((await api.request("GET", `${route}/content`)).body);
}

export async function resend(cli: Cli, input: MessageInput & { endpoint: string }): Promise<void> {
  const { message, endpoint } = input;
  await cli.api.post((await routeOf(cli, input)) + path`/endpoint/${endpoint}/resend`);
  cli.out.line(`Queued ${message} for ${endpoint} again.`);
  cli.out.json({ message, endpoint });
}
