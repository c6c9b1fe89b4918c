import fc from "fast-check";
import { describe, expect, test } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import { Cipher } from "../../src/model/cipher.ts";
import { parseDate } from "../../src/model/dates.ts";
import { addressOfAttempt, attemptId, KeySource, keyAt, keyOfId, timeOfKey } from "../../src/model/ids.ts";
import { systemRandom } from "../../src/model/random.ts";
import { readSettings } from "../../src/model/settings.ts";
import { formatDuration, parseDuration } from "../../src/model/units.ts";
import { VERSION } from "../../src/model/version.ts";

const seed = { seed: 1 };
const time = fc.integer({ min: Date.UTC(2026, 0), max: Date.UTC(2089, 0) });

describe("ids", () => {
  test("lead back to their keys, and sort as their keys do", () => {
    const property = fc.property(fc.array(time, { minLength: 2 }), fc.integer({ min: 1, max: 4095 }), (times, slot) => {
      const made = times.map((now) => {
        const keys = new KeySource({ now: () => now }, systemRandom, slot);
        const key = keys.next();
        const address = { key, messageKey: key - 1n, endpointKey: slot };
        expect([timeOfKey(key), addressOfAttempt(attemptId(address)), key >= keyAt(now)]).toEqual([now, address, true]);
        return { key, id: keys.id("msg_", key) };
      });
      const keys = made.map(({ key }) => key).sort((a, b) => Number(a - b));
      expect(
        made
          .map(({ id }) => id)
          .sort()
          .map((id) => keyOfId("msg_", id)),
      ).toEqual(keys);
    });
    fc.assert(property, seed);
  });

  test("keep rising when the clock stands still or steps back a little", () => {
    let now = Date.UTC(2027, 0);
    const source = new KeySource({ now: () => now }, systemRandom, 4095);
    const keys = Array.from({ length: 3000 }, (_, n) => {
      if (n === 1500) now -= 5000;
      return source.next();
    });
    expect(keys.every((key, n) => n === 0 || key > keys[n - 1])).toBe(true);
  });

  test("any text gives a key that both databases can hold, or none", () => {
    const property = fc.property(fc.oneof(fc.string(), fc.stringMatching(/^[0-9A-Za-z]{27}$/)), (text) => {
      const key = keyOfId("msg_", `msg_${text}`);
      return key === undefined || (key >= 0n && key < 2n ** 63n);
    });
    fc.assert(property, seed);
  });
});

test("durations are read as people type them, and written so that they read back", () => {
  expect([" 5 S", "1.5h", "250ms", "30D"].map(parseDuration)).toEqual([5000, 5_400_000, 250, 2_592_000_000]);
  for (const text of ["5", "", "-1s", "1e3s", "5 weeks", "1h30m", "constructor", `${"9".repeat(15)}d`])
    expect(parseDuration(text), text).toBeUndefined();
  fc.assert(
    fc.property(fc.nat(2 ** 40), (ms) => parseDuration(formatDuration(ms)) === ms),
    seed,
  );
});

test("dates are read as every SDK writes them, and agree with Date", () => {
  const spellings = [
    "2027-01-02T03:04Z",
    "2027-01-02t03:04:00.000000z",
    "2027-01-02 03:04:00",
    "2027-01-02T05:04:00+02:00",
    "2027-01-02T05:04:00 02:00",
    "2027-01-01T22:04-0500",
    " 2027-01-02 03:04 UTC ",
  ];
  for (const text of spellings) expect(parseDate(text), text).toBe(Date.UTC(2027, 0, 2, 3, 4));
  for (const text of ["01/02/2027", "2027-02-30", "2027-13-01", "2027-01-02T25:00Z", "1798859040", ""])
    expect(parseDate(text), text).toBeUndefined();
  fc.assert(
    fc.property(time, (ms) => parseDate(new Date(ms).toISOString()) === ms),
    seed,
  );
});

test("a setting comes from code, then the environment, then its default; a bad one is named", () => {
  const environment = {
    HOOKWRIGHT_PORT: " 9000\r",
    HOOKWRIGHT_RETENTION: "7d",
    HOOKWRIGHT_VERIFY_ENDPOINTS: "All",
    HOOKWRIGHT_HOST: "",
  };
  const settings = readSettings({ retention: "1d", retrySchedule: [], maxPayload: 2048 }, environment);
  expect(settings).toMatchObject({
    port: 9000,
    retention: 86_400_000,
    verifyEndpoints: "all",
    host: "127.0.0.1",
    retrySchedule: [],
    maxPayload: 2048,
  });
  expect(() => readSettings({ requestTimeout: 15 }, {})).toThrow(/HOOKWRIGHT_REQUEST_TIMEOUT.*duration.*"15"/);
  expect(() => readSettings({ retrySchedul: "5s" }, {})).toThrow(/retrySchedul is not a setting/);
  expect(() => readSettings({}, { HOOKWRIGHT_TOKEN: "tiny-secret" })).toThrow(/^(?!.*tiny-secret)HOOKWRIGHT_TOKEN/);
  expect(() => readSettings({ database: "mysql://root:pw@db/app" }, {})).toThrow(/^(?!.*pw@)HOOKWRIGHT_DATABASE/);
});

test("a sealed value opens only whole and under its own key", () => {
  const cipher = new Cipher(Buffer.alloc(32, 1));
  const sealed = cipher.seal({ secret: "marker" });
  expect(cipher.open(sealed)).toEqual({ secret: "marker" });
  expect(cipher.seal({ secret: "marker" })).not.toBe(sealed);
  expect(() => new Cipher(Buffer.alloc(32, 2)).open(sealed)).toThrow();
  expect(() => cipher.open(sealed.slice(0, -4))).toThrow();
});

test("the version is the package's", () => {
  expect(VERSION).toBe(manifest.version);
});
