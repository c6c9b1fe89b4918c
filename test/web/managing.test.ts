import type { Page } from "playwright-core";
import { describe, expect, test } from "vitest";
import { apiClient } from "../support/harness.ts";
import { startReceiver } from "../support/receiver.ts";
import { openBrowser, press, see, signIn, startServer, visit } from "./browser.ts";

const newPage = openBrowser();

/** Fills the open dialog's fields by their labels, submits it, and waits until it has gone. */
async function submit(page: Page, fields: Record<string, string> = {}) {
  const dialog = page.getByRole("dialog");
  for (const [label, value] of Object.entries(fields)) await dialog.getByLabel(label, { exact: true }).fill(value);
  await dialog.locator("button[type=submit]").click();
  await dialog.locator("form").waitFor({ state: "detached" });
}

async function choose(page: Page, item: string) {
  await press(page, "More actions");
  await press(page, item);
}

describe("an operator", { timeout: 60_000 }, () => {
  test("edits an endpoint without disturbing its other settings, pauses it, recovers and deletes it", async () => {
    const receiver = await startReceiver();
    const node = await startServer();
    await node.hooks.applications.create({ name: "Acme", uid: "acme" });
    const missed = await node.send();
    const before = await node.endpoint(receiver.url, {
      description: "Two\nlines",
      eventTypes: ["invoice.*"],
      filter: { field: "n", gte: 1 },
      retrySchedule: { first: "1s", attempts: 3 },
      signatureSchemes: ["standard-webhooks", "svix"],
      timeout: "1500ms",
      ordered: true,
    });
    const { page, errors } = await newPage();
    await signIn(page, node);
    await visit(page, `/apps/acme/endpoints/${before.id}`);

    await press(page, "Edit");
    await page.getByLabel("Names or patterns").waitFor();
    await page.getByText("Limits, retries and signatures").click();
    await submit(page, { "Messages a second": "50" });
    const changed = { throttleRate: 50, rateLimit: 50, updatedAt: expect.any(String) };
    expect(await node.hooks.endpoints.get("acme", before.id)).toEqual({ ...before, ...changed });
    await press(page, "Show");
    await press(page, "Set header");
    await submit(page, { Name: "x-team", Value: "billing" });

    await choose(page, "Pause");
    await see(page, "This endpoint is paused");
    await choose(page, "Recover messages");
    await page.getByLabel("Send", { exact: true }).selectOption("replay-missing");
    await submit(page);
    await see(page, "1 delivery queued again");
    expect(receiver.requests).toEqual([]);
    await press(page, "Resume");
    expect(await receiver.received(1)).toMatchObject([{ id: missed.id, headers: { "x-team": "billing" } }]);

    await choose(page, "Delete");
    await submit(page);
    await see(page, "No endpoints yet");
    await visit(page, `/apps/acme/messages/${missed.id}`);
    await see(page, "(deleted)");
    await see(page, "Delivered");
    expect(await page.getByRole("button", { name: "Resend" }).count()).toBe(0);
    expect(errors).toEqual([]);
  });

  test("discards one group of dead letters and replays a single letter of another", async () => {
    const receiver = await startReceiver(() => 500);
    const node = await startServer();
    const create = (name: string, id?: string) => node.endpoint(`${receiver.url}/${name}`, { id, retrySchedule: [] });
    const { id } = await create("a");
    await create("b");
    const [first, second] = [await node.send({ eventType: "first" }), await node.send({ eventType: "second" })];
    await node.attempted(4);
    await node.hooks.endpoints.delete("acme", id);
    await create("heir", id);
    receiver.respond = () => 204;
    const { page, errors } = await newPage();
    await signIn(page, node);
    await visit(page, "/dead-letters");
    await press(page.getByRole("row", { name: "hook/a" }), "Discard");
    await submit(page);
    await see(page, "2 dead letters discarded");
    await page.getByRole("link", { name: "hook/b" }).click();
    await press(page.getByRole("row", { name: "first" }), "Replay");
    expect((await receiver.received(5))[4]).toMatchObject({ id: first.id, path: "/hook/b" });
    expect((await node.hooks.deadLetters.list()).data).toMatchObject([{ msgId: second.id, url: `${receiver.url}/b` }]);
    expect(errors).toEqual([]);
  });

  test("makes an event type, an alerts endpoint, an application and a token, and takes the last two back", async () => {
    const receiver = await startReceiver();
    const node = await startServer();
    const { page, errors } = await newPage();
    await signIn(page, node);

    await visit(page, "/catalog");
    await press(page, "Add event type");
    await submit(page, { Name: "order.shipped", Schemas: '{"1": {"properties": {"carrier": {"type": "string"}}}}' });
    await page.getByRole("cell", { name: "carrier" }).waitFor();

    await visit(page, "/alerts");
    await press(page, "Add endpoint");
    await press(page, "Chosen events");
    await page.getByLabel("endpoint.disabled").check();
    await submit(page, { URL: receiver.url });
    await press(page, "Send test event");
    await submit(page);
    await see(page, "Succeeded");
    expect((await node.hooks.alerts.endpoints.list()).data).toMatchObject([{ eventTypes: ["endpoint.disabled"] }]);

    await visit(page, "/apps");
    await press(page, "Add application");
    await submit(page, { Name: "Acme", Uid: "acme" });
    await press(page, "Add endpoint");
    await press(page, "Pull");
    await submit(page);
    await see(page, "Poll at");

    await visit(page, "/tokens");
    await press(page, "Create token");
    await submit(page, { Name: "Billing", Application: "acme" });
    const api = apiClient(node.url, await page.locator(".copybox").innerText());
    const send = async () => (await api("POST", "app/acme/msg", { eventType: "a", payload: {} })).status;
    expect(await send()).toBe(202);
    await press(page, "Done");
    await press(page, "Revoke");
    await submit(page);
    expect(await send()).toBe(401);

    await visit(page, "/apps/acme");
    await choose(page, "Delete");
    await submit(page, { "Type its name to confirm": "Acme" });
    await see(page, "No applications yet");
    expect(errors).toEqual([]);
  });
});
