import { isUtf8 } from "node:buffer";
import { randomUUID } from "node:crypto";
import { invalid, tooLarge } from "../model/errors.ts";
import {
  JsonSyntaxError,
  JsonTooDeep,
  type Member,
  type Span,
  scanDocument,
  scanListed,
  scanMembers,
} from "../model/json-scan.ts";
import { LIMITS } from "../model/limits.ts";
import { Verbatim, wrongBatchSize } from "../service/drafts.ts";

const BODY = ["body"];
const OPEN_OBJECT = 0x7b;
const QUOTE = 0x22;

function decoding<T>(bytes: Buffer, decode: () => T): T {
  if (!isUtf8(bytes)) throw invalid(BODY, "The body is not valid UTF-8", "value_error.jsondecode");
  try {
    return decode();
  } catch (error) {
    if (!(error instanceof JsonSyntaxError)) throw error;
    const text =
      error instanceof JsonTooDeep ? `The JSON is nested deeper than ${LIMITS.payloadDepth} levels` : error.message;
    throw invalid(BODY, text, "value_error.jsondecode");
  }
}

function parseSpan(bytes: Buffer, { start, end }: Span): unknown {
  return JSON.parse(bytes.toString("utf8", start, end));
}

/** No body counts as an empty object. */
export function parseJson(bytes: Buffer): unknown {
  return bytes.length === 0 ? {} : decoding(bytes, () => parseSpan(bytes, scanDocument(bytes, LIMITS.payloadDepth)));
}

/** The bytes of a request that may yet be parsed. Parsed JSON can take thirty times the room of its text. */
interface Room {
  left: number;
}

function roomFor(bytes: Buffer): Room | undefined {
  return bytes.length > LIMITS.requestBytes ? { left: LIMITS.requestBytes } : undefined;
}

function spend(room: Room, bytes: Buffer, members: Member[]): void {
  for (const member of members) {
    const { name, start, end } = member;
    if (name === "data" || (name === "payload" && bytes[start] === OPEN_OBJECT)) continue;
    const inner = name === "transformationsParams" ? scanMembers(bytes, LIMITS.payloadDepth, member) : undefined;
    const raw = inner?.findLast((one) => one.name === "rawPayload" && bytes[one.start] === QUOTE);
    room.left -= name.length + end - start - (raw ? raw.end - raw.start : 0);
  }
  if (room.left < 0) throw tooLarge(`Besides its payloads, a request may hold ${LIMITS.requestBytes} bytes`);
}

/** Everything but the payload is parsed. That is cut out of the request as it is. */
function messageOf(bytes: Buffer, members: Member[] | undefined, loc: () => string[], room: Room | undefined): unknown {
  if (!members) throw invalid(loc(), "must be a JSON object");
  if (room) spend(room, bytes, members);
  const message: Record<string, unknown> = {};
  for (const member of members) {
    const { name, start, end } = member;
    if (name === "payload" && bytes[start] !== OPEN_OBJECT) {
      if (parseSpan(bytes, member) !== null) throw invalid([...loc(), name], "must be a JSON object");
    } else if (name === "payload" || name === "data") message[name] = new Verbatim(bytes.subarray(start, end));
    else if (name !== "__proto__") message[name] = parseSpan(bytes, member);
  }
  return message;
}

export function parseMessage(bytes: Buffer): unknown {
  return decoding(bytes, () =>
    messageOf(bytes, scanMembers(bytes, LIMITS.payloadDepth + 1), () => BODY, roomFor(bytes)),
  );
}

export function parseBatch(bytes: Buffer): unknown {
  const room = roomFor(bytes);
  const read = (members: Member[] | undefined, index: number): unknown => {
    if (index === LIMITS.batchMessages) throw wrongBatchSize();
    return messageOf(bytes, members, () => ["body", "messages", `[${index}]`], room);
  };
  return decoding(bytes, () => ({ messages: scanListed(bytes, LIMITS.payloadDepth + 3, "messages", read) }));
}

const MARK = randomUUID();
let spliced: string[] = [];

/** JSON text that `stringify` puts into its answer as it is, so that no number in it is rounded. */
export class Spliced {
  constructor(private readonly text: string) {}

  toJSON(): string {
    spliced.push(this.text);
    return MARK;
  }
}

export function stringify(value: unknown): string {
  if (spliced.length > 0) spliced = [];
  const text = JSON.stringify(value);
  if (spliced.length === 0) return text;
  let index = 0;
  return text.replaceAll(`"${MARK}"`, () => spliced[index++] as string);
}
