import { LIMITS } from "./limits.ts";
import { DAY, formatDuration, MIB, parseDuration, parseSize, SECOND } from "./units.ts";

/** A setting as code gives it. It is read as the text that an environment variable would hold. */
export type SettingInput = string | number | boolean | readonly string[] | undefined;

interface Setting<T> {
  description: string;
  /** The text that an absent setting stands for. */
  default?: string;
  /** What the docs say of a default that is no text. */
  otherwise?: string;
  secret?: boolean;
  /** Throws an Error whose message completes "the setting ...". */
  parse(text: string): T;
}

export class SettingError extends Error {
  override readonly name = "SettingError";

  constructor(name: SettingName, problem: string) {
    super(`${variableOf(name)} (${name}) ${problem}`);
  }
}

function refuse(problem: string): never {
  throw new Error(problem);
}

const text = (value: string): string => value;
const list = (value: string): string[] => value.split(/[\s,]+/).filter(Boolean);

function integer(least: number, most: number): (value: string) => number {
  return (value) =>
    /^\d+$/.test(value) && Number(value) >= least && Number(value) <= most
      ? Number(value)
      : refuse(`must be a whole number from ${least} to ${most}`);
}

function duration(least: number, most: number): (value: string) => number {
  return (value) => {
    const ms = parseDuration(value) ?? refuse("must be a duration such as 250ms, 5s, 5m, 2h or 30d");
    return ms >= least && ms <= most ? ms : refuse(`must be from ${formatDuration(least)} to ${formatDuration(most)}`);
  };
}

function oneOf<const T extends string>(...choices: T[]): (value: string) => T {
  return (value) =>
    choices.find((choice) => choice === value.toLowerCase()) ?? refuse(`must be one of ${choices.join(", ")}`);
}

export const SIGNATURE_SCHEMES = ["standard-webhooks", "svix", "x-webhook", "ed25519"] as const;
export type SignatureScheme = (typeof SIGNATURE_SCHEMES)[number];

export function parseEncryptionKey(text: string): Buffer | undefined {
  return /^[\w+/-]{43}=?$/.test(text.trim()) ? Buffer.from(text.trim(), "base64") : undefined;
}

function flag(value: string): boolean {
  if (/^(true|1|yes|on)$/i.test(value)) return true;
  return /^(false|0|no|off)$/i.test(value) ? false : refuse("must be true or false");
}

function httpUrl(value: string): URL {
  return /^https?:\/\//i.test(value) && URL.canParse(value) ? new URL(value) : refuse("must be an http(s):// URL");
}

function schedule(value: string): number[] {
  if (value.toLowerCase() === "none") return [];
  const waits = value.split(",").filter((wait) => wait.trim() !== "");
  if (waits.length >= LIMITS.retryAttempts) refuse(`may hold at most ${LIMITS.retryAttempts - 1} waits`);
  return waits.map(duration(0, LIMITS.retryWait));
}

