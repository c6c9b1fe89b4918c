import { on } from "node:events";
import { Hookwright } from "../../index.ts";
import type { AttemptEvent } from "../../model/events.ts";
import { CliError } from "../frame/errors.ts";
import { isSuccess } from "../frame/http.ts";
import type { Output } from "../frame/output.ts";
import { bold, cyan, dim, formatSpan, plural } from "../frame/text.ts";
import { FAILED, outcomeText, PASSED, statusText } from "../outcome.ts";
import type { Receivers } from "./receivers.ts";
import type { PlayStripe } from "./shop.ts";

export interface Stage {
  hooks: Hookwright;
  receivers: Receivers;
  out: Output;
  playStripe: PlayStripe;
  signal: AbortSignal;
}

const INDENT = "   ";

/** Sends one message, and prints each attempt as the engine commits it. */
async function deliver({ hooks, out, signal }: Stage, eventType: string, data: object): Promise<void> {
  const attempts = on(Hookwright.coreOf(hooks).events, "attempted", { signal }) as AsyncIterable<[AttemptEvent]>;
  const { id } = await hooks.messages.send("acme", { eventType, data });
  for await (const [{ attempt, failures, retryAt }] of attempts) {
    const { statusCode: status, durationMs, cause } = attempt;
    const retry = retryAt !== undefined && `, next try in ${formatSpan(retryAt - Date.now())}`;
    const mark = isSuccess(status) ? PASSED : FAILED;
    out.line(INDENT, mark, ` attempt ${failures + 1}: `, outcomeText(status, cause), ` in ${durationMs}ms`, retry);
    out.json({ message: id, eventType, attempt: failures + 1, status, durationMs });
    if (isSuccess(status)) return;
    if (retryAt === undefined) throw new CliError("the demo's own receiver could not be reached on loopback");
  }
}

export async function tellStory(stage: Stage): Promise<void> {
  const { hooks, receivers, out } = stage;
  const heading = (text: string): void => {
    out.line();
    out.line(bold(text));
  };
  let show = true;
  let outages = 0;
  const receiver = await receivers.add("/webhooks", async (_, { headers, body }) => {
    if (show) {
      for (const name of ["webhook-id", "webhook-timestamp", "webhook-signature"]) {
        out.line(INDENT, dim(`${name}: `), headers[name]);
      }
      out.line(INDENT, cyan(body.toString()));
      out.line(INDENT, PASSED, " the receiver verified the signature");
    }
    return outages-- > 0 ? [500, "database is restarting"] : [204];
  });
  await hooks.applications.create({ name: "Acme", uid: "acme" });
  await hooks.endpoints.create("acme", { ...receiver, uid: "billing", description: "Billing (healthy)" });

  heading(`1. Send invoice.paid to Acme's endpoint, ${receiver.url}`);
  await deliver(stage, "invoice.paid", { invoice: "in_1001", amount: 4200 });

  heading("2. Acme's server has a bad moment. The message is on disk, so it is tried again");
  [show, outages] = [false, 2];
  await deliver(stage, "invoice.paid", { invoice: "in_1002", amount: 1850 });

  heading("3. Receiving: requests come in to a source for Stripe's webhooks");
  const requests = [
    ["a signed event", "evt_stripe_1", true],
    ["the same event again", "evt_stripe_1", true],
    ["a forged event", "evt_stripe_2", false],
  ] as const;
  for (const [what, id, genuine] of requests) {
    const { status } = await stage.playStripe(id, genuine);
    const stored = (await hooks.inbox.messages.list("stripe")).data.length;
    out.line(INDENT, `${what}: `.padEnd(22), statusText(status), `, ${plural(stored, "message")} in the inbox`);
    out.json({ source: "stripe", request: what, status, stored });
  }
}
