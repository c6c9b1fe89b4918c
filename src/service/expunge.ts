import type { Key } from "../model/ids.ts";
import { BulkExpungeIn, type BulkExpungeOut } from "../model/schemas/retention.ts";
import type { TaskOut } from "../model/schemas/tasks.ts";
import { TaskStarter } from "./tasks.ts";
import { validate } from "./validate.ts";

/** Removes content before its time. The message and its history stay. */
export class Expunge extends TaskStarter {
  /** Removes the payload and its attempts' answers, and cancels its pending deliveries. */
  async payload(app: string, message: string): Promise<void> {
    await this.#expunge([(await this.message(await this.app(app), message)).key]);
  }

  /** The same for up to 1,000 messages. */
  async payloads(app: string, input: BulkExpungeIn): Promise<BulkExpungeOut> {
    const names = validate(BulkExpungeIn, input).ids ?? [];
    const keys = await this.core.store.read("messageKeysOf", { appKey: (await this.app(app)).record.key, names });
    await this.#expunge(names.flatMap((name) => keys.get(name) ?? []));
    return { results: Object.fromEntries(names.map((name) => [name, keys.has(name) ? "expunged" : "not-found"])) };
  }

  /** The same for every message that the application has now, as a background task. */
  async all(app: string): Promise<TaskOut> {
    const appKey = (await this.app(app)).record.key;
    const total = await this.core.store.read("countMessages", { appKey });
    return this.startTask("application.purge_content", { appKey }, { appKey, total });
  }

  /** Removes the answer that one attempt got. */
  async response(app: string, message: string, attempt: string): Promise<void> {
    const { key, messageKey, endpointKey } = (await this.attempt(await this.app(app), message, attempt)).attempt;
    await this.core.store.write("expungeAttempt", { key, messageKey, endpointKey });
  }

  async #expunge(all: Key[]): Promise<void> {
    const { revisions, keys, events } = this.core;
    for (let rest = all; rest.length > 0; ) {
      const { last, ended } = (await revisions.write("expungeMessages", { keys: rest, key: keys.next() })).result;
      for (const ending of ended) events.emit("ended", ending);
      rest = last === undefined ? [] : rest.filter((key) => key > last);
    }
  }
}
