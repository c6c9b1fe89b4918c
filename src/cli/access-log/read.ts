import { pipeline } from "node:stream";
import { StringDecoder } from "node:string_decoder";
import { createGunzip } from "node:zlib";
import { badRequest } from "../../model/errors.ts";
import { type AccessLogEntry, lineParser } from "./entry.ts";

export interface BadLine {
  /** Names the line by its number. */
  message: string;
  /** Whether another log format might read it. */
  misfit: boolean;
}

export interface ReadOptions {
  /** `combined`, or a `log_format` as nginx.conf has it. */
  format: string;
  /** Reading goes on, unless it throws. */
  onBadLine(bad: BadLine): void;
}

/** Several times what nginx's default header buffers can fill, even with each byte escaped. */
export const maxLineLength = 262_144;

/** Reads a plain or gzip log, such as `createReadStream(path)` or standard input, and yields its entries in batches. */
export async function* readAccessLog(
  source: AsyncIterable<Buffer>,
  { format, onBadLine }: ReadOptions,
): AsyncGenerator<AccessLogEntry[]> {
  const parse = lineParser(format);
  let line = 1;
  let unfinished = "";
  let skipping = false;

  // A line is never quoted, since it may hold a token.
  const refuse = (problem: string, misfit = false): void => onBadLine({ message: `Line ${line} ${problem}.`, misfit });

  for await (const chunk of textOf(source)) {
    const entries: AccessLogEntry[] = [];
    const pieces = chunk.split("\n");
    for (let index = 0; index < pieces.length; index++) {
      if (!skipping) unfinished += pieces[index];
      if (unfinished.length > maxLineLength) {
        refuse(`is longer than ${maxLineLength} characters`);
        [unfinished, skipping] = ["", true];
      }
      if (index === pieces.length - 1) break;

      const entry = parse(unfinished);
      if (entry) entries.push(entry);
      else if (unfinished.includes("\0")) refuse("has zero bytes: the file is not UTF-8 text or gzip");
      else if (unfinished.trim().includes("\r")) refuse("has a CR inside: lines must end in LF or CRLF");
      else if (unfinished.trim()) refuse("does not fit the log format", true);
      unfinished = "";
      skipping = false;
      line++;
    }
    if (entries.length > 0) yield entries;
  }
}

/** The log's text, with a line break at its end. */
async function* textOf(source: AsyncIterable<Buffer>): AsyncGenerator<string> {
  const decoder = new StringDecoder();
  try {
    for await (const chunk of await decompressed(source)) yield decoder.write(chunk);
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    throw code?.startsWith("Z_") ? badRequest(`The gzip data is damaged or cut short (${message}).`) : error;
  }
  yield `${decoder.end()}\n`;
}

async function decompressed(source: AsyncIterable<Buffer>): Promise<AsyncIterable<Buffer>> {
  const chunks = source[Symbol.asyncIterator]();
  let head = Buffer.alloc(0);
  while (head.length < 2) {
    const { done, value } = await chunks.next();
    if (done) break;
    head = Buffer.concat([head, value]);
  }
  async function* whole(): AsyncGenerator<Buffer> {
    try {
      yield head;
      yield* { [Symbol.asyncIterator]: () => chunks };
    } finally {
      await chunks.return?.();
    }
  }
  if (head[0] !== 0x1f || head[1] !== 0x8b) return whole();
  // A failure reaches the reader through the stream that is returned.
  return pipeline(whole(), createGunzip({ chunkSize: 65_536 }), () => {});
}
