import { Readable } from "node:stream";
import type { AccessLogEntry } from "../../../src/cli/access-log/entry.ts";
import { type BadLine, type ReadOptions, readAccessLog } from "../../../src/cli/access-log/read.ts";

export function throwBadLine({ message }: BadLine): never {
  throw new Error(message);
}

export async function entriesOf(
  log: string | Buffer,
  { format = "combined", onBadLine = throwBadLine }: Partial<ReadOptions> = {},
  chunkSize = 65_536,
) {
  const bytes = Buffer.from(log);
  const chunks = Array.from({ length: Math.ceil(bytes.length / chunkSize) }, (_, index) =>
    bytes.subarray(index * chunkSize, (index + 1) * chunkSize),
  );
  const entries: AccessLogEntry[] = [];
  for await (const batch of readAccessLog(Readable.from(chunks), { format, onBadLine })) entries.push(...batch);
  return entries;
}
