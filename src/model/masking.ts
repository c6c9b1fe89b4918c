import { isUtf8 } from "node:buffer";
import {
  JsonSyntaxError,
  JsonTooWide,
  type Span,
  scanDocument,
  scanElements,
  scanMembers,
  scanValue,
} from "./json-scan.ts";
import { LIMITS } from "./limits.ts";
import { MIB } from "./units.ts";

export const MASK = "[masked]";

const MASKED_TEXT = Buffer.from(MASK);
const MASKED_VALUE = JSON.stringify(MASK);
const DEPTH = LIMITS.payloadDepth + 1;
/** Masks are longer than most values, so a larger body loses its structure too. */
const LARGEST_STRUCTURE = MIB;
/** Each level that a search enters scans its bytes again. */
const MOST_SCANS = 16;

function documentOf(bytes: Buffer): Span | undefined {
  try {
    return isUtf8(bytes) ? scanDocument(bytes, DEPTH) : undefined;
  } catch (error) {
    if (error instanceof JsonSyntaxError) return undefined;
    throw error;
  }
}

/** Every byte outside the spans, which are in order, stays as it is. */
function masked(bytes: Buffer, spans: Span[]): Buffer {
  if (spans.length === 0) return bytes;
  let text = "";
  let from = 0;
  for (const { start, end } of spans) {
    text += bytes.toString("latin1", from, start) + MASKED_VALUE;
    from = end;
  }
  return Buffer.from(text + bytes.toString("latin1", from), "latin1");
}

/** JSON keeps its names and brackets. Of anything else nothing is left. */
export function maskValues(bytes: Buffer): Buffer {
  if (bytes.length === 0) return bytes;
  const document = bytes.length <= LARGEST_STRUCTURE && documentOf(bytes);
  if (!document) return MASKED_TEXT;
  const spans: Span[] = [];
  for (let at = document.start; at < document.end; ) {
    const character = String.fromCharCode(bytes[at] as number);
    // What came before a colon was a name.
    if (character === ":") spans.pop();
    const end = "{}[],: \t\r\n".includes(character) ? undefined : scanValue(bytes, at, 1);
    if (end !== undefined) spans.push({ start: at, end });
    at = end ?? at + 1;
  }
  return masked(bytes, spans);
}

/** Paths as `maskFields` takes them, from the ways that people write them: `$.cards[*].number`, ` Card.Number`. */
export function compileFields(fields: readonly string[]): string[] {
  return fields.flatMap((field) => {
    const plain = field.trim().toLowerCase();
    const path = plain.replace(/\[(\d*|\*)\]/g, (_, index) => `.${index || "*"}`).replace(/^\$?\./, "");
    // A schema describes an envelope's `data`, so a path may well have been written from there.
    return [...new Set([plain, path, `data.${path}`])].map((one) => `${one}.`);
  });
}

function restAfter(paths: string[], name: string): string[] {
  // A name may hold dots itself.
  const steps = [`${name.toLowerCase()}.`, "*."];
  return paths.flatMap((path) => steps.filter((step) => path.startsWith(step)).map((step) => path.slice(step.length)));
}

/** Undefined when they lie too deep to be worth the search. */
function findFields(bytes: Buffer, document: Span, fields: string[]): Span[] | undefined {
  const found: Span[] = [];
  let allowance = MOST_SCANS * bytes.length + MIB;
  const search = (span: Span, paths: string[]): void => {
    if (paths.includes("")) return void found.push(span);
    const opening = String.fromCharCode(bytes[span.start] as number);
    if (paths.length === 0 || !"{[".includes(opening)) return;
    allowance -= span.end - span.start;
    if (allowance < 0) return;
    if (opening === "{") {
      for (const member of scanMembers(bytes, DEPTH, span) ?? []) search(member, restAfter(paths, member.name));
    } else {
      // A path need not mention a list that it passes through.
      for (const [index, element] of (scanElements(bytes, DEPTH, span) ?? []).entries())
        search(element, [...new Set([...paths, ...restAfter(paths, String(index))])]);
    }
  };
  search(document, fields);
  return allowance < 0 ? undefined : found;
}

/** A body that is not JSON cannot be searched for the fields, so all of it is masked. */
export function maskFields(bytes: Buffer, paths: string[]): Buffer {
  if (paths.length === 0) return bytes;
  const document = documentOf(bytes);
  if (!document) return MASKED_TEXT;
  try {
    const found = findFields(bytes, document, paths);
    return found ? masked(bytes, found) : MASKED_TEXT;
  } catch (error) {
    if (error instanceof JsonTooWide) return MASKED_TEXT;
    throw error;
  }
}

/** A receiver may echo a payload at any depth, quoted or cut short. An answer that names a field loses its values. */
export function maskEcho(answer: Buffer, fields: readonly string[]): Buffer {
  if (fields.length === 0) return answer;
  const text = answer.toString().toLowerCase();
  const lastNameOf = (field: string): string =>
    field
      .toLowerCase()
      .split(/[.[\]\s]/)
      .findLast((step) => !/^[\d*$]*$/.test(step)) ?? "";
  return fields.some((field) => text.includes(lastNameOf(field))) ? maskValues(answer) : answer;
}

/** Chat tools and ingest URLs carry their secret in the path, as a segment too long and too mixed to be a word. */
function maskSegment(segment: string): string {
  return segment.length >= 20 && /[\dA-Z]/.test(segment) ? MASK : segment;
}

function maskParameter(parameter: string): string {
  return (/^[\w.-]+=(?=[^=])/.exec(parameter)?.[0] ?? "") + MASK;
}

/** The host, the path's words and the names of the query's parameters stay. */
export function maskUrl(url: string): string {
  const [, origin, path = "", mark = "", query] = /^(https?:\/\/[^/?#]*)([^?#]*)(?:(.)(.*))?$/is.exec(url) ?? [];
  if (origin === undefined) return url;
  return (
    origin + path.split("/").map(maskSegment).join("/") + mark + (query?.split("&").map(maskParameter).join("&") ?? "")
  );
}
