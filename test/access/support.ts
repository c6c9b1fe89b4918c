import { createHmac } from "node:crypto";
import { apiClient, TOKEN } from "../support/harness.ts";

export const CSRF = { "x-hookwright-csrf": "1" };

export function cookieClient(url: string, cookie: string) {
  const bare = apiClient(url, null);
  return (method: string, path: string, body?: unknown, headers: Record<string, string> = CSRF) =>
    bare(method, path, body, { cookie, ...headers });
}

export async function signIn(url: string, token = TOKEN, headers: Record<string, string> = {}) {
  const answer = await apiClient(url, null)("POST", "/session", { token }, { ...CSRF, ...headers });
  const setCookie = answer.headers.get("set-cookie") ?? "";
  const cookie = setCookie.split(";")[0] as string;
  return { ...answer, setCookie, cookie, api: cookieClient(url, cookie) };
}

/** An event of the type "paid", as GitHub would send it. */
export function postSigned(url: string, secret: string, body: string, id: string) {
  const signature = `sha256=${createHmac("sha256", secret).update(body).digest("hex")}`;
  const headers = {
    "x-github-event": "paid",
    "x-github-delivery": id,
    "x-hub-signature-256": signature,
    "user-agent": id,
  };
  return fetch(url, { method: "POST", headers, body });
}
