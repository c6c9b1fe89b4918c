import type { Writable } from "node:stream";
import { inert } from "../../model/text.ts";
import { Progress, type ProgressOptions } from "./progress.ts";
import { dim, render, type Text, widthOf, yellow } from "./text.ts";

type Stream = Writable & { isTTY?: boolean; columns?: number };
export type Environment = Record<string, string | undefined>;

export interface Streams {
  stdout: Stream;
  stderr: Stream;
  env: Environment;
}

/** Results go to stdout; remarks, errors and progress to stderr. Every string is written as inert text. */
export class Output {
  /** The reader of stdout has gone, as `head` does. Work whose only purpose is to print should stop. */
  closed = false;
  /** Why else stdout could not be written, such as a full disk. */
  failure: Error | undefined;
  #progress: Progress | undefined;

  constructor(
    private readonly streams: Streams,
    /** With `--json`, `line`, `table` and `fields` print nothing; without, `json` prints nothing. */
    readonly isJson: boolean,
  ) {
    streams.stdout.on("error", (error: NodeJS.ErrnoException) => {
      this.closed = true;
      if (error.code !== "EPIPE") this.failure ??= error;
    });
    streams.stderr.on("error", () => {});
  }

  get isTerminal(): boolean {
    return this.streams.stdout.isTTY === true;
  }

  line(...parts: Text[]): void {
    if (!this.isJson) this.#print(this.streams.stdout, parts);
  }

  /** One JSON value on one line. */
  json(value: unknown): void {
    if (this.isJson) this.#print(this.streams.stdout, JSON.stringify(value));
  }

  /** JSON that is already text, so that its numbers keep every digit. Line breaks between its tokens go. */
  jsonText(text: string): void {
    if (this.isJson) this.#print(this.streams.stdout, text.replace(/[\t\r\n]/g, ""));
  }

  /** Exact bytes into a file or pipe; inert lines on a terminal. */
  bytes(content: Buffer | string): void {
    const lines = (): string => `${content.toString().trimEnd().split(/\r?\n/).map(inert).join("\n")}\n`;
    this.#write(this.streams.stdout, this.isTerminal ? lines() : content);
  }

  /** Aligned columns, under a heading unless `heading` is empty. */
  table(heading: string[], rows: Text[][], indent = ""): void {
    const all = heading.length > 0 ? [heading.map((title) => dim(title.toUpperCase())), ...rows] : rows;
    const widths: number[] = [];
    for (const row of all) {
      for (const [column, cell] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, widthOf(cell));
    }
    for (const row of all) {
      const last = row.findLastIndex((cell) => widthOf(cell) > 0);
      const gap = (cell: Text, column: number): string => " ".repeat((widths[column] ?? 0) - widthOf(cell) + 2);
      this.line(indent, ...row.slice(0, last + 1).map((cell, column) => [cell, column < last && gap(cell, column)]));
    }
  }

  /** Names and values, leaving out the empty ones. */
  fields(values: Record<string, Text>): void {
    const rows = Object.entries(values).filter(([, value]) => widthOf(value) > 0);
    this.table(
      [],
      rows.map(([name, value]) => [dim(name), value]),
      "  ",
    );
  }

  /** A remark beside the result. */
  note(...parts: Text[]): void {
    this.#print(this.streams.stderr, parts);
  }

  warn(...parts: Text[]): void {
    this.note(yellow("warning: "), parts);
  }

  /** A bar on stderr, when that is a terminal. It goes at `end`, at the next bar, or when the command ends. */
  progress(label: string, options: ProgressOptions = {}): Progress {
    this.endProgress();
    const { stderr, env } = this.streams;
    this.#progress = new Progress(stderr.isTTY && env.TERM !== "dumb" ? stderr : undefined, label, options);
    return this.#progress;
  }

  endProgress(): void {
    this.#progress?.end();
  }

  /** Resolves when stdout has taken all that was written, or has failed. */
  flushed(): Promise<void> {
    return new Promise((resolve) => this.streams.stdout.write("", () => setImmediate(resolve)));
  }

  #print(stream: Stream, text: Text): void {
    const { NO_COLOR, TERM } = this.streams.env;
    this.#write(stream, `${render(text, stream.isTTY && !NO_COLOR && TERM !== "dumb")}\n`);
  }

  #write(stream: Stream, content: Buffer | string): void {
    if (this.closed && stream === this.streams.stdout) return;
    this.#progress?.erase();
    stream.write(content);
  }
}
