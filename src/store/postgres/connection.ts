import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { unescape as percentDecode } from "node:querystring";
import type { PoolConfig } from "pg";
import { badRequest, type HookwrightError } from "../../model/errors.ts";
import { isLoopback } from "../../model/http.ts";
import { OptionalTlsSocket } from "./optional-tls.ts";

export interface ConnectionOptions {
  poolSize?: number;
  /** PEM text of the authority that must have signed the server's certificate. */
  ca?: string;
}

/** The parts of a URL under libpq's keywords, together with its query parameters. */
type Keywords = Record<string, string | undefined>;

const defaultPoolSize = 10;
/** Prisma's `connection_limit` is often 1, but commits and heartbeats must not wait behind a handler's transaction. */
const smallestPoolFromUrl = 3;
const defaultTimeoutSeconds = 10;
const sslModes = ["disable", "allow", "prefer", "require", "no-verify", "verify-ca", "verify-full"];

/**
 * Reads a URL as libpq and Prisma do. Parameters that only concern another client, such as `schema` and
 * `pgbouncer`, are ignored. No start-up parameter is added that a pooler would refuse.
 */
export function poolConfig(url: string, options: ConnectionOptions = {}): PoolConfig {
  const keywords = keywordsOf(url);
  const limit = wholeNumber(keywords, "connection_limit");
  // `pg` has one time-out for connecting and for waiting on the pool. Zero, for "never", would hang a request.
  const timeout = Math.max(wholeNumber(keywords, "connect_timeout"), wholeNumber(keywords, "pool_timeout"));
  return {
    host: keywords.host,
    port: wholeNumber(keywords, "port") || undefined,
    user: keywords.user,
    password: keywords.password,
    database: keywords.dbname,
    options: keywords.options,
    application_name: keywords.application_name ?? "hookwright",
    max: options.poolSize ?? (limit ? Math.max(limit, smallestPoolFromUrl) : defaultPoolSize),
    connectionTimeoutMillis: (timeout || defaultTimeoutSeconds) * 1000,
    keepAlive: true,
    keepAliveInitialDelayMillis: 10_000,
    ...transport(keywords, options.ca),
  };
}

/** No message quotes the URL or a value from it: in a mistyped URL, any part may be the password. */
function badUrl(problem: string): HookwrightError {
  return badRequest(`The PostgreSQL URL ${problem}.`);
}

function keywordsOf(url: string): Keywords {
  // Not `URL`, which refuses the empty host of a socket URL and puts its input into errors.
  const parts = /^postgres(?:ql)?:\/\/(?:([^:/?]*)(?::([^/?]*))?@)?([^/?]*)(?:\/([^?]*))?(?:\?(.*))?$/i.exec(
    url.trim(),
  );
  if (!parts) throw badUrl("must be one line that begins with postgres:// or postgresql://");
  const [, user, password, address = "", dbname, query = ""] = parts;
  const parameters = Object.fromEntries(new URLSearchParams(query.replaceAll("+", "%2B")));
  if (address.includes(",")) throw badUrl("names several hosts. Name one that always leads to the primary");
  const [matched, ipv6, name, port] = /^(?:\[(.+)\]|([^:]*))(?::(\d*))?$/.exec(address) ?? [];
  if (matched === undefined || [dbname, ...Object.keys(parameters)].some((part) => part?.includes("@"))) {
    throw badUrl(
      "is not of the form postgres://user:password@host:port/database. In a password, write / as %2F and ? as %3F",
    );
  }
  const keywords: Keywords = {};
  for (const [keyword, value] of Object.entries({ user, password, host: ipv6 ?? name, port, dbname })) {
    if (value) keywords[keyword] = percentDecode(value);
  }
  return { ...keywords, ...parameters };
}

function wholeNumber(keywords: Keywords, name: string): number {
  const text = keywords[name] ?? "";
  if (!/^\d{0,6}$/.test(text)) throw badUrl(`has a ${name} that is not a whole number of up to six digits`);
  return Number(text);
}

function transport(keywords: Keywords, givenCa: string | undefined): PoolConfig {
  const host = keywords.host ?? process.env.PGHOST ?? "localhost";
  if (host.startsWith("/")) return { ssl: false };

  const mode = sslMode(keywords);
  const ca = authority(keywords, givenCa);
  const identity = {
    cert: keywords.sslkey ? fileOf(keywords, "sslcert") : undefined,
    key: fileOf(keywords, "sslkey"),
    pfx: fileOf(keywords, "sslidentity"),
    passphrase: keywords.sslpassword,
  };
  const verify =
    ca !== undefined ||
    mode?.startsWith("verify") ||
    keywords.sslrootcert === "system" ||
    keywords.sslaccept === "strict" ||
    // `pg` can use channel binding but cannot insist on it. A checked certificate keeps out the same impostor.
    keywords.channel_binding === "require";

  if (mode === "disable") {
    if (givenCa !== undefined) throw badUrl("turns TLS off, but a CA certificate is set. Remove one of the two");
    return { ssl: false };
  }
  if (mode === "verify-ca" && ca === undefined) throw badUrl("has sslmode=verify-ca, which needs a CA certificate");
  if (verify || mode === "require" || mode === "no-verify" || identity.key || identity.pfx) {
    const anyName = mode === "verify-ca" && { checkServerIdentity: () => undefined };
    return {
      ssl: { ca, ...identity, rejectUnauthorized: verify, ...anyName },
      enableChannelBinding: keywords.channel_binding !== "disable",
    };
  }
  return mode === undefined && isLoopback(host)
    ? { ssl: false }
    : { ssl: false, stream: () => new OptionalTlsSocket() };
}

function sslMode({ sslmode, ssl }: Keywords): string | undefined {
  const spelledAsSsl: Keywords = { true: "verify-full", 1: "verify-full", false: "disable", 0: "disable" };
  const mode = (sslmode ?? (ssl && (spelledAsSsl[ssl] ?? ssl)) ?? process.env.PGSSLMODE)?.toLowerCase() || undefined;
  if (mode && !sslModes.includes(mode)) throw badUrl(`has an sslmode that is none of ${sslModes.join(", ")}`);
  return mode;
}

function authority(keywords: Keywords, givenCa: string | undefined): string | undefined {
  if (givenCa === undefined && keywords.sslrootcert === "system") return undefined;
  // To libpq, `sslcert` is the client's certificate and comes with `sslkey`. Alone, it is Prisma's name for the CA.
  const parameter = keywords.sslrootcert || keywords.sslkey ? "sslrootcert" : "sslcert";
  const pem = givenCa ?? fileOf(keywords, parameter)?.toString();
  if (pem !== undefined && !pem.includes("-----BEGIN CERTIFICATE-----")) {
    throw badRequest("The CA certificate for PostgreSQL is not PEM text: it lacks -----BEGIN CERTIFICATE-----.");
  }
  // Environment files often hold the text on one line, with \n written out.
  return pem?.replaceAll("\\n", "\n").trim();
}

function fileOf(keywords: Keywords, name: string): Buffer | undefined {
  const path = keywords[name];
  if (!path) return undefined;
  try {
    // Prisma reads relative paths from its own folder.
    return readFileSync(existsSync(path) ? path : join("prisma", path));
  } catch (error) {
    throw badUrl(`has an ${name} file that cannot be read (${(error as NodeJS.ErrnoException).code})`);
  }
}
