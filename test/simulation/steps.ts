import { Hookwright, HookwrightError } from "../../src/index.ts";
import { arrivalsOf } from "../../src/service/receiving/library-receiver.ts";
import { Reception } from "../../src/service/receiving/reception.ts";
import { sign } from "../../src/signing/index.ts";
import { SOURCE_SECRET } from "./database.ts";
import { demand, type Message, type State } from "./model.ts";
import { LATEST_LANDING, type Node } from "./node.ts";
import { type Step, TYPES } from "./plan.ts";
import { START } from "./time.ts";
import type { World } from "./world.ts";

type StepOf<Kind> = Step & { kind: Kind };

const NEVER = Number.POSITIVE_INFINITY;
const FAILED = Symbol("failed");

export const urlOf = (endpoint: number, path = "") => `http://127.0.0.1/${endpoint}${path}`;

export function secretOf({ dice }: World) {
  return `whsec_${Buffer.from(Array.from({ length: 24 }, () => dice.byte())).toString("base64")}`;
}

/** One call, as a client sees it: a node that dies or is unavailable has failed, and may have done the work. */
async function call<T>(world: World, index: number, work: (node: Node) => Promise<T>): Promise<T | typeof FAILED> {
  const node = await world.reach(index);
  try {
    return await Promise.race([work(node), world.endOf(node).then((): typeof FAILED => FAILED)]);
  } catch (error) {
    if (error instanceof HookwrightError && error.status === 503) return FAILED;
    throw error;
  }
}

async function insist<T>(world: World, index: number, pause: number, work: (node: Node) => Promise<T>): Promise<T> {
  for (let tries = 0; ; tries++) {
    const result = await call(world, index + tries, work);
    if (result !== FAILED) return result;
    await world.time.sleep(pause);
  }
}

async function send(world: World, step: StepOf<"send">) {
  const { dice, time, plan } = world;
  const first = world.messages.size;
  const viaOutbox = step.via === "outbox" || step.via === "rollback";
  const messages = Array.from({ length: step.count }, (_, index): Message => {
    const n = first + index;
    const message = {
      n,
      send: first,
      body: `{"n": ${n}, "big":9007199254740993,"x":1.0,"s":"\\u00e9é"}`,
      type: dice.pick(TYPES),
      resource: step.resources ? `r${dice.below(step.resources)}` : "",
      poison: dice.chance(plan.poison),
      notBefore: step.delay ? Math.floor(time.now) + step.delay : 0,
      viaOutbox,
      rolledBack: step.via === "rollback",
      sentAt: time.now,
      acknowledgedAt: NEVER,
    };
    world.messages.set(message.body, message);
    return message;
  });
  const inputs = messages.map(({ type, body, resource, notBefore }) => ({
    eventType: type,
    payload: Buffer.from(body),
    ...(resource && { resource: { id: resource } }),
    ...(notBefore && { deliverAt: new Date(START + notBefore).toISOString() }),
  }));
  const options = { withContent: false, ...(step.via === "key" && { idempotencyKey: `key-${first}` }) };
  const work = async ({ hooks }: Node) => {
    if (!viaOutbox && inputs.length > 1) return hooks.messages.sendBatch("acme", inputs, options);
    if (!viaOutbox) return [await hooks.messages.send("acme", inputs[0], options)];
    const transaction = world.database.connection.exec("begin immediate");
    const sent = inputs.map((input) => hooks.messages.sendSync("acme", input, { transaction }));
    transaction.exec(step.via === "rollback" ? "rollback" : "commit");
    return sent;
  };
  const acknowledge = (sent: Array<{ id: string }> | typeof FAILED) => {
    if (sent === FAILED || step.via === "rollback") return;
    messages.forEach((message, index) => {
      world.identify(message, sent[index].id);
      if (message.acknowledgedAt === NEVER) world.acknowledged.push(message);
      message.acknowledgedAt = Math.min(message.acknowledgedAt, time.now);
    });
  };
  if (step.via !== "key") return acknowledge(await call(world, step.node, work));
  // A second client repeats the request at the same time, on another node.
  await Promise.all([0, 1].map((offset) => insist(world, step.node + offset, 50, work).then(acknowledge)));
}

