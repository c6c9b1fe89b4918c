import type { Fields } from "./fields.ts";
import type { Incoming } from "./incoming.ts";

/**
 * Where a value stands: a dotted path in the body (`data.id`), a header (`header:x-request-id`),
 * or several joined in a template (`{type}.{action}`). Of a list, the first that is present counts.
 */
export type Selector = string | readonly string[];

/** `fields` are the event's own, which in a batch are not the whole body's. */
export type Read = (fields: Fields, request: Incoming) => string | undefined;

/** For the few built-in rules that no selector can state. */
export interface Rule {
  description: string;
  read: Read;
  /** Where `sign` puts the value, unless the scheme or the row's sample does. */
  samplePlace?: string;
}

/** A template's literal text stands at even indexes, and the names in its braces at odd ones. */
export function templateParts(template: string): string[] {
  return template.split(/\{([^{}]*)\}/).map((part, index) => (index % 2 === 1 ? part.trim() : part));
}

export function selectorParts(selector: string): string[] {
  return templateParts(selector.includes("{") ? selector.trim() : `{${selector}}`);
}

export function headerNamedBy(place: string): string | undefined {
  return /^header:(.+)$/i.exec(place)?.[1]?.trim().toLowerCase();
}

export function isRule(selector: Selector | Rule): selector is Rule {
  return typeof selector === "object" && "read" in selector;
}

/** `$.items[0].id` is read as `items.0.id`. */
export function pathOf(place: string): string[] {
  return place
    .replace(/^\$\./, "")
    .split(/[.[\]]/)
    .filter(Boolean);
}

function readPlace(place: string): Read {
  const header = headerNamedBy(place);
  const path = pathOf(place);
  return header ? (_, request) => request.header(header) : (fields) => fields.text(path);
}

function readTemplate(template: string): Read {
  const parts = selectorParts(template).map((part, index) => (index % 2 === 1 ? readPlace(part) : part));
  return (fields, request) => {
    let text = "";
    for (const part of parts) {
      if (typeof part === "string") text += part;
      else {
        const value = part(fields, request);
        if (!value) return undefined;
        text += value;
      }
    }
    return text;
  };
}

export function compileSelector(selector: Selector | Rule = []): Read {
  if (isRule(selector)) return selector.read;
  const alternatives = [selector].flat().map(readTemplate);
  return (fields, request) => {
    for (const read of alternatives) {
      const value = read(fields, request);
      if (value !== undefined) return value;
    }
    return undefined;
  };
}

/** Splits `items[].event` into the path to the array and the path within each of its elements. */
export function batchPaths(batch: string): { array: string[]; element: string[] } {
  const [array = [], element = []] = batch.split("[]").map(pathOf);
  return { array, element };
}
