import { invalid } from "./errors.ts";

const MAX_FILTER_DEPTH = 8;
/** Conditions and their `and`, `or` and `not`, together. */
const MAX_FILTER_NODES = 100;
/** Values in one `in`. */
const MAX_FILTER_VALUES = 1_000;
/** As compact JSON. */
const MAX_FILTER_LENGTH = 32_768;

type Scalar = string | number | boolean | null;

/**
 * Selects messages by the fields of the body as it is delivered, so an envelope's fields begin with `data.`:
 *
 * ```json
 * { "and": [{ "field": "data.amount", "gte": 100 }, { "not": { "field": "data.tags", "contains": "test" } }] }
 * ```
 *
 * Types are never converted: `1` is not `"1"`. A missing field meets no condition but `"exists": false`, and a body
 * that is not JSON has no fields.
 */
export type Filter = { and: Filter[] } | { or: Filter[] } | { not: Filter } | Condition;

/** Every operator given must hold. */
export interface Condition {
  /** Keys and array positions, as in `data.items.0.sku`, or as a list when a key has a dot in it. */
  field: string | string[];
  eq?: Scalar;
  in?: Scalar[];
  /** Numbers compare by value and strings by character, which suits ISO times in one zone. */
  gt?: number | string;
  gte?: number | string;
  lt?: number | string;
  lte?: number | string;
  prefix?: string;
  /** A field set to `null` exists. */
  exists?: boolean;
  /** The field is an array with this element. */
  contains?: Scalar;
}

type Test = (value: unknown) => boolean;
type Operator = (operand: unknown, loc: string[]) => Test;

const OPERATORS: Record<Exclude<keyof Condition, "field">, Operator> = {
  eq(operand, loc) {
    const wanted = scalar(operand, loc);
    return (value) => value === wanted;
  },
  in(operand, loc) {
    const items = list(operand, loc, MAX_FILTER_VALUES);
    const wanted = new Set<unknown>(items.map((item, index) => scalar(item, [...loc, `[${index}]`])));
    return (value) => wanted.has(value);
  },
  gt: comparison((value, bound) => value > bound),
  gte: comparison((value, bound) => value >= bound),
  lt: comparison((value, bound) => value < bound),
  lte: comparison((value, bound) => value <= bound),
  prefix(operand, loc) {
    if (typeof operand !== "string") throw invalid(loc, "must be a string");
    return (value) => typeof value === "string" && value.startsWith(operand);
  },
  exists(operand, loc) {
    if (typeof operand !== "boolean") throw invalid(loc, "must be true or false");
    return (value) => (value !== undefined) === operand;
  },
  contains(operand, loc) {
    const wanted = scalar(operand, loc);
    return (value) => Array.isArray(value) && value.includes(wanted);
  },
};
const operators = new Map<string, Operator>(Object.entries(OPERATORS));
const OPERATOR_NAMES = [...operators.keys()].join(", ");
const decoder = new TextDecoder();

export function compileFilter(filter: unknown, loc: string[]): (payload: unknown) => boolean {
  let nodes = 0;

  function compile(node: unknown, at: string[], depth: number): Test {
    if (depth > MAX_FILTER_DEPTH) throw invalid(at, `is nested deeper than ${MAX_FILTER_DEPTH} levels`);
    if (++nodes > MAX_FILTER_NODES) throw invalid(loc, `must have at most ${MAX_FILTER_NODES} conditions and groups`);
    if (typeof node !== "object" || node === null || Array.isArray(node)) throw invalid(at, "must be an object");
    if ("field" in node) return compileCondition(node, at);
    const [[key, operand] = [], ...others] = Object.entries(node);
    if (others.length > 0 || (key !== "and" && key !== "or" && key !== "not")) {
      throw invalid(at, 'must be a condition such as {"field": "data.amount", "gt": 100}, or one of and, or, not');
    }
    if (key === "not") {
      const test = compile(operand, [...at, key], depth + 1);
      return (payload) => !test(payload);
    }
    const parts = list(operand, [...at, key], MAX_FILTER_NODES);
    const tests = parts.map((part, index) => compile(part, [...at, key, `[${index}]`], depth + 1));
    return key === "and" ? all(tests) : (payload) => tests.some((test) => test(payload));
  }

  const test = compile(filter, loc, 1);
  if (JSON.stringify(filter).length > MAX_FILTER_LENGTH) {
    throw invalid(loc, `must be at most ${MAX_FILTER_LENGTH} characters of JSON`);
  }
  return test;
}

/** Undefined when the body is not JSON. */
export function parseForFilter(body: Uint8Array): unknown {
  try {
    return JSON.parse(decoder.decode(body));
  } catch {
    return undefined;
  }
}

function compileCondition({ field, ...given }: { field: unknown }, loc: string[]): Test {
  const path = parsePath(field, [...loc, "field"]);
  const tests = Object.entries(given).map(([name, operand]) => {
    const operator = operators.get(name);
    if (operator === undefined) throw invalid([...loc, name.slice(0, 64)], `is not one of ${OPERATOR_NAMES}`);
    return operator(operand, [...loc, name]);
  });
  if (tests.length === 0) throw invalid(loc, `needs one of ${OPERATOR_NAMES}`);
  const test = all(tests);
  return (payload) => test(valueAt(payload, path));
}

function parsePath(field: unknown, loc: string[]): string[] {
  if (Array.isArray(field) && field.length > 0 && field.every((key) => typeof key === "string")) return [...field];
  const keys = typeof field === "string" ? field.trim().split(".") : [""];
  // JSONPath spellings would otherwise be read as keys, and silently match nothing.
  if (keys[0] === "$" || keys.some((key) => key === "" || key === "*" || key.includes("["))) {
    throw invalid(
      loc,
      'must be keys and array positions joined by dots, such as "data.items.0.sku", or a list of keys',
    );
  }
  return keys;
}

function valueAt(payload: unknown, path: string[]): unknown {
  let value = payload;
  for (const key of path) {
    if (typeof value !== "object" || value === null || !Object.hasOwn(value, key)) return undefined;
    if (key === "length" && Array.isArray(value)) return undefined;
    value = (value as Record<string, unknown>)[key];
  }
  return value;
}

function all(tests: Test[]): Test {
  return (value) => tests.every((test) => test(value));
}

function comparison(holds: (value: number | string, bound: number | string) => boolean): Operator {
  return (operand, loc) => {
    if (typeof operand !== "number" && typeof operand !== "string") throw invalid(loc, "must be a number or a string");
    scalar(operand, loc);
    return (value) => typeof value === typeof operand && holds(value as typeof operand, operand);
  };
}

/**
 * Numbers stay within the range where integers are exact. A payload's larger integer is rounded when parsed, but
 * never back into that range, so it equals no operand and compares correctly with each.
 */
function scalar(operand: unknown, loc: string[]): Scalar {
  if (typeof operand === "number") {
    if (Math.abs(operand) <= Number.MAX_SAFE_INTEGER) return operand;
    throw invalid(loc, `must be within ±${Number.MAX_SAFE_INTEGER}: larger numbers cannot be compared exactly`);
  }
  if (operand === null || typeof operand === "string" || typeof operand === "boolean") return operand;
  throw invalid(loc, "must be a string, a number, true, false or null");
}

function list(operand: unknown, loc: string[], most: number): unknown[] {
  if (Array.isArray(operand) && operand.length > 0 && operand.length <= most) return operand;
  throw invalid(loc, `must be a list of 1 to ${most} items`);
}
