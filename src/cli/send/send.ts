import { isUtf8 } from "node:buffer";
import type { MessageOut } from "../../model/schemas/messages.ts";
import { ApiError, path } from "../frame/api.ts";
import type { Cli } from "../frame/cli.ts";
import { EXIT, flagOf } from "../frame/command.ts";
import { CliError, usageError } from "../frame/errors.ts";
import { bytesOption, jsonOption, NOT_UTF8 } from "../frame/input.ts";
import { integer, list, optional } from "../frame/values.ts";
import { showAccepted } from "../outcome.ts";
import { sendFile } from "./file.ts";

interface SendInput {
  app: string;
  type?: string;
  payload?: string;
  data?: string;
  raw?: string;
  file?: string;
  contentType?: string;
  eventId?: string;
  channel?: string[];
  tag?: string[];
  schemaVersion?: string;
  deliverAt?: string;
  fromLine?: string;
  keepGoing?: boolean;
}

const BODIES = ["payload", "data", "raw", "file"] as const;
const SHARED_FIELDS = ["channel", "tag", "schemaVersion", "deliverAt"] as const;

function forbid(input: SendInput, names: ReadonlyArray<keyof SendInput>, reason: string): void {
  const given = names.find((name) => input[name] !== undefined);
  if (given) throw usageError(`${flagOf(given)} ${reason}`);
}

/** The message's JSON up to the value of `field`, which is then added as it is. */
function openingOf(input: SendInput, field: "payload" | "data", more?: object): Buffer {
  const { type, eventId, channel, tag, schemaVersion, deliverAt } = input;
  const fields = {
    eventType: type?.trim(),
    eventId,
    channels: list(channel),
    tags: list(tag),
    schemaVersion,
    deliverAt,
  };
  return Buffer.from(`${JSON.stringify({ ...fields, ...more }).slice(0, -1)},"${field}":`);
}

async function messageOf(cli: Cli, input: SendInput): Promise<Buffer[]> {
  const { payload, data, raw, contentType } = input;
  if (raw === undefined) {
    const field = data === undefined ? "payload" : "data";
    return [openingOf(input, field), await jsonOption(cli, flagOf(field), data ?? payload ?? "")];
  }
  const bytes = await bytesOption(cli, raw);
  if (!isUtf8(bytes)) throw new CliError(`--raw ${NOT_UTF8}`);
  const headers = contentType && { "content-type": contentType };
  const transformationsParams = { rawPayload: bytes.toString(), headers };
  return [openingOf(input, "payload", { transformationsParams }), Buffer.from("{}")];
}

export async function send(cli: Cli, input: SendInput): Promise<number> {
  const { app, type, file, keepGoing } = input;
  if (BODIES.filter((name) => input[name] !== undefined).length !== 1) {
    throw usageError("give one of --payload, --data, --raw and --file", "See `hookwright send --help`.");
  }
  if (input.raw === undefined) forbid(input, ["contentType"], "goes with --raw");
  if (file !== undefined) {
    forbid(input, ["eventId"], "names one message: put eventId in each line");
    if (!type) forbid(input, SHARED_FIELDS, "needs the event type: whole messages carry their own fields");
    const opening = type ? openingOf(input, "payload") : undefined;
    const firstLine = Math.max(1, optional(integer, "--from-line", input.fromLine) ?? 1);
    return sendFile(cli, { app, file, opening, firstLine, keepGoing });
  }
  forbid(input, ["fromLine", "keepGoing"], "goes with --file");
  if (!type) throw usageError("name the event type", `For example: hookwright send ${app} invoice.paid --data '{}'`);

  const body = Buffer.concat([...(await messageOf(cli, input)), Buffer.from("}")]);
  const message = await cli.api.post<MessageOut>(path`app/${app}/msg`, body, { with_content: false }).catch((error) => {
    if (!(error instanceof ApiError && error.uncertain)) throw error;
    const hint = "The message may have been accepted. Look with `hookwright message list`.";
    throw new CliError(error.message, { exitCode: error.exitCode, hint });
  });
  showAccepted(cli.out, message);
  return EXIT.ok;
}
