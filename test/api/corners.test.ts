import { expect, test } from "vitest";
import { Hookwright } from "../../src/index.ts";
import { apiClient, DATABASES, newDatabase, startEngine, startNode } from "../support/harness.ts";

const SOURCE = { uid: "acme", provider: "github", secret: "secret" } as const;

test("a pull endpoint's URL can be polled, whatever it belongs to", async () => {
  const { hooks, api, url } = await startNode("sqlite");
  await hooks.applications.create({ name: "Acme", uid: "acme" });
  await hooks.sources.upsert(SOURCE);
  for (const owner of ["app/acme", "/ingest/api/v1/source/acme", "operational-webhook"]) {
    const { body } = await api("POST", `${owner}/endpoint`, { kind: "pull" });
    expect((await apiClient(url)("GET", new URL(body.url).pathname)).status, owner).toBe(200);
  }
});

test("nothing can be sent into a source, nor to a tenant of the same name by way of it", async () => {
  const { hooks, endpoint, send } = await startNode("sqlite", { start: false });
  await hooks.sources.upsert(SOURCE);
  await endpoint("https://example.com");
  await send();
  await expect(hooks.inbox.messages.send("acme", { eventType: "a", payload: {} })).rejects.toThrow("its receiver");
  expect((await hooks.messages.list("acme")).data).toHaveLength(1);
});

test("the library takes Notion's verification token only at the source's secret URL", async () => {
  const { hooks } = await startNode("sqlite");
  const { ingestToken } = await hooks.sources.upsert({ uid: "notion", provider: "notion" });
  const request = { method: "POST", body: '{"verification_token":"secret_1"}' };
  const status = async (path) =>
    (await hooks.receiver("notion").fetch(new Request(`https://example.com/${path}`, request))).status;
  expect([await status("notion"), await status(`notion/${ingestToken}`)]).toEqual([401, 200]);
});

test("a list keeps both of its upper bounds", async () => {
  const { hooks, endpoint, send, clock } = await startNode("sqlite", { start: false });
  await endpoint("https://example.com");
  const first = await send();
  clock.advance(60_000);
  const { timestamp } = await send();
  const later = new Date(clock.now() + 60_000).toISOString();
  for (const [until, before] of [
    [timestamp, later],
    [later, timestamp],
  ])
    expect((await hooks.messages.list("acme", { until, before })).data).toMatchObject([{ id: first.id }]);
});

test("an application's limit is set under either name, beside a null for the other", async () => {
  const { hooks } = await startNode("sqlite", { start: false });
  await hooks.applications.create({ name: "Acme", uid: "acme" });
  const update = async (patch) => (await hooks.applications.update("acme", patch)).throttleRate;
  expect(await update({ rateLimit: 5, throttleRate: null })).toBe(5);
  expect(await update({ rateLimit: null, throttleRate: 6 })).toBe(6);
  expect(await update({ name: "Renamed" })).toBe(6);
  expect(await update({ rateLimit: null })).toBe(null);
});

test("a uid that is no text, and an empty list of schemes, are refused by name", async () => {
  const { hooks } = await startNode("sqlite", { start: false });
  await expect(hooks.sources.upsert({ ...SOURCE, uid: 42 })).rejects.toThrow(/uid.*must be/);
  await expect(hooks.endpoints.upsert("acme", { uid: 42, url: "https://example.com" })).rejects.toThrow(/uid.*must be/);
  const database = await newDatabase("sqlite");
  await expect(Hookwright.open({ database, signatureSchemes: " , " })).rejects.toThrow("at least one scheme");
});

test.each(DATABASES)("on %s, an application is found in any letter case, whatever its alphabet", async (kind) => {
  const { hooks } = await startEngine(kind, { start: false });
  const manyCapitals = String.fromCodePoint(...Array.from({ length: 256 }, (_, index) => 0x400 + index));
  for (const name of ["Élan", "ООО Ромашка", "ΟΔΟΣ", "İzmir", manyCapitals]) {
    await hooks.applications.create({ name });
    const spellings =
      name === "İzmir" ? [name] : [name, name.toUpperCase(), [...name].map((one) => one.toLowerCase()).join("")];
    for (const search of spellings)
      expect((await hooks.applications.list({ search })).data, search).toMatchObject([{ name }]);
  }
});
