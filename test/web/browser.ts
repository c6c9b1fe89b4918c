import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import type { AxeResults } from "axe-core";
import { type Browser, type BrowserContextOptions, chromium, type Locator, type Page } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { type NodeOptions, startNode, type TestNode, TOKEN } from "../support/harness.ts";
import { program } from "../support/programs.ts";

const AXE = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");

/** One Chromium for a test file. Each page has its own cookies, and lasts for one test. */
export function openBrowser(args: string[] = []) {
  let browser: Browser;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath: program("chromium"), args });
  });
  afterAll(() => browser.close());
  return async (options: BrowserContextOptions = {}) => {
    const context = await browser.newContext(options);
    onTestFinished(() => context.close());
    context.setDefaultTimeout(20_000);
    const page = await context.newPage();
    /** What went wrong in the page: exceptions, refused requests and breaches of the content security policy. */
    const errors: string[] = [];
    page.on("console", (message) => {
      if (["error", "warning"].includes(message.type())) errors.push(`${message.text()} ${message.location().url}`);
    });
    page.on("pageerror", (error) => errors.push(error.message));
    return { page, errors };
  };
}

/** A node on which a failed attempt is the last, and customers may use loopback too. */
export function startServer(options: NodeOptions = {}) {
  return startNode("sqlite", { allowCustomerNetworks: "127.0.0.0/8", ...options });
}

export async function signIn(page: Page, { url }: Pick<TestNode, "url">, token = TOKEN) {
  await page.goto(`${url}/#token=${token}`);
  await page.getByRole("button", { name: "Sign out" }).waitFor();
}

export function press(scope: Pick<Locator, "getByRole">, name: string) {
  return scope.getByRole("button", { name, exact: true }).click();
}

export function see(scope: Pick<Locator, "getByText">, text: string | RegExp) {
  return scope.getByText(text).first().waitFor();
}

/** Goes to a place in the app, and waits until all of it has loaded. */
export async function visit(page: Page, path: string) {
  await page.evaluate(async (hash) => {
    location.hash = hash;
    await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
  }, path);
  await settle(page);
}

export function settle(page: Page) {
  return page.locator(".skeleton").first().waitFor({ state: "detached" });
}

/** Evaluated, since the content security policy would refuse a script tag. */
export async function expectAccessible(page: Page, where: string, options: object = {}) {
  if (!(await page.evaluate("'axe' in window"))) await page.evaluate(AXE);
  const run = `axe.run(${JSON.stringify({ resultTypes: ["violations"], ...options })}).then((r) => r.violations)`;
  const violations = await page.evaluate<AxeResults["violations"]>(run);
  expect
    .soft(
      violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)),
      where,
    )
    .toEqual([]);
}
