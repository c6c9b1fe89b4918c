import { describe, expect, test, vi } from "vitest";
import { HOUR } from "../../src/model/units.ts";
import { apiClient, DATABASES, startNode, TOKEN } from "../support/harness.ts";
import { until } from "../support/until.ts";
import { signIn } from "./support.ts";

const MAIN = "app/acme/endpoint/main";

describe.each(DATABASES)("the audit log on %s", (kind) => {
  async function withEndpoint(options = {}) {
    const node = await startNode(kind, options);
    await node.endpoint("https://example.org/hook", { uid: "main" });
    return node;
  }

  test("says who did what to which, holds no secret, and outlives the application", async () => {
    const { api, url, hooks } = await withEndpoint();
    const { token } = (await api("POST", "auth/app-portal-access/acme", { sessionId: "user-7" })).body;
    const { key } = (await apiClient(url, token)("GET", `${MAIN}/secret`)).body;
    const dashboard = await signIn(url);
    await dashboard.api("POST", `${MAIN}/secret/rotate`, { key });
    const made = (await api("POST", "auth/token", { name: "CI", role: "send", app: "acme" })).body;
    await hooks.tokens.revoke(made.id);
    expect((await api("GET", "app/acme/endpoint/absent/secret")).status).toBe(404);
    await api("DELETE", "app/acme");

    const { body, text } = await api("GET", "audit?order=ascending");
    const application = { uid: "acme" };
    expect(body.data).toMatchObject([
      { kind: "token", action: "authentication.appPortalAccess", application, target: { sessionId: "user-7" } },
      {
        kind: "reveal",
        actor: { role: "portal", sessionId: "user-7", address: "127.0.0.1" },
        target: { endpoint: "main" },
      },
      { kind: "sign-in", actor: { name: "HOOKWRIGHT_TOKEN" }, application: null },
      { kind: "rotation", actor: { via: "dashboard" }, application },
      { action: "token.create", actor: { via: "token" }, application, target: { id: made.id, role: "send" } },
      { action: "token.revoke", actor: { via: "library" }, target: { id: made.id } },
      { kind: "deletion", action: "application.delete", application },
    ]);
    for (const secret of [TOKEN, token, key, made.token, dashboard.cookie.split("=")[1]])
      expect(text).not.toContain(secret);
    const first = await hooks.audit.list({ kind: "token", limit: 2 });
    expect(await hooks.audit.list({ kind: "token", iterator: first.iterator })).toMatchObject({
      data: [body.data[0]],
      done: true,
    });
    expect((await hooks.audit.list({ until: body.data[0].timestamp })).data).toEqual([]);

    const { id } = await hooks.sources.create({ name: "Shop", provider: "stripe", secret: "whsec_1" });
    await api("POST", `/ingest/api/v1/source/${id}/dashboard`, {});
    expect((await api("GET", `audit?app=${id}`)).body.data).toMatchObject([{ kind: "token", application: { id } }]);
  });

  test("a reveal that cannot be logged is not answered", async () => {
    const { api, core } = await withEndpoint({ logLevel: "silent" });
    const write = core.store.write.bind(core.store);
    vi.spyOn(core.store, "write").mockImplementation((name, ...rest) =>
      name === "recordAudit" ? Promise.reject(new Error("disk full")) : write(name, ...rest),
    );
    const { status, text } = await api("GET", `${MAIN}/secret`);
    expect([status, text.includes("whsec_")]).toEqual([503, false]);
    expect((await api("POST", `${MAIN}/pause`)).status).toBe(200);
  });

  test("entries go with the retention period", async () => {
    const { api, hooks, clock } = await withEndpoint({ retention: "3h" });
    await api("GET", `${MAIN}/secret`);
    clock.advance(2 * HOUR);
    await api("POST", `${MAIN}/pause`);
    clock.advance(2 * HOUR);
    await until(async () => {
      clock.advance(HOUR / 600);
      return (await hooks.audit.list()).data.length < 2;
    });
    expect((await hooks.audit.list()).data).toMatchObject([{ action: "endpoint.pause" }]);
  });
});
