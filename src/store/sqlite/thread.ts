import { Worker } from "node:worker_threads";
import { HookwrightError, type Problem, unavailable } from "../../model/errors.ts";
import { Fifo } from "../../model/fifo.ts";
import type { EngineOptions, Request } from "./engine.ts";

export type Reply =
  | { value: unknown }
  | { failure: string }
  | { refusal: { status: number; code: string; message: string; problems: Problem[]; cause: string | undefined } };

interface Waiter {
  resolve(value: unknown): void;
  reject(error: Error): void;
}

/** A `SqliteEngine` in a worker thread, started on first use and again after a crash. Replies come in order. */
export class SqliteThread {
  readonly #waiting = new Fifo<Waiter>();
  #worker: Worker | undefined;

  constructor(private readonly options: EngineOptions) {}

  async handle(request: Request): Promise<unknown> {
    if (request.kind !== "close") return this.#send(request);
    if (!this.#worker) return;
    await this.#send(request).finally(() => this.#worker?.terminate());
  }

  #send(request: Request): Promise<unknown> {
    return new Promise((resolve, reject) => {
      this.#worker ??= this.#start();
      this.#worker.postMessage(request, request.kind === "commit" ? [request.commit.bytes.buffer] : []);
      if (this.#waiting.length === 0) this.#worker.ref();
      this.#waiting.push({ resolve, reject });
    });
  }

  #start(): Worker {
    const worker = new Worker(new URL("./worker.cjs", import.meta.url), {
      workerData: this.options,
      // A worker refuses the flags that describe the main script.
      execArgv: process.execArgv.filter((flag) => flag.startsWith("--cpu-prof")),
      // Little outlives a request, so a larger one would cost memory and save no time.
      resourceLimits: { maxYoungGenerationSizeMb: 3 },
    });
    let crash: Error | undefined;
    worker.on("message", (reply: Reply) => this.#receive(reply));
    worker.on("error", (error) => {
      crash = error;
    });
    worker.on("exit", () => {
      this.#worker = undefined;
      for (const { reject } of this.#waiting.drain()) reject(unavailable("The database thread stopped", crash));
    });
    return worker;
  }

  #receive(reply: Reply): void {
    const waiter = this.#waiting.shift() as Waiter;
    if (this.#waiting.length === 0) this.#worker?.unref();
    if ("value" in reply) waiter.resolve(reply.value);
    else if ("failure" in reply) waiter.reject(new Error(reply.failure));
    else {
      const { status, code, message, problems, cause } = reply.refusal;
      waiter.reject(new HookwrightError(status, code, message, problems, { cause: cause && new Error(cause) }));
    }
  }
}
