import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import { HookwrightError } from "../../model/errors.ts";
import { type Request, SqliteEngine } from "./engine.ts";
import type { Reply } from "./thread.ts";

const port = parentPort as MessagePort;
let engine: SqliteEngine | undefined;

async function answer(request: Request): Promise<unknown> {
  engine ??= new SqliteEngine(workerData);
  return engine.handle(request);
}

// Cloning an error keeps its message but none of its own fields.
function describe(error: unknown): Reply {
  const { message, cause } = error as Error;
  if (!(error instanceof HookwrightError)) return { failure: message };
  const { status, code, problems } = error;
  return { refusal: { status, code, message, problems, cause: (cause as Error | undefined)?.message } };
}

port.on("message", (request: Request) => {
  answer(request).then(
    (value) => port.postMessage({ value } satisfies Reply),
    (error) => port.postMessage(describe(error)),
  );
});
