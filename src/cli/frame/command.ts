import { SETTING_LIST, type SettingName, variableOf } from "../../model/settings.ts";

export const EXIT = { ok: 0, failed: 1, usage: 2, unreachable: 3, interrupted: 130 } as const;

export interface OptionSpec {
  description: string;
  default?: string;
  required?: boolean;
  /** May be given several times. Its value is a list. */
  repeat?: boolean;
  choices?: readonly string[];
}

/** Gets the `Cli`, and the arguments and options in one object, by their camelCase names. May return an exit code. */
export type Handler = (cli: never, input: never) => Promise<void> | Promise<number | undefined>;

/** All that help and the manual need. The code comes from `load`, so that `--help` imports none of it. */
export interface CommandSpec {
  /** One or two words, such as "app create". */
  name: string;
  summary: string;
  details?: string;
  /** Such as `{ "<app>": "Its id or uid" }`. */
  arguments?: Record<string, string>;
  /** Such as `{ "--uid <uid>": "Your own name for it" }`. */
  options?: Record<string, string | OptionSpec>;
  /** What each example does, and its command line. */
  examples: Record<string, string>;
  load(): Promise<Handler>;
}

export interface Section {
  title: string;
  /** What the first word of its two-word commands stands for. */
  groups?: Record<string, string>;
  commands: CommandSpec[];
}

export const API_OPTIONS = {
  "--url <url>": "The server (HOOKWRIGHT_URL; else from HOOKWRIGHT_HOST and HOOKWRIGHT_PORT)",
  "--token <token>": "An API token (HOOKWRIGHT_TOKEN)",
};

export const CONFIRM_OPTIONS = { "-y, --yes": "Do not ask. Needed without a terminal" };

export const LIST_OPTIONS = {
  "--limit <n>": { description: "How many to list", default: "50" },
  "--all": "List them all",
};

export const WINDOW_OPTIONS = {
  "--since <time>": "From this time: a date, or a span back from now such as 2h",
  "--until <time>": "Up to this time",
};

export const OWNER = "An application's id or uid, source:<uid>, or alerts";

export const SCOPE_OPTIONS = {
  "--app <app>": OWNER,
  "--endpoint <endpoint>": "An endpoint's id or, with --app, its uid",
};

export function flagOf(name: string): string {
  return `--${name.replace(/[A-Z]/g, "-$&").toLowerCase()}`;
}

/** A flag for each of these settings, or for all. `cli.settings()` reads them. */
export function settingOptions(...names: SettingName[]): Record<string, string> {
  const chosen = SETTING_LIST.filter(([name]) => names.length === 0 || names.includes(name));
  return Object.fromEntries(
    chosen.map(([name, setting]) => {
      const fallback = setting.default ?? setting.otherwise;
      const isSwitch = fallback === "true" || fallback === "false";
      return [
        `${flagOf(name)} ${isSwitch ? "[true|false]" : "<value>"}`,
        `${setting.description} (${variableOf(name)}${fallback ? `; default: ${fallback}` : ""})`,
      ];
    }),
  );
}

export const DATABASE_OPTIONS = settingOptions("database", "databaseCa", "encryptionKey");
