import { networkProblem } from "../../../egress/networks.ts";
import { isLoopback } from "../../../model/http.ts";
import { publicUrlOf, SETTING_LIST, type Settings, variableOf } from "../../../model/settings.ts";
import { readPem } from "../../../store/pem.ts";
import { messageOf } from "../../frame/errors.ts";
import type { Environment } from "../../frame/output.ts";
import { formatCount } from "../../frame/text.ts";
import { type Finding, faultsOr, ok, problem, warning } from "./finding.ts";

const KNOWN_VARIABLES = new Set(
  [...SETTING_LIST.map(([name]) => name), "url", "secret", "newEncryptionKey"].map(variableOf),
);
const NETWORK_SETTINGS = ["allowNetworks", "allowCustomerNetworks", "trustProxy"] as const;
/** A busy process has some 6,000 deliveries in flight, beside its callers' connections. */
const ENOUGH_FILES = 16_384;

export const FIX_SETTING = "Correct it: `hookwright serve` does not start like this.";

function pemProblem(name: "databaseCa" | "extraCa", settings: Settings): Finding | undefined {
  try {
    readPem(name, settings[name]);
    return undefined;
  } catch (error) {
    return problem("settings", messageOf(error), FIX_SETTING);
  }
}

function networkFault(name: (typeof NETWORK_SETTINGS)[number], network: string): Finding | undefined {
  const fault = networkProblem(network);
  if (fault) return problem("settings", `${variableOf(name)} is invalid: ${fault}`, FIX_SETTING);
  if (!network.endsWith("/0")) return undefined;
  return warning(
    "settings",
    `${variableOf(name)} holds ${network}, which is every address`,
    "List only the networks that need it.",
  );
}

export function checkSettings(settings: Settings, environment: Environment): Finding[] {
  const unknown = Object.keys(environment).filter((name) => /^HOOKWRIGHT_/i.test(name) && !KNOWN_VARIABLES.has(name));
  return faultsOr(ok("settings", "Every setting is valid"), [
    ...unknown.map((name) =>
      warning(
        "settings",
        `${name} is no setting, and is ignored`,
        "Check its spelling against `hookwright serve --help`.",
      ),
    ),
    ...NETWORK_SETTINGS.flatMap((name) => (settings[name] ?? []).map((network) => networkFault(name, network))),
    pemProblem("databaseCa", settings),
    pemProblem("extraCa", settings),
  ]);
}

/** Judges the address by its form alone: whether the world can reach it cannot be seen from here. */
export function checkPublicUrl(settings: Settings): Finding[] {
  const check = "public URL";
  const url = new URL(publicUrlOf(settings));
  const isLocal = isLoopback(url.hostname) || url.hostname === "0.0.0.0";
  const cure = "Set HOOKWRIGHT_PUBLIC_URL to the https:// address at which customers and providers reach this server.";
  if (url.username || url.password || url.search || url.hash) {
    return [problem(check, "It has credentials, a query or a fragment, which would go into every link", cure)];
  }
  const shown = url.href.replace(/\/$/, "");
  return faultsOr(ok(check, isLocal ? `${shown}, for this machine only` : shown), [
    /\/api\/v1$/.test(url.pathname) && problem(check, `${shown} ends in /api/v1`, "Leave that part out."),
    isLocal &&
      !isLoopback(settings.host) &&
      warning(check, `The server listens on ${settings.host}, but portal links and ingest URLs lead to ${shown}`, cure),
    !isLocal &&
      url.protocol === "http:" &&
      warning(check, `${shown} is plain HTTP, so portal tokens and ingest URLs travel unencrypted`, cure),
  ]);
}

export function checkFileLimit(limit: number | "unlimited" | undefined): Finding[] {
  if (limit === undefined) return [];
  if (limit === "unlimited") return [ok("file limit", "Open files are unlimited")];
  const message = `This shell allows ${formatCount(limit)} open files`;
  if (limit >= ENOUGH_FILES) return [ok("file limit", message)];
  const cure = "Give the server 65,536: LimitNOFILE in systemd, --ulimit nofile in Docker, or ulimit -n.";
  return [warning("file limit", `${message}, and many slow endpoints need more`, cure)];
}
