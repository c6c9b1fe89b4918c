import type { ApplicationKind } from "../model/records.ts";
import { Alerts } from "./alerts.ts";
import { Applications } from "./applications.ts";
import { Attempts } from "./attempts.ts";
import { Audit } from "./audit.ts";
import type { Core } from "./core.ts";
import { DeadLetters } from "./dead-letters.ts";
import { Endpoints } from "./endpoints.ts";
import { Environment } from "./environment.ts";
import { EventTypes } from "./event-types.ts";
import { Expunge } from "./expunge.ts";
import { Insight } from "./insight.ts";
import { type AnyEvents, Messages } from "./messages.ts";
import { Ownership } from "./ownership.ts";
import { Portal } from "./portal.ts";
import { Pull } from "./pull.ts";
import { Recovery } from "./recovery.ts";
import type { Caller } from "./service.ts";
import { Sources } from "./sources.ts";
import { Tasks } from "./tasks.ts";
import { Tokens } from "./tokens.ts";

/** Everything that the product does, for one caller. The library and the API both go through it. */
export class Services<Events = AnyEvents> {
  readonly #parts: [core: Core, caller: Caller, kind: ApplicationKind];

  constructor(core: Core, caller: Caller, kind: ApplicationKind = "tenant") {
    this.#parts = [core, caller, kind];
  }

  /** The same services, taking a source where they take an application: its events, endpoints and attempts. */
  get inbox(): Services {
    return new Services(this.#parts[0], this.#parts[1], "source");
  }

  get messages(): Messages<Events> {
    return new Messages(...this.#parts);
  }

  get applications(): Applications {
    return new Applications(...this.#parts);
  }

  get attempts(): Attempts {
    return new Attempts(...this.#parts);
  }

  get endpoints(): Endpoints {
    return new Endpoints(...this.#parts);
  }

  get eventTypes(): EventTypes {
    return new EventTypes(...this.#parts);
  }

  get alerts(): Alerts {
    return new Alerts(...this.#parts);
  }

  get deadLetters(): DeadLetters {
    return new DeadLetters(...this.#parts);
  }

  get recovery(): Recovery {
    return new Recovery(...this.#parts);
  }

  get tasks(): Tasks {
    return new Tasks(...this.#parts);
  }

  get ownership(): Ownership {
    return new Ownership(...this.#parts);
  }

  get pull(): Pull {
    return new Pull(...this.#parts);
  }

  get expunge(): Expunge {
    return new Expunge(...this.#parts);
  }

  get environment(): Environment {
    return new Environment(...this.#parts);
  }

  get sources(): Sources {
    return new Sources(this.#parts[0], this.#parts[1]);
  }

  get tokens(): Tokens {
    return new Tokens(...this.#parts);
  }

  get portal(): Portal {
    return new Portal(...this.#parts);
  }

  get audit(): Audit {
    return new Audit(...this.#parts);
  }

  get insight(): Insight {
    return new Insight(...this.#parts);
  }
}
