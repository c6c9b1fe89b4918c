import { writeSync } from "node:fs";
import { MIB } from "../model/units.ts";

const MOST_HELD = MIB;
const RETRY_AFTER = 100;

const held: Buffer[] = [];
let heldBytes = 0;

function drain(): void {
  for (let bytes = held[0]; bytes; bytes = held[0]) {
    let written = bytes.length;
    try {
      // Opening `process.stderr` makes a pipe non-blocking, so a full one fails here and stalls nothing.
      // In a worker thread it has no descriptor.
      written = writeSync(process.stderr.fd ?? 2, bytes);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === "EAGAIN") return void setTimeout(drain, RETRY_AFTER).unref();
    }
    heldBytes -= written;
    if (written === bytes.length) held.shift();
    else held[0] = bytes.subarray(written);
  }
}

/** Never throws, blocks or keeps the process alive. What a closed or long-full stderr cannot take is dropped. */
export function writeToStderr(line: string): void {
  if (heldBytes > MOST_HELD) return;
  const bytes = Buffer.from(line);
  heldBytes += bytes.length;
  if (held.push(bytes) === 1) drain();
}
