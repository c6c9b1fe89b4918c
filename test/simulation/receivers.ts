import type { Answer, Target } from "../../src/egress/client.ts";
import { demand } from "./model.ts";
import type { Node } from "./node.ts";
import type { Behaviour } from "./plan.ts";
import type { World } from "./world.ts";

const SLOW = 400;

/** Stands in for the HTTP client and everything behind it, and shows each request to the model. */
export class Receivers {
  behaviours: Behaviour[] = [];

  constructor(private readonly world: World) {}

  take(
    node: Node,
    target: Target,
    pairs: string[],
    bytes: Uint8Array,
    timeout: number,
    done: (answer: Answer) => void,
  ) {
    const { world } = this;
    try {
      const body = Buffer.from(bytes).toString();
      const headers: Record<string, string> = {};
      for (let at = 0; at < pairs.length; at += 2) headers[pairs[at]] = pairs[at + 1];
      const message = world.messages.get(body);
      demand(message && !message.rolledBack, "only what was accepted is sent, byte for byte", () => body);
      world.identify(message, headers["webhook-id"]);
      const index = Number(target.path.split("/")[1]);
      const model = world.endpoints[index];
      world.trace(`${node.name} posts ${message.n} ${message.id} to ${target.path}`);
      const request = model.begin(message, node, target.origin + target.path, headers);
      const [status, ms] = this.#answer(this.behaviours[index] ?? "well", message.poison);
      const answer = (ms < timeout ? { status, cause: status === 200 ? undefined : "status" } : TIMED_OUT) as Answer;
      world.counts.requests++;
      world.time.after(Math.min(ms, timeout), () => {
        world.trace(`${target.path} answers ${message.n} with ${answer.status}`);
        model.end(request, answer.status === 200);
        world.time.after(0, () => done({ ...answer, body: Buffer.alloc(0) }), node);
      });
    } catch (error) {
      world.fail(error);
    }
  }

  #answer(behaviour: Behaviour, poison: boolean): [status: number, ms: number] {
    const { dice } = this.world;
    const quick = 0.1 + dice.fraction() * 5;
    if (poison || behaviour === "failing") return [500, quick];
    if (behaviour === "flaky") return [dice.pick([200, 200, 500, 503]), quick * dice.pick([1, 20])];
    if (behaviour === "overloaded") return [429, quick];
    if (behaviour === "hanging") return [200, Number.POSITIVE_INFINITY];
    return [200, behaviour === "slow" ? quick + dice.below(SLOW) : quick];
  }
}

const TIMED_OUT = { status: 0, cause: "timeout" };
