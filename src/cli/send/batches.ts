import { LIMITS } from "../../model/limits.ts";
import { MIB } from "../../model/units.ts";
import { type Api, ApiError } from "../frame/api.ts";
import type { Line } from "./lines.ts";

const BATCH_BYTES = 4 * MIB;
/** What one line can cause. Any other refusal would meet every line alike. */
const ABOUT_A_LINE = new Set([400, 409, 413, 422]);
const [OPEN, COMMA, CLOSE] = ['{"messages":[', ",", "]}"].map((text) => Buffer.from(text)) as [Buffer, Buffer, Buffer];

interface BatchOptions {
  route: string;
  /** The pieces of the message that a line stands for. */
  wrap(bytes: Buffer): Buffer[];
  /** Throws to stop at this line. */
  onBadLine(line: number, problem: string): void;
  signal: AbortSignal;
}

/** Sends lines in order, one batch at a time, and always knows how far it has come. */
export class BatchSender {
  sent = 0;
  /** Every line before this one was sent, or reported as bad. */
  nextLine: number;
  /** The last line of a batch, from `nextLine` on, whose answer never came. */
  uncertainUntil: number | undefined;

  constructor(
    private readonly api: Api,
    firstLine: number,
    private readonly options: BatchOptions,
  ) {
    this.nextLine = firstLine;
  }

  async send(lines: Line[]): Promise<void> {
    let batch: Line[] = [];
    let size = 0;
    for (const line of lines) {
      if (line.problem || batch.length === LIMITS.batchMessages || size + line.bytes.length > BATCH_BYTES) {
        await this.#post(batch);
        [batch, size] = [[], 0];
      }
      if (line.problem) this.#refuse(line, line.problem);
      else batch.push(line);
      size += line.bytes.length;
    }
    await this.#post(batch);
  }

  /** A batch is all or none, so a refused one is halved until the line at fault stands alone. */
  async #post(batch: Line[]): Promise<void> {
    const [first, last] = [batch[0], batch.at(-1)];
    if (!first || !last) return;
    const { route, wrap, signal } = this.options;
    signal.throwIfAborted();
    const messages = batch.flatMap(({ bytes }) => [COMMA, ...wrap(bytes)]).slice(1);
    try {
      await this.api.post(route, Buffer.concat([OPEN, ...messages, CLOSE]), { with_content: false });
      this.sent += batch.length;
      this.nextLine = last.number + 1;
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      if (error.uncertain) this.uncertainUntil = last.number;
      if (error.uncertain || !ABOUT_A_LINE.has(error.status)) throw error;
      if (first === last)
        return this.#refuse(first, `was refused: ${error.message.replace(/messages\[0](\.|: )/g, "")}`);
      const half = Math.ceil(batch.length / 2);
      await this.#post(batch.slice(0, half));
      await this.#post(batch.slice(half));
    }
  }

  #refuse({ number }: Line, problem: string): void {
    this.nextLine = number;
    this.options.onBadLine(number, problem);
    this.nextLine = number + 1;
  }
}
