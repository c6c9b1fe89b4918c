import { expect, test } from "vitest";
import { Guard, type GuardOptions, VET_LOOKUP_MS } from "../../src/egress/guard.ts";
import { steppedClock } from "./mocks.ts";

// The guard opens no socket, and DNS is a table here.
const RECORDS = { "inner.test": ["127.0.0.9"], "mixed.test": ["1.1.1.1", "127.0.0.9"], "gone.test": [] };

function guard(options: Partial<GuardOptions> = {}) {
  const resolve = async (name: string) => RECORDS[name] ?? ["1.1.1.1"];
  return new Guard({ allowNetworks: [], allowCustomerNetworks: [], allowPublicHttp: false, resolve, ...options });
}

test.each(["https://a.test", "https://A.test:443/x/../y?q=%7e#f", "https://a.test:8443/@me", "https://gone.test/"])(
  "keeps %s as it was typed",
  async (url) => expect(await guard().vet(`\uFEFF ${url}\r\n`, "customer")).toEqual({ url }),
);

test.each([
  ["HTTPS://Bücher.test", { url: "https://xn--bcher-kva.test" }],
  ["https://a.test/a b", { url: "https://a.test/a%20b" }],
  ["https://a.test\\@b.test", { url: "https://a.test/@b.test" }],
  ["https://me:p%40s%zz@a.test/x", { url: "https://a.test/x", credentials: "me:p@s%zz" }],
  ["https://me:123@a.test", { url: "https://a.test", credentials: "me:123" }],
  ["https://token@a.test/", { url: "https://a.test/", credentials: "token:" }],
])("normalises %s", async (text, saved) => expect(await guard().vet(text, "customer")).toEqual(saved));

test.each([
  ...["127.1", "2130706433", "0x7f000001", "[::1]", "[::ffff:127.0.0.1]", "①②⑦.0.0.1", "%31%32%37.0.0.1", "127.0.0.1."]
    .concat("localhost", "LOCALHOST.", "a.localhost", "a.test@127.0.0.1")
    .map((host) => [`https://${host}/`, "loopback"]),
  ["https://inner.test", "non-public"],
  ["https://mixed.test", "non-public"],
  ["http://a.test", "plain HTTP"],
  ["https://a.test:25", "Port 25"],
  ["https://gone.test:6379", "Port 6379"],
  ["ftp://me:hunter2@a.test", "https://"],
  ["a.test/hook", "https://"],
  ["https://me:hunter2@a.test:99999", "valid URL"],
  ["https://a.test/\nx", "line breaks"],
  [`https://a.test/${"x".repeat(9000)}`, "at most"],
])("refuses case %#", async (text, reason) => {
  const error = await guard()
    .vet(text, "customer")
    .catch((thrown) => thrown);
  expect(error).toMatchObject({
    status: 422,
    problems: [{ loc: ["body", "url"], msg: expect.stringContaining(reason) }],
  });
  expect(error.message).not.toMatch(/hunter2|127\.0\.0\.9/);
});

test("opens an allowed network on any port and plain HTTP, to its own trust", async () => {
  const operators = guard({ allowNetworks: ["127.0.0.0/8"] });
  for (const url of ["http://inner.test:6379", "http://localhost:25"]) {
    expect(await operators.vet(url, "operator")).toEqual({ url });
    await expect(operators.vet(url, "customer")).rejects.toThrow("not allowed");
    expect(await guard({ allowCustomerNetworks: ["127.0.0.0/8"] }).vet(url, "customer")).toEqual({ url });
  }
  for (const url of ["http://a.test", "http://gone.test"])
    await expect(operators.vet(url, "operator")).rejects.toThrow("HTTP");
  const mixed = { secure: false, hostname: "mixed.test", port: 25 };
  expect(await operators.addresses(mixed, "operator")).toEqual(["127.0.0.9"]);
});

test("permits public HTTP by its setting, and no more", async () => {
  const lenient = guard({ allowPublicHttp: true });
  expect(await lenient.vet("http://a.test", "customer")).toEqual({ url: "http://a.test" });
  await expect(lenient.vet("http://inner.test", "customer")).rejects.toThrow("non-public");
});

test("does not wait long for DNS when saving", async () => {
  const clock = steppedClock();
  const saved = guard({ clock, resolve: () => new Promise(() => {}) }).vet("https://slow.test", "customer");
  clock.advance(VET_LOOKUP_MS);
  expect(await saved).toEqual({ url: "https://slow.test" });
});
