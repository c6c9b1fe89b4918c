import type { Key } from "../model/ids.ts";
import type { EndpointRecord } from "../model/records.ts";
import { SECOND } from "../model/units.ts";

/** By then every node routes by an endpoint's new version, and what was routed by the old one has been committed. */
const SETTLING = 2 * SECOND;

/**
 * Any edit may have made an endpoint ordered. Its claims then first walk its queue, to give each delivery a place in the
 * order, and once more a little later, for the commits that raced with the edit.
 */
export class Tidying {
  #version = 1;
  #walks = 0;
  #from: Key = 0n;
  #notBefore = 0;

  get done(): boolean {
    return this.#walks === 0;
  }

  /** After which message the next claim walks on, if it does. */
  next({ ordered, version }: EndpointRecord, now: number): Key | null {
    if (version !== this.#version) {
      // A walk goes on through an edit that left the endpoint ordered, or frequent edits could keep it from ever ending.
      if (!ordered || version !== this.#version + 1) this.#from = 0n;
      this.#version = version;
      this.#walks = ordered ? 2 : 0;
      this.#notBefore = 0;
    }
    return this.#walks > 0 && now >= this.#notBefore ? this.#from : null;
  }

  advance(to: Key): void {
    this.#from = to;
  }

  endWalk(now: number): void {
    this.#walks--;
    this.#from = 0n;
    this.#notBefore = now + SETTLING;
  }
}
