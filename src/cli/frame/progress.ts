import type { Writable } from "node:stream";
import { inert } from "../../model/text.ts";
import { formatBytes, formatCount, formatSpan } from "./text.ts";

export interface ProgressOptions {
  /** Without it, a spinner stands in for the bar. */
  total?: number;
  unit?: "bytes" | "items";
}

const FRAME_MS = 100;
const BAR_WIDTH = 24;
const SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
const ERASE_LINE = "\r\x1b[K";

/** Set `done`, `total` and `detail` as often as you like: a timer draws them, so quick work shows no bar. */
export class Progress {
  done = 0;
  total: number | undefined;
  /** Shown in place of the count. */
  detail: string | undefined;
  readonly #format: (amount: number) => string;
  readonly #started = performance.now();
  readonly #timer: NodeJS.Timeout | undefined;
  #drawn = false;

  constructor(
    private readonly terminal: (Writable & { columns?: number }) | undefined,
    private readonly label: string,
    { total, unit }: ProgressOptions,
  ) {
    this.total = total;
    this.#format = unit === "bytes" ? formatBytes : formatCount;
    this.#timer = terminal && setInterval(() => this.#draw(), FRAME_MS).unref();
  }

  /** Passes a stream's chunks on, and counts their bytes as done. */
  async *counting(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    for await (const chunk of chunks) {
      this.done += chunk.length;
      yield chunk;
    }
  }

  erase(): void {
    if (this.#drawn) this.terminal?.write(ERASE_LINE);
    this.#drawn = false;
  }

  end(): void {
    clearInterval(this.#timer);
    this.erase();
  }

  #draw(): void {
    const width = (this.terminal?.columns || 80) - 1;
    this.terminal?.write(ERASE_LINE + inert(this.#text()).slice(0, width));
    this.#drawn = true;
  }

  #text(): string {
    const { label, done, total, detail } = this;
    const elapsed = performance.now() - this.#started;
    if (!total) {
      const frame = SPINNER[Math.floor(elapsed / FRAME_MS) % SPINNER.length];
      return `${frame} ${label}  ${detail ?? (done ? this.#format(done) : "")}`;
    }
    const share = Math.min(1, done / total);
    const bar = "█".repeat(Math.round(share * BAR_WIDTH)).padEnd(BAR_WIDTH, "░");
    const left = share > 0 && elapsed > 1000 ? `  ${formatSpan(Math.max(1000, elapsed / share - elapsed))} left` : "";
    const amount = detail ?? `${this.#format(done)} of ${this.#format(total)}`;
    return `${label} ${bar} ${Math.floor(share * 100)}%  ${amount}${left}`;
  }
}
