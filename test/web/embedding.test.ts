import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { startReceiver } from "../support/receiver.ts";
import { until } from "../support/until.ts";
import { openBrowser, press, see, signIn, startServer, visit } from "./browser.ts";

const newPage = openBrowser(["--test-third-party-cookie-phaseout"]);

async function serve(listener: RequestListener) {
  const server = createServer(listener).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return (server.address() as AddressInfo).port;
}

/** A page of the operator's product. To the browser, localhost is another site than 127.0.0.1. */
async function startProduct() {
  const port = await serve((_, response) =>
    response
      .setHeader("content-type", "text/html")
      .end('<link rel="icon" href="data:,"><iframe width="1000" height="700"></iframe>'),
  );
  return `http://localhost:${port}`;
}

test("the portal works in an iframe on an allowed origin, without cookies, and on no other", async () => {
  const [allowed, other] = [await startProduct(), await startProduct()];
  const node = await startServer({ portalOrigins: allowed, brandName: "Northwind", brandColor: "#ffcc00" });
  const { url } = await startReceiver();
  await node.endpoint(`${url}/acme`);
  await node.endpoint(`${url}/globex`, {}, "globex");
  const { page, errors } = await newPage();
  const frame = page.frameLocator("iframe");
  const embed = (link: string) =>
    page.locator("iframe").evaluate((element, src) => element.setAttribute("src", src), link);

  await page.goto(allowed);
  await embed(`${(await node.hooks.portal.link("acme")).url}&theme=dark`);
  await see(frame, "Northwind");
  await see(frame, "Healthy");
  const colours = await frame.getByRole("button", { name: "Add endpoint" }).evaluate((button) => {
    const { backgroundColor, color, colorScheme } = getComputedStyle(button);
    return [backgroundColor, color, colorScheme];
  });
  expect(colours).toEqual(["rgb(255, 204, 0)", "rgb(0, 0, 0)", "dark"]);
  await frame.getByRole("link", { name: `${url}/acme` }).click();
  await see(frame, "Signing secret");
  await Promise.all([
    page.frames()[1].waitForNavigation(),
    page.frames()[1].evaluate(() => void setTimeout(() => location.reload())),
  ]);
  await press(frame, "Reveal");
  await see(frame, "whsec_");
  expect(await page.context().cookies()).toEqual([]);

  // Only the fragment changes, so the same document must switch to the other customer.
  await embed((await node.hooks.portal.link("globex", { readOnly: true })).url);
  await see(frame, `${url}/globex`);
  await see(frame, "Read-only");
  expect(await frame.locator("body").innerText()).not.toMatch(/acme|Add endpoint/);
  expect(errors).toEqual([]);

  await node.hooks.portal.expireAll("globex");
  await frame.getByRole("link", { name: "Messages" }).click();
  await see(frame, "This link is no longer valid");

  await page.goto(other);
  await embed((await node.hooks.portal.link("acme")).url);
  await until(() => errors.some((text) => text.includes("frame-ancestors")));
});

test("dashboard and portal work under a base path, and ask for nothing outside it", async () => {
  const port = await serve((request, response) => mounted.node(request, response));
  const base = `http://127.0.0.1:${port}/admin/webhooks`;
  const node = await startServer({ publicUrl: base });
  const mounted = node.hooks.api({ basePath: "/admin/webhooks" });
  const { url } = await startReceiver();
  await node.endpoint(url);
  const { page, errors } = await newPage();
  const requested: string[] = [];
  page.on("request", (request) => requested.push(request.url()));

  await signIn(page, { url: base });
  await visit(page, "/apps/acme");
  await page.reload();
  await press(page, "Portal link");
  await press(page, "Make link");
  await page.goto(await page.locator(".copybox").innerText());
  await page.getByRole("link", { name: url }).click();
  await see(page, "Signing secret");
  expect(requested.filter((one) => !one.startsWith(`${base}/`))).toEqual([]);
  expect(errors).toEqual([]);
});
