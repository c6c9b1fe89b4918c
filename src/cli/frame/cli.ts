import type { EventEmitter } from "node:events";
import type { Readable } from "node:stream";
import type { Hookwright } from "../../index.ts";
import {
  publicUrlOf,
  readSettings,
  SETTING_LIST,
  type SettingInputs,
  type Settings,
  variableOf,
} from "../../model/settings.ts";
import { inert } from "../../model/text.ts";
import { Api } from "./api.ts";
import { EXIT } from "./command.ts";
import { asCliError, CliError, usageError } from "./errors.ts";
import { parseUrl } from "./http.ts";
import { type Environment, Output, type Streams } from "./output.ts";
import { dim, red } from "./text.ts";

/** What a command gets of the process. Tests pass their own. */
export interface Host extends Streams, Pick<EventEmitter, "on" | "off"> {
  stdin: Readable & { isTTY?: boolean };
  exit(code: number): void;
}

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"];

/** One run of one command. */
export class Cli {
  readonly out: Output;
  readonly env: Environment;
  readonly #stop = new AbortController();
  #listening = false;
  #api: Api | undefined;

  constructor(
    readonly host: Host,
    private readonly input: Record<string, unknown>,
  ) {
    this.env = host.env;
    this.out = new Output(host, input.json === true);
  }

  /** For commands with `API_OPTIONS`. */
  get api(): Api {
    const { url = this.env.HOOKWRIGHT_URL, token = this.env.HOOKWRIGHT_TOKEN } = this.input as Environment;
    if (!token?.trim()) {
      throw usageError(
        "no API token",
        "Set HOOKWRIGHT_TOKEN or give --token. `hookwright serve` shows it at first start.",
      );
    }
    if (/[^!-~]/.test(token.trim())) throw usageError("the API token holds a space or a character that no token has");
    const { HOOKWRIGHT_HOST, HOOKWRIGHT_PORT } = this.env;
    const base = url?.trim() || publicUrlOf(readSettings({}, { HOOKWRIGHT_HOST, HOOKWRIGHT_PORT }));
    this.#api ??= new Api(parseUrl("--url (HOOKWRIGHT_URL)", base), token.trim());
    return this.#api;
  }

  /** For commands with `settingOptions`: flags win over the environment, and `overrides` over both. */
  settings(overrides: SettingInputs = {}): Settings {
    return readSettings(this.#settingInputs(overrides), {});
  }

  /** The engine on the database that `settings` names. The caller closes it. */
  async open(overrides: SettingInputs = {}): Promise<Hookwright> {
    const { Hookwright } = await import("../../index.ts");
    return Hookwright.open(this.#settingInputs(overrides));
  }

  /** From this call on, Ctrl-C and its like abort the signal in place of ending the process. A second one ends it. */
  interruption(): AbortSignal {
    if (!this.#listening) for (const signal of SIGNALS) this.host.on(signal, this.#onSignal);
    this.#listening = true;
    return this.#stop.signal;
  }

  /** For commands with `CONFIRM_OPTIONS`. Throws unless the user agrees. */
  async confirm(question: string): Promise<void> {
    if (this.input.yes) return;
    const { stdin, stderr } = this.host;
    if (!stdin.isTTY) throw usageError(`${question} Add --yes to go ahead without a terminal.`);
    const { createInterface } = await import("node:readline");
    const prompt = createInterface({ input: stdin, output: stderr });
    const answer = await new Promise<string>((resolve) => {
      prompt.on("close", () => resolve("")).question(`${inert(question)} [y/N] `, resolve);
    });
    prompt.close();
    if (!/^y(es)?$/i.test(answer.trim())) throw new CliError("nothing was changed");
  }

  /** Runs the command, reports its failure, and gives the exit code. */
  async perform(work: () => Promise<unknown>): Promise<number> {
    const { out } = this;
    try {
      const code = await work();
      await out.flushed();
      if (out.failure) throw out.failure;
      return typeof code === "number" ? code : EXIT.ok;
    } catch (error) {
      const { message, hint, exitCode } = asCliError(error);
      if (out.isJson) out.note(JSON.stringify({ error: message, hint }));
      else {
        out.note(red("error: "), message);
        if (hint) out.note(dim(hint));
      }
      return exitCode;
    } finally {
      out.endProgress();
      for (const signal of SIGNALS) this.host.off(signal, this.#onSignal);
    }
  }

  #settingInputs(overrides: SettingInputs): SettingInputs {
    const given = SETTING_LIST.map(([name]) => [name, this.input[name] || this.env[variableOf(name)]]);
    return { ...Object.fromEntries(given), ...overrides };
  }

  readonly #onSignal = (): void => {
    if (this.#stop.signal.aborted) this.host.exit(EXIT.interrupted);
    this.#stop.abort();
  };
}
