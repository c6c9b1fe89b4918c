import { randomInt } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { Hookwright } from "../../index.ts";
import type { Behaviour } from "./receivers.ts";
import type { Stage } from "./story.ts";

const EVENT_TYPES = {
  "invoice.paid": "An invoice was paid in full",
  "invoice.overdue": "An invoice passed its due date",
  "invoice.refunded": "A payment was given back",
};

const EXAMPLE = { invoice: "in_1001", amount: 4200 };
const SCHEMA = {
  type: "object",
  properties: { invoice: { type: "string" }, amount: { type: "integer", description: "In cents" } },
  required: ["invoice", "amount"],
  examples: [EXAMPLE],
};

const healthy: Behaviour = () => sleep(randomInt(5, 60), [204]);
const flaky: Behaviour = () => sleep(randomInt(40, 400), randomInt(4) === 0 ? [500, "deadlock detected"] : [200, "ok"]);
const picky: Behaviour = async ({ type }) => (type === "invoice.refunded" ? [422, "refunds are not supported"] : [204]);
const dead: Behaviour = async () => undefined;

const ENDPOINTS: Array<[app: string, uid: string, description: string, Behaviour]> = [
  ["Globex", "ledger", "Ledger (healthy)", healthy],
  ["Globex", "crm", "CRM (flaky)", flaky],
  ["Initech", "accounts", "Accounts (refuses refunds)", picky],
  ["Initech", "legacy", "Legacy server (dead)", dead],
];
const APPS = ["acme", "acme", "acme", "globex", "globex", "initech"];

function pick<T>(choices: T[]): T {
  return choices[randomInt(choices.length)] as T;
}

export async function describeEvents(hooks: Hookwright): Promise<void> {
  for (const [name, description] of Object.entries(EVENT_TYPES)) {
    await hooks.eventTypes.create({ name, description, schemas: { 1: SCHEMA } });
  }
}

export async function addCustomers({ hooks, receivers }: Stage): Promise<void> {
  for (const [name, uid, description, behaviour] of ENDPOINTS) {
    const app = name.toLowerCase();
    await hooks.applications.getOrCreate({ name, uid: app });
    await hooks.endpoints.create(app, { ...(await receivers.add(`/${uid}`, behaviour)), uid, description });
  }
}

/** A few messages a second, until the signal. */
export async function makeTraffic({ hooks, playStripe, signal }: Stage): Promise<void> {
  for (let number = 1003; ; number++) {
    const eventType = randomInt(3) > 0 ? "invoice.paid" : pick(Object.keys(EVENT_TYPES));
    const data = { invoice: `in_${number}`, amount: randomInt(500, 90_000) };
    await hooks.messages.send(pick(APPS), { eventType, eventId: `evt_${number}`, data });
    if (randomInt(5) === 0) await playStripe(`evt_stripe_${number}`, randomInt(10) > 0);
    // The first ones come quickly, so that the dashboard has something to show when it opens.
    await sleep(number < 1060 ? 10 : randomInt(50, 500), undefined, { signal });
  }
}
