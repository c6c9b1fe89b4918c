import { type DestinationStream, type Logger, type LoggerOptions, pino, stdTimeFunctions } from "pino";
import { type Clock, systemClock } from "../model/clock.ts";
import { inert } from "../model/text.ts";
import { SECOND } from "../model/units.ts";
import { readableLine } from "./log-format.ts";
import { writeToStderr } from "./stderr.ts";

export type Log = Pick<Logger, "debug" | "info" | "warn" | "error" | "isLevelEnabled">;

const WINDOW = 10 * SECOND;
const LINES_PER_WINDOW = 50;
const LONGEST_ERROR_TEXT = 4000;
const DEEPEST_CAUSE = 4;

/** What an error's words may quote: a URL beyond its host, a credential, or the text that a JSON parser refused. */
const QUOTED_SECRETS: Array<[RegExp, string]> = [
  [/(:\/\/)\S*@/g, "$1[redacted]@"],
  [/((?:https?|postgres(?:ql)?):\/\/[^\s/?]*)[/?][^\s"']+/gi, "$1/[redacted]"],
  [/\b(bearer |whs(?:ec|k)_|password ?[=:] ?)[^\s"']+/gi, "$1[redacted]"],
  [/".*(?= is not valid JSON)/s, "[redacted]"],
];

function redact(text: string): string {
  // Too long to search, and a cut could leave half a secret that no longer looks like one.
  if (text.length > LONGEST_ERROR_TEXT) return `[${text.length} characters]`;
  return QUOTED_SECRETS.reduce((rest, [secret, mask]) => rest.replace(secret, mask), text);
}

/** Only an error's own words: drivers hang rows, parameters and addresses on theirs. */
function describe(error: unknown, depth = 0): object {
  if (!(error instanceof Error)) return { message: redact(String(error)) };
  const { name, message, stack = "", cause } = error;
  const frames = stack.slice(stack.indexOf(message) + message.length).match(/(?<=\n {4})at .*/g) ?? undefined;
  return {
    name,
    message: redact(message),
    stack: "status" in error ? undefined : frames,
    cause: cause && depth < DEEPEST_CAUSE ? describe(cause, depth + 1) : undefined,
  };
}

/** What a user's own code threw: where, but not its words, which may quote a payload. */
function locate(error: unknown): object {
  return { ...describe(error), message: undefined, cause: undefined };
}

/** An outage repeats a few messages without end. The next line of each that gets through says how many did not. */
function rateLimit(clock: Clock): LoggerOptions["hooks"] {
  const windows = new Map<unknown, { endsAt: number; lines: number }>();
  return {
    logMethod([first, second]: unknown[], write) {
      const [fields, message] = (typeof first === "string" ? [{}, first] : [first, second]) as [object, string];
      const now = clock.elapsed();
      const window = windows.get(message);
      if (window && now < window.endsAt) {
        if (++window.lines <= LINES_PER_WINDOW) write.call(this, fields, message);
        return;
      }
      windows.set(message, { endsAt: now + WINDOW, lines: 1 });
      const suppressed = (window?.lines ?? 0) - LINES_PER_WINDOW;
      write.call(this, suppressed > 0 ? { ...fields, suppressed } : fields, message);
    },
  };
}

const stderr: DestinationStream = {
  write(json) {
    const { isTTY } = process.stderr;
    writeToStderr(isTTY ? readableLine(json, process.stderr.hasColors()) : `${inert(json.trimEnd())}\n`);
  },
};

/** Messages are fixed texts, and whatever varies goes in the fields. At level `debug` no line is left out. */
export function createLog(level: string, stream = stderr, clock = systemClock): Log {
  const options: LoggerOptions = {
    level,
    base: undefined,
    timestamp: stdTimeFunctions.isoTime,
    formatters: { level: (label) => ({ level: label }) },
    serializers: { err: (error) => describe(error), thrown: locate },
    hooks: level === "debug" ? {} : rateLimit(clock),
  };
  return pino(options, stream);
}
