import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { sign } from "../../src/signing/sign.ts";
import { startReceiver } from "../support/receiver.ts";
import { expectAccessible, openBrowser, press, see, settle, signIn, startServer, visit } from "./browser.ts";

const newPage = openBrowser();

const REFUSED = /could not be loaded|Not found|Not allowed/;
const MARKUP = '<img src=x class="planted" onerror=alert(1)></pre>';
const PAYLOAD = `{"big":12345678901234567890,"exact":1.10,"card":"4242","html":${JSON.stringify(MARKUP)}}`;

/** An installation with something on every page, and markup in whatever users can write. */
async function furnish() {
  const receiver = await startReceiver(({ path }, response) => {
    response.writeHead(path === "/hook" ? 200 : 401).end(MARKUP);
  });
  const node = await startServer({ brandName: MARKUP });
  const { hooks } = node;
  const schemas = { 1: { type: "object", properties: { big: { description: MARKUP } }, examples: [{ html: MARKUP }] } };
  await hooks.eventTypes.create({ name: "invoice.paid", description: MARKUP, schemas, sensitiveFields: ["card"] });
  await hooks.applications.create({ name: MARKUP, uid: "acme" });
  await node.endpoint(receiver.url, { uid: "good", description: MARKUP, headers: { "x-note": MARKUP } });
  const bad = await node.endpoint(`${receiver.url}/bad`, { retrySchedule: [] });
  await node.endpoint(`${receiver.url}/new`, { uid: "new", customerOwned: true });
  await node.api("POST", "app/acme/msg", `{"eventType":"invoice.paid","eventId":"evt_1","payload":${PAYLOAD}}`);
  await node.attempted(2);
  const source = await hooks.sources.create({ name: MARKUP, uid: "stripe", provider: "stripe", secret: "whsec_right" });
  for (const secret of ["whsec_right", "whsec_wrong"]) {
    const { headers, body } = sign({ provider: "stripe", secret, id: MARKUP });
    await fetch(source.ingestUrl as string, { method: "POST", headers: { ...headers, "user-agent": MARKUP }, body });
  }
  await hooks.tokens.create({ name: MARKUP, role: "send" });
  return { node, bad: bad.id };
}

/** Every rule in light, contrast again in dark, and nothing wider than a phone. */
async function inspect(page: Page, where: string) {
  await expectAccessible(page, where);
  await page.emulateMedia({ colorScheme: "dark" });
  await page.setViewportSize({ width: 360, height: 720 });
  await expectAccessible(page, `${where}, dark`, { runOnly: ["color-contrast", "link-in-text-block"] });
  expect.soft(await page.evaluate(() => document.documentElement.scrollWidth), `${where}, width`).toBe(360);
  expect.soft(await page.locator(".planted").count(), `${where}, markup`).toBe(0);
  expect.soft(await page.locator("main").innerText(), where).not.toMatch(REFUSED);
  await page.emulateMedia({ colorScheme: "light" });
  await page.setViewportSize({ width: 1280, height: 720 });
}

/** Each entry is a path, and then the buttons that open dialogs there. */
async function tour(page: Page, places: string[][]) {
  for (const [path, ...buttons] of places) {
    await visit(page, path);
    await inspect(page, path);
    for (const button of buttons) {
      await press(page, button);
      await settle(page);
      await inspect(page, `${path}: ${button}`);
      await page.keyboard.press("Escape");
    }
  }
}

