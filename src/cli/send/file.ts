import { MIB } from "../../model/units.ts";
import { path } from "../frame/api.ts";
import type { Cli } from "../frame/cli.ts";
import { EXIT } from "../frame/command.ts";
import { asCliError, CliError } from "../frame/errors.ts";
import { asUtf8, openInput } from "../frame/input.ts";
import { formatCount, formatSpan, plural } from "../frame/text.ts";
import { BatchSender } from "./batches.ts";
import { type Line, readLines } from "./lines.ts";

interface FileOptions {
  app: string;
  file: string;
  /** The start of a message, up to its payload, when the lines are only payloads. */
  opening: Buffer | undefined;
  firstLine: number;
  keepGoing: boolean | undefined;
}

const CLOSING = Buffer.from("}");
/** Reading pauses while this much waits for the batch in flight. */
const READ_AHEAD = 8 * MIB;

/** Reads on while a batch is in flight. Whatever has come by its end goes next, so a slow pipe is sent as it drips. */
async function pump(source: AsyncIterable<Line[]>, sender: BatchSender, stopReading: () => void): Promise<void> {
  let waiting: Line[][] = [];
  let size = 0;
  let sending: Promise<void> | undefined;
  async function drain(): Promise<void> {
    while (waiting.length > 0) {
      const lines = waiting.flat();
      [waiting, size] = [[], 0];
      await sender.send(lines);
    }
    sending = undefined;
  }
  try {
    for await (const lines of source) {
      waiting.push(lines);
      for (const { bytes } of lines) size += bytes.length + 100;
      if (!sending) {
        sending = drain();
        sending.catch(stopReading);
      }
      if (size > READ_AHEAD) await sending;
    }
  } finally {
    await sending;
  }
}

function whereItStopped({ nextLine, uncertainUntil }: BatchSender): string {
  const resume = (line: number): string => `go on with --from-line ${line}`;
  if (uncertainUntil === undefined) return `Nothing from line ${nextLine} on was sent: ${resume(nextLine)}.`;
  return (
    `No answer came for lines ${nextLine} to ${uncertainUntil}: either all of them were accepted or none, and nothing later. ` +
    `Look with \`hookwright message list\`, then ${resume(nextLine)} or ${uncertainUntil + 1}.`
  );
}

export async function sendFile(cli: Cli, { app, file, opening, firstLine, keepGoing }: FileOptions): Promise<number> {
  const { out, api } = cli;
  const route = path`app/${app}/msg/batch`;
  const { name, size, stream } = await openInput(cli, file, MIB);
  const signal = cli.interruption();
  const stopReading = (): void => void stream.destroy();
  signal.addEventListener("abort", stopReading);
  const progress = out.progress("Sending", { total: size });
  const started = performance.now();

  let skipped = 0;
  const sender = new BatchSender(api, firstLine, {
    route,
    signal,
    wrap: (bytes) => (opening ? [opening, bytes, CLOSING] : [bytes]),
    onBadLine(line, problem) {
      const message = `${name}, line ${line}, ${problem}`;
      if (!keepGoing) throw new CliError(message);
      skipped++;
      if (out.isJson) out.json({ line, error: problem });
      else out.warn(message);
    },
  });

  async function* wanted(): AsyncGenerator<Line[]> {
    for await (const lines of readLines(asUtf8(progress.counting(stream)), !opening)) {
      progress.detail = `${formatCount(sender.sent)} sent`;
      yield lines.filter(({ number }) => number >= firstLine);
    }
  }
  const failure = await pump(wanted(), sender, stopReading).catch(asCliError);

  progress.end();
  const { sent, nextLine, uncertainUntil } = sender;
  const also = skipped > 0 && `, and skipped ${plural(skipped, "bad line")}`;
  const took = !failure && out.isTerminal && ` in ${formatSpan(performance.now() - started)}`;
  out.line(`Sent ${plural(sent, "message")} to ${app}`, took, also, ".");
  out.json({ sent, skipped, done: !failure, ...(failure && { nextLine, uncertainUntil }) });
  if (!failure) return skipped > 0 ? EXIT.failed : EXIT.ok;
  const { message, exitCode } = signal.aborted ? { message: "interrupted", exitCode: EXIT.interrupted } : failure;
  throw new CliError(message, { exitCode, hint: whereItStopped(sender) });
}
