// Validates JSON and finds values in it without building them, so that a payload can be cut out byte for byte.
// Bytes above 0x7f pass inside strings unchecked: UTF-8 is the caller's to check.

export class JsonSyntaxError extends Error {
  override readonly name = "JsonSyntaxError";

  constructor(
    readonly problem: string,
    /** The byte at which the scan stopped. */
    readonly offset: number,
    message = `${problem} at byte ${offset}`,
  ) {
    super(message);
  }
}

export class JsonTooDeep extends JsonSyntaxError {}

/** Each listed member or element takes far more memory than its text, so their number is bounded. */
export const MAX_ENTRIES = 100_000;

export class JsonTooWide extends JsonSyntaxError {
  constructor(offset: number) {
    const problem = `A JSON object or array has more than ${MAX_ENTRIES} entries`;
    super(problem, offset, problem);
  }
}

/** The bytes from `start` up to, and not including, `end`. */
export interface Span {
  start: number;
  end: number;
}

export interface Member extends Span {
  name: string;
}

/** May scan the value at `start` itself, and then returns the offset after it. */
type Delegate = (start: number) => number | undefined;

const QUOTE = 0x22;
const COMMA = 0x2c;
const MINUS = 0x2d;
const ZERO = 0x30;
const COLON = 0x3a;
const OPEN_ARRAY = 0x5b;
const BACKSLASH = 0x5c;
const OPEN_OBJECT = 0x7b;
/** In ASCII, `]` and `}` both stand two places after their opening bracket. */
const CLOSING_OFFSET = 2;
const END = -1;

function byteSet(pattern: RegExp): Uint8Array {
  return Uint8Array.from({ length: 256 }, (_, byte) => Number(pattern.test(String.fromCharCode(byte))));
}