test("every page of the dashboard is accessible, fits a phone and logs nothing", { timeout: 180_000 }, async () => {
  const { node, bad } = await furnish();
  const { page, errors } = await newPage();
  await page.goto(node.url);
  await see(page, "Sign in");
  await inspect(page, "sign-in");
  await page.goto("about:blank");
  await signIn(page, await startServer());
  await see(page, "Send your first webhook");
  await inspect(page, "first delivery");

  await signIn(page, node);
  await tour(page, [
    ["/"],
    ["/messages?time=between"],
    [`/dead-letters?endpoint=${bad}&cause=status`],
    ["/search?id=nothing"],
    ["/apps"],
    ["/apps/acme", "Add endpoint"],
    ["/apps/acme/rejections"],
    ["/apps/acme/activity"],
    ["/apps/acme/messages/evt_1"],
    ["/apps/acme/endpoints/good", "Show", "More actions"],
    [`/apps/acme/endpoints/${bad}/activity`],
    ["/sources", "Add source"],
    ["/sources/stripe"],
    ["/sources/stripe/rejections"],
    ["/sources/stripe/unhandled"],
    ["/catalog"],
    ["/catalog/invoice.paid", "Edit"],
    ["/alerts"],
    ["/tokens", "Create token"],
    ["/audit"],
    ["/reference?search=dead-letter"],
  ]);
  await page.locator("summary").first().click();
  await see(page, "Query parameter");
  await inspect(page, "a route's reference");
  expect(errors).toEqual([]);
});

test("so is every page of the portal", { timeout: 120_000 }, async () => {
  const { node } = await furnish();
  const { page, errors } = await newPage();
  await page.goto((await node.hooks.portal.link("acme")).url);
  await see(page, "Healthy");
  await tour(page, [
    ["/"],
    ["/endpoints/new"],
    ["/messages"],
    ["/messages/evt_1"],
    ["/dead-letters"],
    ["/catalog"],
    ["/verifying"],
  ]);
  await press(page, "Sign out");
  await see(page, "no longer valid");
  await inspect(page, "an ended link");
  expect(errors).toEqual([]);
});

test("a source's portal and a support token are offered only what they may load", { timeout: 60_000 }, async () => {
  const { node } = await furnish();
  const { page, errors } = await newPage();
  const browse = async (...paths: string[]) => {
    for (const path of paths) {
      await visit(page, path);
      expect.soft(await page.locator("main").innerText(), path).not.toMatch(REFUSED);
    }
  };
  const { id } = await node.hooks.inbox.endpoints.create("stripe", { url: (await startReceiver()).url });
  await page.goto((await node.hooks.inbox.portal.link("stripe")).url);
  await see(page, "Healthy");
  await browse(`/endpoints/${id}`, `/endpoints/${id}/activity`, "/messages", "/dead-letters", "/catalog");

  await signIn(page, node, (await node.hooks.tokens.create({ name: "Desk", role: "support" })).token);
  await browse("/", "/messages", "/dead-letters", "/apps/acme/endpoints/new", "/sources/stripe", "/alerts");
  await page.goto("about:blank");
  await signIn(page, node, (await node.hooks.tokens.create({ name: "One", role: "admin", app: "acme" })).token);
  await browse("/endpoints/good", "/messages", "/dead-letters", "/catalog");
  expect(errors).toEqual([]);
});

test("payloads, answers and names are shown as text, digit for digit, and masked by role", async () => {
  const { node } = await furnish();
  const { page, errors } = await newPage();
  const payload = () => page.locator("section", { hasText: "Payload" }).locator("pre").innerText();
  const laidOut = (card: string) =>
    `{\n  "big": 12345678901234567890,\n  "exact": 1.10,\n  "card": "${card}",\n  "html": ${JSON.stringify(MARKUP)}\n}`;
  await signIn(page, node);
  await visit(page, "/apps/acme/messages/evt_1");
  await see(page, "Probably a wrong secret");
  await see(page.getByRole("navigation", { name: "Breadcrumb" }), MARKUP);
  expect(await page.locator(".timeline pre").allInnerTexts()).toEqual([MARKUP, MARKUP]);
  expect(await payload()).toBe(laidOut("[masked]"));
  await press(page, "Reveal");
  await see(page, '"4242"');
  expect(await payload()).toBe(laidOut("4242"));

  await press(page, "Sign out");
  await page.getByLabel("Token").fill((await node.hooks.tokens.create({ name: "Desk", role: "support" })).token);
  await press(page, "Sign in");
  await see(page, "Sensitive values are masked");
  expect(await payload()).not.toMatch(/4242|1234567890|planted/);
  expect(await page.getByRole("button", { name: /Reveal|Resend/ }).count()).toBe(0);
  expect(errors).toEqual([]);
});
