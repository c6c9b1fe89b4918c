// Checks a user-defined row. It may come from JSON, so nothing about its shape is assumed.
import { isRecord } from "./payload.ts";
import type { CustomProvider, HeaderScheme, Provider } from "./row.ts";
import { headerNamedBy, selectorParts, templateParts } from "./selector.ts";
import { misconfigured } from "./verification-error.ts";

interface Check {
  expected: string;
  holds(value: unknown): boolean;
}

const matching = (expected: string, pattern: RegExp): Check => ({
  expected,
  holds: (value) => typeof value === "string" && value.length <= 256 && pattern.test(value),
});
const oneOf = (...values: unknown[]): Check => ({
  expected: `one of ${values.join(", ")}`,
  holds: (value) => values.includes(value),
});
const oneOrSeveral = ({ expected, holds }: Check): Check => ({
  expected: `${expected}, or a list of up to 8`,
  holds: (value) => (Array.isArray(value) ? value.length > 0 && value.length <= 8 && value.every(holds) : holds(value)),
});
const optional = ({ expected, holds }: Check): Check => ({
  expected,
  holds: (value) => value === undefined || holds(value),
});

const HEADER_NAME = matching("a header name", /^[\w.-]+$/);
const PLACE = matching("a path such as data.id, or header:name", /^\s*(header:\s*[\w.-]+|(?!header:)[^\s{}]+)\s*$/i);
const SELECTOR = optional(
  oneOrSeveral({
    expected: `${PLACE.expected}, or a template such as {type}.{action}`,
    holds: (value) =>
      typeof value === "string" &&
      selectorParts(value).every((part, index) => (index % 2 === 1 ? PLACE.holds(part) : !/[{}]/.test(part))),
  }),
);
const FAMILY = oneOf("hmac", "ed25519", "ecdsa-p256", "standard-webhooks", "token");

const EVENT_CHECKS = { eventId: SELECTOR, eventType: SELECTOR };
const ROW_CHECKS = {
  ...EVENT_CHECKS,
  scheme: { expected: `an object whose family is ${FAMILY.expected}`, holds: isRecord },
  tolerance: optional({ expected: "seconds, above zero", holds: (value) => typeof value === "number" && value > 0 }),
  batch: optional(matching("a path such as [], events[] or items[].event", /^[^[\]\s]*\[\](\.[^[\]\s]+)?$/)),
};
const STANDARD_CHECKS = {
  headerPrefix: optional(oneOf("webhook", "svix")),
  literalKey: optional(oneOf(true, false)),
  tokenHeader: optional(HEADER_NAME),
};
const HEADER_CHECKS = {
  header: oneOrSeveral(HEADER_NAME),
  format: optional(
    matching(
      "like sha256={signature} or t={ts},v1={signature}",
      /^([^{}]*\{ts\}[,;][^{}]*\{signature\}|[^{}]*\{signature\}([,;][^{}]*\{ts\})?)$/,
    ),
  ),
  content: optional(matching("a template that includes {body}", /\{body\}/)),
  hash: optional(oneOf("sha1", "sha256", "sha512")),
  encoding: optional(oneOf("hex", "base64", "base64url")),
  key: optional(oneOf("text", "hex", "base64")),
  timestamp: optional(PLACE),
  timestampUnit: optional(oneOf("s", "ms", "rfc3339")),
};

function checkAll(prefix: string, value: object, checks: Record<string, Check>): void {
  const given = new Map<string, unknown>(Object.entries(value));
  for (const [name, { expected, holds }] of Object.entries(checks)) {
    if (!holds(given.get(name))) throw misconfigured(`${prefix}${name} must be ${expected}`);
  }
  // A misspelt setting would silently weaken the check.
  const unknown = [...given.keys()].find((name) => !Object.hasOwn(checks, name));
  if (unknown) throw misconfigured(`${prefix}${unknown} is not one of ${Object.keys(checks).join(", ")}`);
}

function checkContent({ content = "{body}", format = "", timestamp }: HeaderScheme): void {
  const names = templateParts(content).filter((_, index) => index % 2 === 1);
  const unknown = names.find((name) => !/^(body|ts|url|decodedUrl|method|header:[\w.-]+)$/.test(name));
  if (unknown !== undefined) throw misconfigured(`provider.scheme.content has the unknown placeholder {${unknown}}`);
  const isInHeader = format.includes("{ts}") || headerNamedBy(timestamp?.trim() ?? "") !== undefined;
  if (isInHeader && !names.includes("ts")) {
    throw misconfigured("provider.scheme.content must include {ts}: an unsigned timestamp stops no replay");
  }
  if (!isInHeader && timestamp === undefined && names.includes("ts")) {
    throw misconfigured("provider.scheme.content includes {ts}, so format or timestamp must say where it stands");
  }
}

export function checkSelectors({ eventId, eventType }: Pick<CustomProvider, "eventId" | "eventType">): void {
  checkAll("", { eventId, eventType }, EVENT_CHECKS);
}

export function customProvider(row: CustomProvider): Provider {
  checkAll("provider.", row, ROW_CHECKS);
  const { scheme } = row;
  const checkScheme = (checks: Record<string, Check>): void =>
    checkAll("provider.scheme.", scheme, { family: FAMILY, ...checks });
  if (scheme.family === "standard-webhooks") checkScheme(STANDARD_CHECKS);
  else if (scheme.family === "token") checkScheme({ header: HEADER_NAME });
  else {
    checkScheme(HEADER_CHECKS);
    checkContent(scheme);
  }
  return { displayName: "Custom provider", secretHint: "the provider's secret or public key", ...row };
}