/** Each is an environment variable, a `serve` flag and an option of `Hookwright.open`. */
export const SETTINGS = {
  database: {
    description: "A SQLite file, or a postgres:// URL (tables go in schema hookwright)",
    default: "./hookwright.db",
    secret: true,
    parse: (value) =>
      /^(?!postgres(ql)?:)[a-z][a-z\d+]+:\/\//i.test(value) || value === ":memory:"
        ? refuse("must be a file path or a postgres:// URL")
        : value.replace(/^file:/, ""),
  },
  databasePoolSize: {
    description: "PostgreSQL connections per process",
    otherwise: "the URL's connection_limit, or 10",
    parse: integer(2, 1000),
  },
  databaseCa: { description: "A PEM file, or PEM text, with the CA of PostgreSQL's certificate", parse: text },
  migrate: {
    description: "Create and upgrade the tables at start. When false, run `hookwright migrate` first",
    default: "true",
    parse: flag,
  },
  host: { description: "The address to listen on", default: "127.0.0.1", parse: text },
  port: { description: "The port to listen on", default: "8071", parse: integer(0, 65535) },
  publicUrl: {
    description: "The base of portal links and ingest URLs",
    otherwise: "from host and port",
    parse: (value) => httpUrl(value).href.replace(/\/+$/, ""),
  },
  token: {
    description: "An admin bearer token, 24 characters or more",
    otherwise: "made at first start, shown once",
    secret: true,
    parse: (value) => (/^[!-~]{24,}$/.test(value) ? value : refuse("must be 24 or more characters, without spaces")),
  },
  encryptionKey: {
    description: "32 bytes, base64, that encrypt secrets at rest",
    otherwise: "SQLite: a key file beside the database. PostgreSQL: required",
    secret: true,
    parse: (value) => parseEncryptionKey(value) ?? refuse("must be 32 bytes in base64: openssl rand -base64 32"),
  },
  role: {
    description: "What a server does: all, accept (the API only) or deliver (no API but health and metrics)",
    default: "all",
    parse: oneOf("all", "accept", "deliver"),
  },
  allowNetworks: {
    description: "CIDR list that the guard lets through, on any port, plain HTTP too, for the operator's own URLs",
    parse: list,
  },
  allowCustomerNetworks: {
    description: "The same for customers' URLs: those set with a portal token or marked customerOwned",
    parse: list,
  },
  allowHttp: { description: "Permit plain HTTP to public addresses", default: "false", parse: flag },
  proxy: {
    description: "An HTTP proxy for every outgoing request. The guard stays in force",
    secret: true,
    parse: (value) => httpUrl(value).href,
  },
  extraCa: { description: "A PEM file, or PEM text, with more CAs to trust for deliveries", parse: text },
  signatureSchemes: {
    description: `Schemes for endpoints that name none: ${SIGNATURE_SCHEMES.join(", ")}`,
    default: "standard-webhooks",
    parse: (value) => {
      const schemes = list(value).map(oneOf(...SIGNATURE_SCHEMES));
      return schemes.length > 0 ? schemes : refuse("must name at least one scheme");
    },
  },
  retrySchedule: {
    description: "Waits between attempts, each jittered by up to 20% either way, or none",
    default: "5s,5m,30m,2h,5h,10h,10h",
    parse: schedule,
  },
  requestTimeout: {
    description: "For a whole attempt, DNS to last byte",
    default: "15s",
    parse: duration(1, LIMITS.requestTimeout),
  },
  maxPayload: {
    description: "The largest payload; above it, 413. A set value holds for both directions",
    otherwise: "1MiB sent, 25MiB received",
    parse: (value) => {
      const size = parseSize(value) ?? refuse("must be a size such as 500kB or 1MiB");
      return size > 0 && size <= LIMITS.payloadBytes
        ? size
        : refuse(`must be from 1B to ${LIMITS.payloadBytes / MIB}MiB`);
    },
  },
  maxUncommitted: {
    description: "Requests that may wait for a commit; past it the answer is 503",
    default: "20000",
    parse: integer(1, 1_000_000),
  },
  verifyEndpoints: {
    description: "Whose URLs must be proved theirs: customers, all or none",
    default: "customers",
    parse: oneOf("customers", "all", "none"),
  },
  retention: {
    description: "Finished messages go at this age. Deliveries still held then become dead letters for one more period",
    default: "90d",
    parse: duration(SECOND, 36_500 * DAY),
  },
  portalOrigins: {
    description: "Origins that may show the portal in an iframe",
    parse: (value) => list(value).map((origin) => httpUrl(origin).origin),
  },
  brandName: { description: "The operator's name, shown in the portal", parse: text },
  brandLogo: { description: "An SVG, PNG, JPEG or WebP file, shown in the portal", parse: text },
  brandColor: {
    description: "The portal's accent colour, such as #0a66c2",
    parse: (value) => (/^#?[\da-f]{6}$/i.test(value) ? `#${value.slice(-6)}` : refuse("must be a colour like #0a66c2")),
  },
  trustProxy: {
    description: "CIDR list of proxies whose X-Forwarded-For and X-Forwarded-Proto are believed",
    parse: list,
  },
  logLevel: {
    description: "debug, info, warn, error or silent",
    otherwise: "info; warn in the library",
    parse: oneOf("debug", "info", "warn", "error", "silent"),
  },
} as const satisfies Record<string, Setting<unknown>>;

type Definitions = typeof SETTINGS;
export type SettingName = keyof Definitions;
export type SettingInputs = { [Name in SettingName]?: SettingInput };
export type Settings = {
  [Name in SettingName]:
    | ReturnType<Definitions[Name]["parse"]>
    | (Definitions[Name] extends { default: string } ? never : undefined);
};

export const SETTING_LIST = Object.entries(SETTINGS) as Array<[SettingName, Setting<unknown>]>;

export function variableOf(name: string): string {
  return `HOOKWRIGHT_${name.replace(/[A-Z]/g, "_$&").toUpperCase()}`;
}

/** An input wins over the environment, and the environment over the default. Empty counts as absent. */
export function readSettings(inputs: SettingInputs, environment: Record<string, string | undefined>): Settings {
  const unknown = Object.keys(inputs).find((name) => !Object.hasOwn(SETTINGS, name));
  if (unknown) throw new TypeError(`${unknown} is not a setting. Settings: ${Object.keys(SETTINGS).join(", ")}`);
  const entries = SETTING_LIST.map(([name, setting]) => {
    const input = inputs[name];
    const emptyList = Array.isArray(input) && input.length === 0 ? "," : undefined;
    const value = emptyList || String(input ?? "").trim() || environment[variableOf(name)]?.trim() || setting.default;
    try {
      return [name, value === undefined ? undefined : setting.parse(value)];
    } catch (error) {
      const shown = setting.secret ? "" : `, not ${JSON.stringify(value)}`;
      throw new SettingError(name, `${(error as Error).message}${shown}`);
    }
  });
  return Object.fromEntries(entries);
}

export function payloadLimit(settings: Settings, direction: "sent" | "received"): number {
  return settings.maxPayload ?? (direction === "sent" ? MIB : 25 * MIB);
}

export function publicUrlOf({ publicUrl, host, port }: Settings): string {
  const name = host === "0.0.0.0" || host === "::" ? "localhost" : host;
  return publicUrl ?? `http://${name.includes(":") ? `[${name}]` : name}:${port}`;
}
