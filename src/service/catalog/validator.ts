import { Ajv2020, type Format, type FuncKeywordDefinition } from "ajv/dist/2020.js";
import { fullFormats } from "ajv-formats/dist/formats.js";
import { RE2JS } from "re2js";
import { canonical } from "./json.ts";

export interface Pattern {
  test(text: string): boolean;
  /** Ajv caches patterns by this. */
  toString(): string;
}

/** These formats are native regular expressions, which is harmless on short text; none has a longer valid value. */
const SHORT_FORMATS = ["date", "time", "date-time", "duration", "email", "hostname", "ipv4", "ipv6", "uuid"] as const;
const SHORT_FORMAT_LENGTH = 254;

const FORMATS: Record<string, Format> = {
  ...Object.fromEntries(SHORT_FORMATS.map((name) => [name, onlyShort(fullFormats[name])])),
  uri: /^[a-z][a-z0-9+.-]*:\S*$/i,
  int32: fullFormats.int32,
};

/** Ajv's own compare every pair, throw on a field named `valueOf`, and find 19.99 no multiple of 0.01. */
const KEYWORDS: Array<FuncKeywordDefinition & { keyword: string }> = [
  {
    keyword: "enum",
    compile: isOneOf,
    error: { message: ({ schema }) => `must be one of ${shorten(JSON.stringify(schema).slice(1, -1))}` },
  },
  {
    keyword: "const",
    compile: (wanted: unknown) => isOneOf([wanted]),
    error: { message: ({ schema }) => `must be ${shorten(JSON.stringify(schema))}` },
  },
  {
    keyword: "uniqueItems",
    type: "array",
    validate: (unique: boolean, items: unknown[]) => !unique || new Set(items.map(canonical)).size === items.length,
    error: { message: "must not have duplicate items" },
  },
  {
    keyword: "multipleOf",
    type: "number",
    validate: isMultiple,
    error: { message: ({ schema }) => `must be a multiple of ${schema}` },
  },
];

export function linearPattern(source: string): Pattern {
  const compiled = RE2JS.compile(RE2JS.translateRegExp(source));
  return { test: (text) => compiled.test(text), toString: () => source };
}

/** An Ajv for one normalized schema, in which no keyword takes more than linear time. */
export function createValidator(): Ajv2020 {
  const ajv = new Ajv2020({
    meta: false,
    validateSchema: false,
    strict: false,
    logger: false,
    ownProperties: true,
    inlineRefs: false,
    formats: FORMATS,
    code: { optimize: false, regExp: Object.assign((source: string) => linearPattern(source), { code: "re2" }) },
  });
  for (const definition of KEYWORDS) ajv.removeKeyword(definition.keyword).addKeyword({ ...definition, errors: false });
  return ajv;
}

function onlyShort(format: Format): (text: string) => boolean {
  const check = typeof format === "object" && "validate" in format ? format.validate : format;
  const test = check instanceof RegExp ? (text: string) => check.test(text) : (check as (text: string) => boolean);
  return (text) => text.length <= SHORT_FORMAT_LENGTH && test(text);
}

function isOneOf(allowed: unknown[]): (value: unknown) => boolean {
  const isScalar = (value: unknown): boolean => typeof value !== "object" || value === null;
  const scalars = new Set(allowed.filter(isScalar));
  const structures = new Set(allowed.filter((value) => !isScalar(value)).map(canonical));
  return (value) => (isScalar(value) ? scalars.has(value) : structures.size > 0 && structures.has(canonical(value)));
}

function isMultiple(step: number, value: number): boolean {
  if (Number.isInteger(step)) return value % step === 0;
  const quotient = value / step;
  return Math.abs(quotient - Math.round(quotient)) <= Math.abs(quotient) * 2 * Number.EPSILON;
}

function shorten(text: string): string {
  return text.length > 200 ? `${text.slice(0, 200)}…` : text;
}
