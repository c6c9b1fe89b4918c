import { Dice } from "./dice.ts";

export const TYPES = ["a.one", "a.two"];

export interface Rules {
  ordered?: boolean;
  maxConcurrency?: number | null;
  throttleRate?: number | null;
  eventTypes?: string[] | null;
  disabled?: boolean;
  url?: string;
  pauseOnDeadLetter?: boolean;
  retrySchedule?: string;
  timeout?: string;
}

export type Behaviour = "well" | "slow" | "flaky" | "failing" | "overloaded" | "hanging";
/** `refuse` writes nothing; `lose` writes and loses the answer; `late` fails first and writes afterwards. */
export type Trouble = "refuse" | "lose" | "late" | "slow";

export type Action =
  | { kind: "send"; count: number; via: "direct" | "key" | "outbox" | "rollback"; resources: number; delay?: number }
  | { kind: "receive"; count: number }
  | { kind: "edit"; endpoint: number; rules: Rules }
  | { kind: "rotate" | "pause" | "resume" | "delete" | "replay" | "recover"; endpoint: number }
  /** `back` counts from the newest acknowledged message. */
  | { kind: "resend"; endpoint: number; back: number }
  | { kind: "behave"; endpoint: number; as: Behaviour }
  | { kind: "trouble"; as: Trouble; share: number; lasts: number; only?: string; delay?: number }
  | { kind: "freeze" | "crash" | "vanish" | "restart"; lasts: number };

export type Step = Action & { at: number; node: number };

/** All that a run does on purpose. The seed also decides every delay and every answer. */
export interface Plan {
  seed: number;
  nodes: number;
  endpoints: Rules[];
  handlers: boolean;
  /** Share of messages that receivers always refuse. */
  poison: number;
  /** Milliseconds that a way to or from the database may take. */
  latency: number;
  steps: Step[];
}

const LIMITS: Rules[] = [
  { ordered: true },
  { ordered: true },
  { maxConcurrency: 1 },
  { maxConcurrency: 3 },
  { throttleRate: 20 },
  { throttleRate: 100, maxConcurrency: 2 },
];
const NO_LIMITS: Rules = { ordered: false, maxConcurrency: null, throttleRate: null };

function rulesOf(dice: Dice): Rules {
  return {
    ...(dice.chance(0.6) && dice.pick(LIMITS)),
    ...(dice.chance(0.1) && { pauseOnDeadLetter: true }),
    retrySchedule: dice.pick(["", "0ms,20ms", "50ms", "50ms,200ms,400ms", "400ms"]),
    timeout: dice.pick(["300ms", "1s", "3s", "15s"]),
  };
}

function actionsOf(dice: Dice, endpoints: number, handlers: boolean) {
  const endpoint = () => dice.below(endpoints);
  const send = (): Action => ({
    kind: "send",
    count: dice.pick([1, 1, 1, 2, 5, 12, 60]),
    via: dice.pick(["direct", "direct", "direct", "key", "key", "outbox", "outbox", "rollback"]),
    resources: dice.pick([0, 2, 8]),
    ...(dice.chance(0.05) && { delay: 300 }),
  });
  const edit = (): Action => ({
    kind: "edit",
    endpoint: endpoint(),
    rules: dice.pick([
      dice.pick(LIMITS),
      dice.pick(LIMITS),
      NO_LIMITS,
      { eventTypes: dice.pick([null, [TYPES[0]]]) },
      { disabled: dice.chance(0.5) },
      { url: `/moved-${dice.below(100)}` },
    ]),
  });
  const trouble = (): Action => ({
    kind: "trouble",
    as: dice.pick(["refuse", "lose", "late", "slow"]),
    share: dice.pick([0.1, 0.5, 1]),
    lasts: dice.pick([20, 20, 200, 200, 1200, 1200, 1200, 9000]),
    only: dice.pick([undefined, undefined, "commit", "commit", "claimDeliveries", "heartbeat"]),
    delay: dice.pick([30, 300, 300, 3000, 5500]),
  });
  const work = [send, send, send, send, ...(handlers ? [(): Action => ({ kind: "receive", count: 3 })] : [])];
  const others: Array<() => Action> = [
    edit,
    edit,
    () => ({ kind: "rotate", endpoint: endpoint() }),
    () => ({ kind: dice.pick(["pause", "resume", "resume"]), endpoint: endpoint() }),
    () => ({ kind: dice.pick(["replay", "recover", "recover", "delete"]), endpoint: endpoint() }),
    () => ({ kind: "resend", endpoint: endpoint(), back: dice.pick([0, 0, 1, 3, 20]) }),
    () => ({ kind: "behave", endpoint: endpoint(), as: dice.pick(["well", "slow", "slow", "flaky"]) }),
    () => ({ kind: "behave", endpoint: endpoint(), as: dice.pick(["flaky", "failing", "overloaded", "hanging"]) }),
    trouble,
    trouble,
    () => ({ kind: dice.pick(["crash", "crash", "restart", "restart", "vanish"]), lasts: dice.pick([0, 100, 1500]) }),
    () => ({ kind: "freeze", lasts: dice.pick([100, 100, 1500, 5500, 10_000]) }),
  ];
  // Each seed leaves some kinds out, so that the rest meet each other more often.
  return [...work, ...others.filter(() => dice.chance(0.5))];
}

export function planOf(seed: number): Plan {
  const dice = new Dice(seed);
  const nodes = dice.pick([1, 1, 2, 2, 3]);
  const endpoints = Array.from({ length: dice.pick([1, 1, 2, 3]) }, () => rulesOf(dice));
  const handlers = dice.chance(0.3);
  const actions = actionsOf(dice, endpoints.length, handlers);
  let at = 0;
  const steps = Array.from({ length: 10 + dice.below(30) }, (): Step => {
    at += dice.below(dice.pick([3, 20, 20, 100, 400]));
    return { at, node: dice.below(nodes), ...dice.pick(actions)() };
  });
  // Most races need a request in flight.
  for (const endpoint of endpoints.keys()) {
    if (dice.chance(0.4)) steps.unshift({ at: 0, node: 0, kind: "behave", endpoint, as: dice.pick(["slow", "flaky"]) });
  }
  return { seed, nodes, endpoints, handlers, poison: dice.pick([0, 0, 0.05]), latency: dice.pick([1, 4, 15]), steps };
}
