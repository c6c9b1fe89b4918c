import type { Hookwright } from "../../index.ts";
import { sign, testKeys } from "../../signing/index.ts";
import type { HttpAnswer } from "../frame/http.ts";
import { post } from "../signatures/post.ts";
import type { Receivers } from "./receivers.ts";

/** Posts one event to the source, as Stripe would or as a forger would. */
export type PlayStripe = (id: string, genuine: boolean) => Promise<HttpAnswer>;

const TIMEOUT = 15_000;

/** The receiving side: a source, and the service that its events are passed on to. */
export async function openShop(hooks: Hookwright, receivers: Receivers): Promise<PlayStripe> {
  const { secret } = testKeys("stripe");
  const source = await hooks.sources.create({ uid: "stripe", name: "Stripe", provider: "stripe", secret });
  const orders = await receivers.add("/stripe", async () => [204]);
  await hooks.inbox.endpoints.create("stripe", { ...orders, uid: "orders", description: "Order service" });
  return (id, genuine) => {
    const key = genuine ? secret : testKeys("stripe").secret;
    return post(sign({ provider: "stripe", secret: key, id, url: source.ingestUrl ?? undefined }), TIMEOUT);
  };
}
