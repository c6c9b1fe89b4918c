import { createHmac } from "node:crypto";

/** Standard Webhooks, for the sink, the generator and the peers. It shares no code with Hookwright, which it checks. */
export function sign(key, id, timestamp, payload) {
  return `v1,${createHmac("sha256", key).update(`${id}.${timestamp}.`).update(payload).digest("base64")}`;
}

export const nowInSeconds = () => Math.floor(Date.now() / 1000);

export function verifies(key, id, timestamp, signatures, payload) {
  const isFresh = Math.abs(nowInSeconds() - Number(timestamp)) <= 300;
  return Boolean(id && isFresh && signatures?.split(" ").includes(sign(key, id, timestamp, payload)));
}

export const secretOfKey = (key) => `whsec_${key.toString("base64")}`;
export const keyOfSecret = (secret) => Buffer.from(secret.slice("whsec_".length), "base64");