const PLAIN_TEXT = byteSet(/[ !#-[\]-\xff]/);
const SHORT_ESCAPE = byteSet(/["\\/bfnrt]/);
const HEX_DIGIT = byteSet(/[0-9a-fA-F]/);

function peek(bytes: Uint8Array, at: number, end: number): number {
  return at < end ? (bytes[at] as number) : END;
}

function unexpected(bytes: Uint8Array, at: number, end: number, expected: string): never {
  const byte = peek(bytes, at, end);
  let found = `byte 0x${byte.toString(16).padStart(2, "0")}`;
  if (byte === END) found = "the end of the input";
  else if (byte >= 0x20 && byte < 0x7f) found = `'${String.fromCharCode(byte)}'`;
  const problem = `expected ${expected}, found ${found}`;
  throw new JsonSyntaxError(problem, at, `Invalid JSON at byte ${at}: ${problem}`);
}

function skipSpace(bytes: Uint8Array, start: number, end: number): number {
  let at = start;
  for (; at < end; at++) {
    const byte = bytes[at] as number;
    if (byte > 0x20 || (byte !== 0x20 && byte !== 0x0a && byte !== 0x0d && byte !== 0x09)) break;
  }
  return at;
}

function skipEscape(bytes: Uint8Array, letter: number, end: number): number {
  const byte = peek(bytes, letter, end);
  if (SHORT_ESCAPE[byte] === 1) return letter + 1;
  if (byte !== 0x75) unexpected(bytes, letter, end, "an escape letter");
  for (let at = letter + 1; at <= letter + 4; at++) {
    if (HEX_DIGIT[peek(bytes, at, end)] !== 1) unexpected(bytes, at, end, "a hex digit");
  }
  return letter + 5;
}

function skipString(bytes: Uint8Array, quote: number, end: number): number {
  const plain = PLAIN_TEXT;
  let at = quote + 1;
  for (;;) {
    while (at < end && plain[bytes[at] as number] === 1) at++;
    const byte = peek(bytes, at, end);
    if (byte === QUOTE) return at + 1;
    if (byte !== BACKSLASH) unexpected(bytes, at, end, "text or a closing quote (control characters need an escape)");
    at = skipEscape(bytes, at + 1, end);
  }
}

function skipDigits(bytes: Uint8Array, start: number, end: number): number {
  let at = start;
  while (at < end && ((bytes[at] as number) ^ ZERO) <= 9) at++;
  return at === start ? unexpected(bytes, at, end, "a digit") : at;
}

function skipNumber(bytes: Uint8Array, start: number, end: number): number {
  let at = bytes[start] === MINUS ? start + 1 : start;
  at = peek(bytes, at, end) === ZERO ? at + 1 : skipDigits(bytes, at, end);
  if (peek(bytes, at, end) === 0x2e) at = skipDigits(bytes, at + 1, end);
  if ((peek(bytes, at, end) | 0x20) !== 0x65) return at;
  const sign = peek(bytes, at + 1, end);
  return skipDigits(bytes, sign === 0x2b || sign === MINUS ? at + 2 : at + 1, end);
}

function skipWord(bytes: Uint8Array, start: number, end: number, word: string): number {
  for (let index = 1; index < word.length; index++) {
    if (peek(bytes, start + index, end) !== word.charCodeAt(index)) unexpected(bytes, start + index, end, word);
  }
  return start + word.length;
}

function skipLiteral(bytes: Uint8Array, at: number, end: number): number {
  const byte = peek(bytes, at, end);
  if (byte === MINUS || (byte >= ZERO && byte <= 0x39)) return skipNumber(bytes, at, end);
  if (byte === 0x74) return skipWord(bytes, at, end, "true");
  if (byte === 0x66) return skipWord(bytes, at, end, "false");
  if (byte === 0x6e) return skipWord(bytes, at, end, "null");
  return unexpected(bytes, at, end, "a value");
}

/**
 * Validates the value at `start` and returns the offset after it.
 * `marks` receives the start and end of every name and value directly inside it, and `delegate` is offered each value.
 */
function scan(
  bytes: Uint8Array,
  start: number,
  end: number,
  maxDepth: number,
  marks?: number[],
  delegate?: Delegate,
): number {
  const outer: number[] = [];
  const mostMarks = MAX_ENTRIES * (bytes[start] === OPEN_OBJECT ? 4 : 2);
  let container = END;
  let depth = 0;
  let at = start;
  for (;;) {
    at = skipSpace(bytes, at, end);
    if (container === OPEN_OBJECT) {
      if (peek(bytes, at, end) !== QUOTE) unexpected(bytes, at, end, "a name in double quotes");
      const nameStart = at;
      at = skipString(bytes, at, end);
      if (depth === 1) marks?.push(nameStart, at);
      at = skipSpace(bytes, at, end);
      if (peek(bytes, at, end) !== COLON) unexpected(bytes, at, end, "':'");
      at = skipSpace(bytes, at + 1, end);
    }
    if (depth === 1) marks?.push(at);
    const first = peek(bytes, at, end);
    const delegated = depth === 1 ? delegate?.(at) : undefined;
    if (delegated !== undefined) at = delegated;
    else if (first === QUOTE) at = skipString(bytes, at, end);
    else if (first !== OPEN_OBJECT && first !== OPEN_ARRAY) at = skipLiteral(bytes, at, end);
    else {
      if (depth >= maxDepth) throw new JsonTooDeep(`JSON is nested deeper than ${maxDepth} levels`, at);
      at = skipSpace(bytes, at + 1, end);
      if (peek(bytes, at, end) !== first + CLOSING_OFFSET) {
        outer[depth++] = container;
        container = first;
        continue;
      }
      at++;
    }
    // A value has ended, and with it perhaps the containers around it.
    for (;;) {
      if (depth === 0) return at;
      if (depth === 1 && marks !== undefined && marks.push(at) > mostMarks) throw new JsonTooWide(at);
      at = skipSpace(bytes, at, end);
      const next = peek(bytes, at++, end);
      if (next === COMMA) break;
      if (next !== container + CLOSING_OFFSET) {
        unexpected(bytes, at - 1, end, container === OPEN_OBJECT ? "',' or '}'" : "',' or ']'");
      }
      container = outer[--depth] as number;
    }
  }
}

/** Validates that `within`, or the whole document, is one value. Only a container opened by `wanted` is marked. */
function scanWhole(
  bytes: Uint8Array,
  maxDepth: number,
  within?: Span,
  wanted?: number,
  marks?: number[],
  delegate?: Delegate,
): Span {
  const limit = within?.end ?? bytes.length;
  const hasByteOrderMark = limit >= 3 && bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf;
  const start = skipSpace(bytes, within?.start ?? (hasByteOrderMark ? 3 : 0), limit);
  const isWanted = peek(bytes, start, limit) === wanted;
  const end = isWanted ? scan(bytes, start, limit, maxDepth, marks, delegate) : scan(bytes, start, limit, maxDepth);
  const rest = skipSpace(bytes, end, limit);
  if (rest < limit) unexpected(bytes, rest, limit, "nothing after the value");
  return { start, end };
}

const utf8 = new TextDecoder();

/** The text of a string that a scan has validated; the span includes its quotes. */
export function decodeString(bytes: Uint8Array, start: number, end: number): string {
  let text = "";
  for (let at = start + 1; at < end - 1; at++) {
    const byte = bytes[at] as number;
    // Joining characters beats a call into the decoder only for short ASCII text, which most names are.
    if (byte === BACKSLASH || byte > 0x7f || end - start > 14) {
      return JSON.parse(utf8.decode(bytes.subarray(start, end))) as string;
    }
    text += String.fromCharCode(byte);
  }
  return text;
}

/** Skips white space, validates one value and returns the offset after it. A top-level object has depth 1. */
export function scanValue(bytes: Uint8Array, start: number, maxDepth: number): number {
  return scan(bytes, start, bytes.length, maxDepth);
}

/** Validates a whole document and returns its value's span, without a byte order mark or surrounding white space. */
export function scanDocument(bytes: Uint8Array, maxDepth: number): Span {
  return scanWhole(bytes, maxDepth);
}

/** Validates an object and returns its members' value spans in order, repeats kept; undefined for other valid JSON. */
export function scanMembers(bytes: Uint8Array, maxDepth: number, within?: Span): Member[] | undefined {
  const marks: number[] = [];
  const { start } = scanWhole(bytes, maxDepth, within, OPEN_OBJECT, marks);
  return bytes[start] === OPEN_OBJECT ? membersOf(bytes, marks) : undefined;
}

function membersOf(bytes: Uint8Array, marks: number[]): Member[] {
  const members: Member[] = [];
  for (let index = 0; index < marks.length; index += 4) {
    const name = decodeString(bytes, marks[index] as number, marks[index + 1] as number);
    members.push({ name, start: marks[index + 2] as number, end: marks[index + 3] as number });
  }
  return members;
}

/** Validates an array and returns its elements' spans; undefined for other valid JSON. */
export function scanElements(bytes: Uint8Array, maxDepth: number, within?: Span): Span[] | undefined {
  const marks: number[] = [];
  if (bytes[scanWhole(bytes, maxDepth, within, OPEN_ARRAY, marks).start] !== OPEN_ARRAY) return undefined;
  const elements: Span[] = [];
  for (let index = 0; index < marks.length; index += 2) {
    elements.push({ start: marks[index] as number, end: marks[index + 1] as number });
  }
  return elements;
}

/**
 * For `{"name": [{…}, {…}]}`: validates the document and maps each element's members, in one pass over the bytes.
 * An element that is no object has none. Undefined when the document's last `name` is not an array.
 */
export function scanListed<T>(
  bytes: Uint8Array,
  maxDepth: number,
  name: string,
  map: (members: Member[] | undefined, index: number) => T,
): T[] | undefined {
  const { length } = bytes;
  const outerMarks: number[] = [];
  let mapped = undefined as T[] | undefined;
  scanWhole(bytes, maxDepth, undefined, OPEN_OBJECT, outerMarks, (list) => {
    if (decodeString(bytes, outerMarks.at(-3) as number, outerMarks.at(-2) as number) !== name) return undefined;
    mapped = bytes[list] === OPEN_ARRAY ? [] : undefined;
    const values = mapped;
    if (!values) return undefined;
    return scan(bytes, list, length, maxDepth - 1, undefined, (element) => {
      const marks = bytes[element] === OPEN_OBJECT ? [] : undefined;
      const end = scan(bytes, element, length, maxDepth - 2, marks);
      values.push(map(marks && membersOf(bytes, marks), values.length));
      return end;
    });
  });
  return mapped;
}