/** A provider posts until it is acknowledged, and sometimes once more. */
async function receive(world: World, index: number) {
  const id = `evt_${world.received.push(`evt_${world.received.length + 1}`)}`;
  const post = async (node: Node) => {
    const core = Hookwright.coreOf(node.hooks);
    const body = JSON.stringify({ type: "order.paid" });
    const now = () => new Date(node.now());
    const { headers } = sign({ provider: "standard-webhooks", secret: SOURCE_SECRET, url: urlOf(0), id, body, now });
    const head = { method: "POST", url: "/", headers };
    const arrival = arrivalsOf("shop", core.settings, {})(head, async () => Buffer.from(body));
    const { status } = await core.one(Reception).receive(arrival);
    demand(status === 200 || status === 503, "a signed event is taken", () => `${id} got ${status}`);
    return status === 200 || FAILED;
  };
  const copies = world.dice.chance(0.3) ? [0, 1] : [0];
  await Promise.all(copies.map((offset) => insist(world, index + offset, 50, post)));
}

/** An endpoint's owner makes one change at a time, and repeats it until it is confirmed. */
export async function change(
  world: World,
  { endpoint, node }: { endpoint: number; node: number },
  changes: Partial<State>,
  work: (hooks: Hookwright, uid: string) => Promise<unknown>,
) {
  const model = world.endpoints[endpoint];
  if (world.changing.has(endpoint) || model.state.deleted) return;
  world.changing.add(endpoint);
  const confirm = model.change(changes);
  const pause = LATEST_LANDING + 2 * world.plan.latency;
  // A deletion whose answer was lost finds nothing the second time.
  const gone = (error: unknown) => void unless(changes.deleted && 404)(error);
  await insist(world, node, pause, ({ hooks }) => work(hooks, `e${endpoint}`).catch(gone));
  confirm();
  world.changing.delete(endpoint);
}

function unless(...statuses: unknown[]) {
  return (error: unknown) => {
    if (error instanceof HookwrightError && statuses.includes(error.status)) return FAILED;
    throw error;
  };
}

async function replay(world: World, step: StepOf<"resend" | "replay" | "recover">) {
  const uid = `e${step.endpoint}`;
  const message = step.kind === "resend" ? world.acknowledged.at(-1 - step.back) : undefined;
  if (step.kind === "resend" && !message) return;
  const confirm = world.endpoints[step.endpoint].replay(message);
  const window = { since: new Date(START - 1000).toISOString() };
  const work = ({ hooks }: Node) => {
    if (message) return hooks.attempts.resend("acme", message.id as string, uid);
    return hooks.recovery[step.kind === "replay" ? "bulkReplay" : "recover"]("acme", uid, window);
  };
  // The endpoint may be disabled or gone, and the message still in the outbox.
  if ((await call(world, step.node, (node) => work(node).catch(unless(400, 404)))) !== FAILED) confirm();
}

export async function perform(world: World, step: Step): Promise<unknown> {
  const node = world.nodes[step.node];
  switch (step.kind) {
    case "send":
      return send(world, step);
    case "receive":
      return Promise.all(Array.from({ length: step.count }, () => receive(world, step.node)));
    case "edit": {
      const rules = { ...step.rules, ...(step.rules.url && { url: urlOf(step.endpoint, step.rules.url) }) };
      return change(world, step, rules, (hooks, uid) => hooks.endpoints.update("acme", uid, rules));
    }
    case "rotate": {
      const input = { key: secretOf(world), gracePeriodSeconds: 0 };
      return change(world, step, { secret: input.key }, (hooks, uid) =>
        hooks.endpoints.rotateSecret("acme", uid, input),
      );
    }
    case "pause":
    case "resume":
    case "delete": {
      const changes = step.kind === "delete" ? { deleted: true } : { paused: step.kind === "pause" };
      return change(world, step, changes, (hooks, uid) => hooks.endpoints[step.kind]("acme", uid));
    }
    case "resend":
    case "replay":
    case "recover":
      return replay(world, step);
    case "behave":
      world.receivers.behaviours[step.endpoint] = step.as;
      return;
    case "trouble":
      return node.troubles.push({ ...step, until: world.time.now + step.lasts });
    case "freeze":
      node.frozenUntil = Math.max(node.frozenUntil, world.time.now + step.lasts);
      return node.noteFault(node.frozenUntil);
    default:
      return world.replace(step.node, step.kind, step.lasts);
  }
}
