import { isUtf8 } from "node:buffer";
import { JsonSyntaxError, scanMembers } from "../../model/json-scan.ts";
import { LIMITS } from "../../model/limits.ts";
import type { MessageIn } from "../../model/schemas/messages.ts";
import { MAX_INPUT, NOT_UTF8 } from "../frame/input.ts";
import { formatBytes } from "../frame/text.ts";

export interface Line {
  number: number;
  /** Its JSON, byte for byte. */
  bytes: Buffer;
  /** Why it cannot be sent. Completes "line 7 ...". */
  problem?: string;
}

const LF = 0x0a;
const CR = 0x0d;
const BOM = Buffer.from("\uFEFF");
const NOTHING = Buffer.alloc(0);

/** The API ignores names that it does not know, so `event_id` would be dropped without a word. */
const FIELDS: Array<keyof MessageIn> = [
  "eventType",
  "eventId",
  "payload",
  "data",
  "schemaVersion",
  "occurredAt",
  "resource",
  "channels",
  "tags",
  "deliverAt",
];
const loosely = (name: string): string => name.toLowerCase().replace(/[\s_-]/g, "");
const FIELD_BY_LOOSE_NAME = new Map(FIELDS.map((field) => [loosely(field), field]));

function problemOf(bytes: Buffer, isMessage: boolean): string | undefined {
  if (!isUtf8(bytes) || bytes.includes(0)) return NOT_UTF8;
  try {
    const members = scanMembers(bytes, LIMITS.payloadDepth + 1);
    if (!members) return "is not a JSON object. For a file that holds one array: jq -c '.[]'";
    for (const { name } of isMessage ? members : []) {
      const field = FIELD_BY_LOOSE_NAME.get(loosely(name));
      if (field && field !== name) return `has "${name}", which must be spelled "${field}"`;
    }
    return undefined;
  } catch (error) {
    if (!(error instanceof JsonSyntaxError)) throw error;
    const { offset, problem } = error;
    if (/^\s*[[{]\s*$/.test(bytes.toString("latin1", 0, 100))) {
      return "begins JSON that goes on over several lines. Put each object on one line: jq -c, or jq -c '.[]'";
    }
    return `is not valid JSON at column ${bytes.toString("utf8", 0, offset).length + 1}: ${problem}`;
  }
}

/** Cuts JSON Lines at LF, CRLF or CR, and yields the lines of each chunk. Blank lines count but are left out. */
export async function* readLines(chunks: AsyncIterable<Buffer>, isMessage: boolean): AsyncGenerator<Line[]> {
  let number = 0;
  let unfinished: Buffer[] = [];
  let length = 0;
  let afterCr = false;

  function keep(piece: Buffer): void {
    length += piece.length;
    if (length <= MAX_INPUT) unfinished.push(piece);
  }

  function finish(lines: Line[]): void {
    const whole = unfinished.length === 1 ? (unfinished[0] as Buffer) : Buffer.concat(unfinished);
    // Files that were joined have a byte order mark at the start of each part.
    const bytes = whole[0] === BOM[0] && BOM.equals(whole.subarray(0, 3)) ? whole.subarray(3) : whole;
    number++;
    if (length > MAX_INPUT) lines.push({ number, bytes: NOTHING, problem: `is longer than ${formatBytes(MAX_INPUT)}` });
    else if (bytes.some((byte) => byte !== 0x20 && byte !== 0x09)) {
      lines.push({ number, bytes, problem: problemOf(bytes, isMessage) });
    }
    [unfinished, length] = [[], 0];
  }

  for await (const chunk of chunks) {
    if (chunk.length === 0) continue;
    const lines: Line[] = [];
    const next = (byte: number, from: number): number => chunk.indexOf(byte, from) >>> 0;
    let start = afterCr && chunk[0] === LF ? 1 : 0;
    let [lf, cr] = [next(LF, start), next(CR, start)];
    // As an unsigned number, "not found" lies past every chunk's end.
    for (let end = Math.min(lf, cr); end < chunk.length; end = Math.min(lf, cr)) {
      keep(chunk.subarray(start, end));
      finish(lines);
      start = end + (end === cr && lf === cr + 1 ? 2 : 1);
      if (lf < start) lf = next(LF, start);
      if (cr < start) cr = next(CR, start);
    }
    keep(chunk.subarray(start));
    afterCr = chunk.at(-1) === CR;
    yield lines;
  }
  const last: Line[] = [];
  finish(last);
  yield last;
}
