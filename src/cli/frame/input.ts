import { isUtf8 } from "node:buffer";
import { open } from "node:fs/promises";
import { Readable } from "node:stream";
import { JsonSyntaxError, scanDocument } from "../../model/json-scan.ts";
import { LIMITS } from "../../model/limits.ts";
import { MIB } from "../../model/units.ts";
import type { Cli } from "./cli.ts";
import { CliError } from "./errors.ts";
import { dim, formatBytes } from "./text.ts";

/** The most that is held at once: a whole file, or one line of a streamed one. */
export const MAX_INPUT = 128 * MIB;
export const NOT_UTF8 = "is not UTF-8 text: save the file as UTF-8";

export interface Input {
  name: string;
  /** Undefined for a pipe. */
  size: number | undefined;
  stream: Readable;
}

export function nameOf(file: string): string {
  return file === "-" ? "standard input" : file;
}

/** A file, or standard input for "-". */
export async function openInput(cli: Cli, file: string, chunkSize?: number): Promise<Input> {
  if (file === "-") {
    if (cli.host.stdin.isTTY) cli.out.note(dim("Reading standard input. Ctrl-D ends it."));
    return { name: nameOf(file), size: undefined, stream: cli.host.stdin };
  }
  const handle = await open(file);
  const stats = await handle.stat();
  if (stats.isDirectory()) {
    await handle.close();
    throw new CliError(`${file} is a folder, not a file`);
  }
  const stream = handle.createReadStream({ highWaterMark: chunkSize });
  return { name: file, size: stats.isFile() ? stats.size : undefined, stream };
}

/** PowerShell's `>` writes UTF-16, with one of these marks in front. */
const UTF16_MARKS: Record<string, string> = { fffe: "utf-16le", feff: "utf-16be" };

/** Anything that does not declare itself UTF-16 passes untouched. */
export async function* asUtf8(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let decoder: InstanceType<typeof TextDecoder> | null | undefined;
  for await (const chunk of chunks) {
    const encoding = decoder === undefined && UTF16_MARKS[chunk.toString("hex", 0, 2)];
    decoder ??= encoding ? new TextDecoder(encoding, { fatal: true }) : null;
    yield decoder ? Buffer.from(decoder.decode(chunk, { stream: true })) : chunk;
  }
}

async function collect(name: string, chunks: AsyncIterable<Buffer>): Promise<Buffer> {
  const all: Buffer[] = [];
  let size = 0;
  for await (const chunk of chunks) {
    size += chunk.length;
    if (size > MAX_INPUT) throw new CliError(`${name} is larger than ${formatBytes(MAX_INPUT)}`);
    all.push(chunk);
  }
  return Buffer.concat(all);
}

/** Exactly the file's bytes. */
export async function readBytes(cli: Cli, file: string): Promise<Buffer> {
  const { name, stream } = await openInput(cli, file);
  return collect(name, stream);
}

function lineAt(bytes: Buffer, offset: number): number {
  return bytes.toString("latin1", 0, offset).split(/\r\n?|\n/).length;
}

async function textBytes(name: string, bytes: Buffer): Promise<Buffer> {
  const text = await collect(name, asUtf8(Readable.from([bytes])));
  if (isUtf8(text) && !text.includes(0)) return text;
  const lines = text.toString("latin1").split(/\r\n?|\n/);
  const bad = lines.findIndex((line) => line.includes("\0") || !isUtf8(Buffer.from(line, "latin1")));
  throw new CliError(`${name}, line ${bad + 1}, ${NOT_UTF8}`);
}

export async function readText(cli: Cli, file: string): Promise<string> {
  return new TextDecoder().decode(await textBytes(nameOf(file), await readBytes(cli, file)));
}

/** The bytes of the one JSON value in a text, without what surrounds it. */
async function exactJson(name: string, content: Buffer): Promise<Buffer> {
  const bytes = await textBytes(name, content);
  try {
    const { start, end } = scanDocument(bytes, LIMITS.payloadDepth);
    return bytes.subarray(start, end);
  } catch (error) {
    if (!(error instanceof JsonSyntaxError)) throw error;
    const { offset, problem } = error;
    throw new CliError(`${name}, line ${lineAt(bytes, offset)}, is not valid JSON: ${problem}`);
  }
}

export async function readJson<T = unknown>(cli: Cli, file: string): Promise<T> {
  return JSON.parse((await exactJson(nameOf(file), await readBytes(cli, file))).toString());
}

/** An option's own text, or with `@file` the file's bytes. */
export async function bytesOption(cli: Cli, value: string): Promise<Buffer> {
  return value.startsWith("@") ? readBytes(cli, value.slice(1)) : Buffer.from(value);
}

/** The same for an option that holds JSON. */
export async function jsonOption(cli: Cli, flag: string, value: string): Promise<Buffer> {
  return exactJson(value.startsWith("@") ? nameOf(value.slice(1)) : flag, await bytesOption(cli, value));
}

/** A secret as typed, or from `@file`, which keeps it out of the shell's history. */
export async function secretOption(cli: Cli, value: string | undefined): Promise<string | undefined> {
  return value?.startsWith("@") ? (await readText(cli, value.slice(1))).trim() : value;
}
