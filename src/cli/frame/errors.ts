import { getSystemErrorMap } from "node:util";
import { HookwrightError } from "../../model/errors.ts";
import { EXIT } from "./command.ts";

interface CliErrorOptions extends ErrorOptions {
  hint?: string;
  exitCode?: number;
}

/** Ends a command with a message, a hint at what to do, and an exit code. */
export class CliError extends Error {
  readonly hint: string | undefined;
  readonly exitCode: number;

  constructor(message: string, { hint, exitCode = EXIT.failed, cause }: CliErrorOptions = {}) {
    super(message, { cause });
    this.hint = hint;
    this.exitCode = exitCode;
  }
}

export function usageError(message: string, hint?: string): CliError {
  return new CliError(message, { hint, exitCode: EXIT.usage });
}

/** A system error in words: "events.jsonl: no such file or directory". */
export function messageOf(error: unknown): string {
  // A name with several addresses fails once for each.
  if (error instanceof AggregateError) return messageOf(error.errors[0]);
  const { errno, path, message = String(error) } = error as NodeJS.ErrnoException;
  const words = errno === undefined ? undefined : getSystemErrorMap().get(errno)?.[1];
  return words ? [path, words].filter(Boolean).join(": ") : message;
}

export function asCliError(error: unknown): CliError {
  if (error instanceof CliError) return error;
  if (error instanceof HookwrightError && error.status === 503 && error.cause) {
    return new CliError(`${error.message}: ${messageOf(error.cause)}`, { exitCode: EXIT.unreachable });
  }
  return (error as Error).name === "SettingError" ? usageError(messageOf(error)) : new CliError(messageOf(error));
}
