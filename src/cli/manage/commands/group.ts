import { API_OPTIONS, type CommandSpec, type Handler } from "../../frame/command.ts";

type Entry<Module> = Omit<CommandSpec, "name" | "load"> & { run: keyof Module };

/** Commands of one resource, which call the API and whose handlers are in one module. */
export function group<Module extends Record<keyof Module, unknown>>(
  word: string,
  module: () => Promise<Module>,
  entries: Record<string, Entry<Module>>,
): CommandSpec[] {
  return Object.entries(entries).map(([verb, { run, ...spec }]) => ({
    ...spec,
    name: `${word} ${verb}`,
    options: { ...spec.options, ...API_OPTIONS },
    load: async () => (await module())[run] as Handler,
  }));
}

export const FIELDS = { "--fields <json>": "More of the API's fields, as JSON or @file" };
export const METADATA = {
  "--metadata <name=value>": { description: "Your own label; these replace all", repeat: true },
};
export const UID = { "--uid <uid>": "Your own name for it, which works in place of its id" };
export const SEARCH = { "--search <text>": "Part of a name, uid or id" };
export const WAIT = { "--no-wait": "Return at once, and leave the server to it" };
