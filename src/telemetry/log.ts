import { type DestinationStream, destination, type Logger, pino } from "pino";

export type Log = Pick<Logger, "debug" | "info" | "warn" | "error" | "isLevelEnabled">;

/** Only an error's own words: drivers hang rows, parameters and addresses on theirs. */
function describe(error: unknown): object {
  if (!(error instanceof Error)) return { message: String(error) };
  const { name, message, stack, cause } = error;
  return { name, message, stack: "status" in error ? undefined : stack, cause: cause ? describe(cause) : undefined };
}

export function createLog(level: string, stream: DestinationStream = destination(2)): Log {
  return pino({ level, base: undefined, serializers: { err: describe } }, stream);
}
