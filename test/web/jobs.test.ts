import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { Webhook } from "standardwebhooks";
import { describe, expect, test } from "vitest";
import { verifier } from "../../src/signing/index.ts";
import { sign } from "../../src/signing/sign.ts";
import { TOKEN } from "../support/harness.ts";
import { startReceiver } from "../support/receiver.ts";
import { until } from "../support/until.ts";
import { openBrowser, press, see, signIn, startServer, visit } from "./browser.ts";

const newPage = openBrowser();

function shell(script: string, variables: Record<string, string>) {
  return promisify(execFile)("sh", ["-ec", script], { env: { PATH: process.env.PATH, ...variables } });
}

describe("an operator", { timeout: 60_000 }, () => {
  test("finds a failed event by its id, fixes the URL and replays it", async () => {
    const receiver = await startReceiver(({ path }) => (path === "/hook" ? 204 : 404));
    const node = await startServer();
    await node.endpoint(`${receiver.url}-typo`, { retrySchedule: [] });
    const message = await node.send({ eventId: "evt_4711" });
    await node.attempted(1);
    const { page, errors } = await newPage();

    await page.goto(node.url);
    await page.getByLabel("Token").fill(TOKEN);
    await page.keyboard.press("Enter");
    await see(page, "Needs attention");
    await see(page, "Latest messages");
    await page.keyboard.press("/");
    await page.keyboard.type(' "evt_4711" ');
    await page.keyboard.press("Enter");
    await see(page, "Nothing at this URL");
    await see(page, "No more attempts");

    await page.getByRole("link", { name: `${receiver.url}-typo` }).click();
    await press(page, "Edit");
    await page.getByLabel("URL", { exact: true }).fill(receiver.url);
    await press(page, "Save");
    await page.getByRole("heading", { name: receiver.url, exact: true }).waitFor();

    await page.getByRole("link", { name: "Dead letters" }).click();
    await press(page, "Replay");
    await press(page.getByRole("dialog"), "Replay");
    await see(page, "1 delivery queued again");
    await see(page, "No dead letters");
    expect((await receiver.received(2))[1]).toMatchObject({ id: message.id, path: "/hook" });

    await visit(page, "/search?id=evt_4711");
    await see(page, "Succeeded");
    await see(page, "Sent to the earlier URL");
    await press(page, "Resend");
    expect((await receiver.received(3))[2]?.id).toBe(message.id);

    await press(page, "Sign out");
    await page.getByLabel("Token").waitFor();
    await page.reload();
    await page.getByLabel("Token").waitFor();
    expect(errors).toEqual([]);
  });

  test("pastes the commands of an empty installation, and sees a first delivery", async () => {
    const node = await startServer();
    const { page, errors } = await newPage();
    await signIn(page, node);
    for (const step of [0, 1, 2, 3]) {
      await shell(await page.locator("pre").nth(step).innerText(), { HOOKWRIGHT_TOKEN: TOKEN });
      await page.locator("li[data-done=true]").nth(step).waitFor();
    }
    await page.getByRole("link", { name: "Open the timeline" }).click();
    await see(page, "Acknowledged");
    expect(errors).toEqual([]);
  });

  test.each(["\n", "\r\n\t"])(
    "copies a delivery with %j in it as a curl command that the receiver can verify",
    async (space) => {
      const receiver = await startReceiver();
      const node = await startServer();
      const { id } = await node.endpoint(receiver.url, { signatureSchemes: ["standard-webhooks", "x-webhook"] });
      const { key } = await node.hooks.endpoints.getSecret("acme", id);
      const payload = `{"note": "it's $(exit 1) \`exit 1\` 100%s é\\n",${space}"n": 1.0}`;
      const sent = await node.api("POST", "app/acme/msg", `{"eventType":"a","payload":${payload}}`);
      await receiver.received(1);
      const { page } = await newPage({ permissions: ["clipboard-read"] });
      await signIn(page, node);
      await visit(page, `/apps/acme/messages/${sent.body.id}`);
      await press(page, "Copy as curl");
      await press(page, "Copy command");

      const command = await page.evaluate(() => navigator.clipboard.readText());
      expect(command).not.toMatch(/[\r\t]/);
      await shell(command, { WEBHOOK_SECRET: key });
      const { body, headers } = receiver.requests[1];
      expect(body.toString()).toBe(payload);
      new Webhook(key).verify(body, headers);
      verifier({ provider: "x-webhook", secret: key }).verify(body, headers);
    },
  );

  test("adds a source, and reads why a request was rejected", async () => {
    const node = await startServer();
    const { page, errors } = await newPage();
    await signIn(page, node);
    await visit(page, "/sources");
    await press(page, "Add source");
    await page.getByLabel("Provider").selectOption({ label: "Stripe" });
    await page.getByLabel("Secret").fill("whsec_right");
    await press(page.getByRole("dialog"), "Add source");
    await press(page, "Reveal");
    const url = await page.locator(".copybox code").innerText();
    for (const secret of ["whsec_right", "whsec_wrong"]) {
      const { headers, body } = sign({ provider: "stripe", secret, type: "charge.refunded" });
      await fetch(url, { method: "POST", headers, body });
    }
    await page.getByRole("link", { name: "Rejections" }).click();
    await see(page, "No matching signature");
    await page.getByRole("link", { name: "Unhandled" }).click();
    await see(page, "charge.refunded");
    expect(errors).toEqual([]);
  });

  test("filters messages, keeps the filters over a reload, and follows new ones live", async () => {
    const node = await startServer();
    await node.endpoint((await startReceiver()).url);
    await node.send({ eventType: "order.shipped", eventId: "first" });
    await node.send({ eventType: "invoice.paid", eventId: "other" });
    const { page } = await newPage({ viewport: { width: 1400, height: 800 } });
    await signIn(page, node);
    await visit(page, "/messages");
    await page.getByLabel("Event type").fill("order.shipped");
    await page.getByLabel("State").selectOption("succeeded");
    await page.getByLabel("Event type").press("Enter");
    await press(page, "Live");
    await page.reload();
    await see(page, "first");
    await node.send({ eventType: "order.shipped", eventId: "second" });
    await see(page, "second");
    expect(await page.locator("tbody code").allInnerTexts()).toEqual(["second", "first"]);
  });

  test("is told what is wrong with a field, and what a lost server or session means", async () => {
    const node = await startServer();
    await node.hooks.applications.create({ name: "Acme", uid: "acme" });
    const { id, token } = await node.hooks.tokens.create({ name: "Mine", role: "admin" });
    const { page } = await newPage();
    await signIn(page, node, token);
    await visit(page, "/apps/acme");
    await press(page, "Add endpoint");
    await page.getByLabel("URL", { exact: true }).fill("not a url");
    await page.keyboard.press("Enter");
    await page.locator("input[name=url][aria-invalid=true]:focus").waitFor();
    await page.keyboard.press("Escape");
    await page.locator("button:focus", { hasText: "Add endpoint" }).waitFor();

    await page.context().setOffline(true);
    await visit(page, "/tokens");
    await see(page, "The server could not be reached");
    await page.context().setOffline(false);
    await see(page, "Mine");

    await node.hooks.tokens.revoke(id);
    await page.getByRole("link", { name: "Audit log" }).click();
    await page.getByRole("heading", { name: "Sign in" }).waitFor();
  });
});

