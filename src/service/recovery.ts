import { BulkReplayIn, ReplayIn } from "../model/schemas/recovery.ts";
import type { TaskOut } from "../model/schemas/tasks.ts";
import type { ReplayParams } from "../store/tasks/replays.ts";
import { STANDINGS } from "./attempts.ts";
import { TaskStarter } from "./tasks.ts";
import { windowOf } from "./time-window.ts";
import { validate } from "./validate.ts";

/** Sending one endpoint a stretch of its application's messages again. Each call starts a background task. */
export class Recovery extends TaskStarter {
  /** Sends the endpoint's dead letters. */
  async recover(app: string, endpoint: string, input: ReplayIn): Promise<TaskOut> {
    const target = await this.#target(app, endpoint, validate(ReplayIn, input));
    const total = await this.core.store.read("countDeadLetters", target);
    return this.startTask("dead-letter.replay", target, { appKey: target.appKey, total });
  }

  /** Sends the messages that it subscribes to now, and was never owed. */
  async replayMissing(app: string, endpoint: string, input: ReplayIn): Promise<TaskOut> {
    const target = await this.#target(app, endpoint, validate(ReplayIn, input));
    const total = await this.core.store.read("countMessages", target);
    return this.startTask("endpoint.replay-missing", target, { appKey: target.appKey, total });
  }

  /** Sends again whatever it was owed that the filter names, successes included. */
  async bulkReplay(app: string, endpoint: string, input: BulkReplayIn): Promise<TaskOut> {
    const { eventTypes, channel, tag, status, statusCodeClass } = validate(BulkReplayIn, input);
    const target = await this.#target(app, endpoint, input);
    const params = {
      ...target,
      eventTypes: eventTypes ?? undefined,
      channel: channel ?? undefined,
      tag: tag ?? undefined,
      standing: STANDINGS[status ?? -1],
      statusClass: statusCodeClass ?? undefined,
    };
    const total = await this.core.store.read("countMessages", target);
    return this.startTask("endpoint.bulk-replay", params, { appKey: target.appKey, total });
  }

  async #target(app: string, endpoint: string, input: ReplayIn): Promise<ReplayParams & { appKey: number }> {
    const window = windowOf(input);
    const { key, appKey } = (await this.enabledRoute(app, endpoint)).record;
    return { ...window, appKey, endpointKey: key };
  }
}
