import { parse } from "node:querystring";
import type { TObject } from "typebox";
import { invalid } from "../model/errors.ts";

export function snakeCase(name: string): string {
  return name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
}

type Convert = (texts: string[]) => unknown;

// A value that does not convert stays text, and the service's check then names it.
function converterOf(schema: { type?: string | string[] }): Convert {
  const types = [schema.type].flat();
  if (types.includes("array"))
    return (texts) => texts.flatMap((text) => text.split(",").map((item) => item.trim())).filter(Boolean);
  const convert = (text: string): unknown => {
    if (types.includes("boolean") && /^(true|false)$/i.test(text)) return text.toLowerCase() === "true";
    return types.includes("integer") && /^-?\d{1,15}$/.test(text) ? Number(text) : text;
  };
  return (texts) => convert((texts.at(-1) as string).trim());
}

/** Reads a query string as the SDKs write one: snake_case names, and lists joined by commas, repeated or indexed. */
export function queryReader(schema: TObject | undefined): (text: string) => Record<string, unknown> {
  const fields = new Map(
    Object.entries(schema?.properties ?? {}).map(([name, field]) => [
      snakeCase(name),
      { name, convert: converterOf(field) },
    ]),
  );
  const read = (text: string): Record<string, unknown> => {
    const given = new Map<string, string[]>();
    for (const [key, value] of Object.entries(parse(text))) {
      const wireName = snakeCase(key.replace(/\[\d*\]$/, ""));
      const texts = [value ?? []].flat().filter((item) => item !== "");
      if (texts.some((item) => item.includes("\0")))
        throw invalid(["query", wireName], "must not hold a NUL character");
      if (texts.length > 0) given.set(wireName, [...(given.get(wireName) ?? []), ...texts]);
    }
    const known = [...fields].filter(([wireName]) => given.has(wireName));
    return Object.fromEntries(
      known.map(([wireName, { name, convert }]) => [name, convert(given.get(wireName) as string[])]),
    );
  };
  // A sender repeats one query string with every message.
  let last = { text: "", query: Object.freeze({}) };
  return (text) => {
    if (text !== last.text) last = { text, query: Object.freeze(read(text)) };
    return last.query;
  };
}