test("a customer adds an endpoint, proves it, gets a test event and rotates the secret", {
  timeout: 60_000,
}, async () => {
  const receiver = await startReceiver();
  const node = await startServer();
  await node.hooks.applications.create({ name: "Acme", uid: "acme" });
  const schemas = { 1: { type: "object", examples: [{ invoice: "in_1" }] } };
  await node.hooks.eventTypes.create({ name: "invoice.paid", description: "Paid in full", schemas });
  const { page, errors } = await newPage();
  const arrival = (text: string) => until(() => receiver.requests.find(({ body }) => body.includes(text)));

  await page.goto((await node.hooks.portal.link("acme")).url);
  await see(page, "No endpoints yet");
  expect(page.url()).not.toContain("key=");
  await press(page, "Add endpoint");
  await page.getByLabel("URL", { exact: true }).fill(receiver.url);
  await press(page, "Chosen events");
  await page.getByLabel("invoice.paid").check();
  await press(page.getByRole("dialog"), "Add endpoint");

  await see(page, "Needs proof");
  await press(page, "Send a code");
  const { data } = JSON.parse((await arrival("webhook.ownership_code")).body.toString());
  await page.getByLabel("Code", { exact: true }).fill(data.code);
  await press(page, "Confirm");
  await see(page, "Healthy");

  await press(page, "Reveal");
  const secret = page.locator(".copybox", { hasText: "whsec_" });
  const before = await secret.innerText();
  await press(page, "Send test event");
  await page.getByRole("dialog").getByLabel("Event type").selectOption({ label: "invoice.paid" });
  await press(page, "Send");
  await see(page, "Succeeded");
  const example = await arrival("in_1");
  expect(new Webhook(before).verify(example.body, example.headers)).toEqual({ invoice: "in_1" });

  await page.getByRole("link", { name: receiver.url }).click();
  await page.reload();
  await press(page, "Rotate");
  await page.getByLabel("Keep signing").selectOption("0");
  await press(page, "Rotate secret");
  const after = await secret.innerText();
  await node.send({ payload: { invoice: "in_2" } });
  const { body, headers } = await arrival("in_2");
  expect(new Webhook(after).verify(body, headers)).toEqual({ invoice: "in_2" });
  expect(() => new Webhook(before).verify(body, headers)).toThrow();
  expect((await node.hooks.endpoints.list("acme")).data).toMatchObject([{ eventTypes: ["invoice.paid"] }]);

  await press(page, "Sign out");
  await see(page, "This link is no longer valid");
  expect(errors).toEqual([]);
});
