import { MIB } from "../model/units.ts";

/** Lanes with a request in flight. */
const ACTIVE_LANES = 4096;
/** Requests in flight beyond each lane's first. */
const EXTRA_REQUESTS = 2048;
/** Lanes that have not just succeeded get extra requests only while fewer than this many are out. */
const EXTRA_FOR_UNPROVEN = 512;
const HELD_BYTES = 96 * MIB;
/** Left to lanes that keep to their share, however many large payloads wait for receivers that hang. */
const RESERVED_BYTES = 16 * MIB;

/** What one application, or the whole process, uses. */
export class Usage {
  activeLanes = 0;
  extraRequests = 0;
  bytes = 0;
  lanes = 0;
  /** For the ramp. */
  readonly surge = { wave: 0, count: 0 };
}

/**
 * Shares sockets and memory by one rule: an application may hold only as much as is still free. A lone application
 * gets half of everything, n busy ones each get 1/(n+1), and a share is always left for the next to arrive.
 */
export class Capacity {
  readonly total = new Usage();
  readonly #apps = new Map<number, Usage>();

  enter(appKey: number): Usage {
    const app = this.#apps.get(appKey) ?? new Usage();
    this.#apps.set(appKey, app);
    app.lanes++;
    return app;
  }

  leave(appKey: number, app: Usage): void {
    if (--app.lanes === 0) this.#apps.delete(appKey);
  }

  /** `inFlight` is the lane's count before this request. */
  admits(app: Usage, inFlight: number, proven: boolean): boolean {
    const { activeLanes, extraRequests } = this.total;
    if (inFlight === 0) return app.activeLanes < ACTIVE_LANES - activeLanes;
    if (!proven && extraRequests >= EXTRA_FOR_UNPROVEN) return false;
    return app.extraRequests < EXTRA_REQUESTS - extraRequests;
  }

  /** `others` is how many more requests the lane has in flight. */
  countRequest(app: Usage, others: number, change: 1 | -1): void {
    if (others === 0) {
      app.activeLanes += change;
      this.total.activeLanes += change;
    } else {
      app.extraRequests += change;
      this.total.extraRequests += change;
    }
  }

  /** The same rule again between an application's lanes. */
  roomFor(app: Usage, laneBytes: number): number {
    return (HELD_BYTES - this.total.bytes - app.bytes - laneBytes) / 3;
  }

  /** A payload goes whole, so one may exceed a lane's share, if it is no larger than this. */
  get largestPayload(): number {
    const { bytes } = this.total;
    return bytes < RESERVED_BYTES ? Number.POSITIVE_INFINITY : HELD_BYTES - RESERVED_BYTES - bytes;
  }

  countBytes(app: Usage, change: number): void {
    app.bytes += change;
    this.total.bytes += change;
  }
}
