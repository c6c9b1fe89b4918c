import { Fifo } from "../model/fifo.ts";
import type { Key } from "../model/ids.ts";
import type { WholeMessage } from "../model/records.ts";
import type { Ahead } from "../store/commit.ts";
import type { Capacity, Usage } from "./capacity.ts";
import type { Job } from "./job.ts";

const JOB_OVERHEAD = 600;

/** One resource of an ordered endpoint, while it has a job in play. */
interface Line {
  followers: Fifo<Job>;
  /** The message of its last job, unless followers have gone back since. */
  last: Key | undefined;
}

/**
 * The jobs that one lane has in memory, and which is next. Fresh and claimed jobs take turns. On an ordered endpoint
 * each resource has one job in play, and the rest follow only once that one's end has been committed.
 */
export class Holding {
  bytes = 0;
  #reserved = 0;
  #following = 0;
  #freshTurn = true;
  readonly #fresh = new Fifo<Job>();
  readonly #claimed = new Fifo<Job>();
  readonly #lines = new Map<string, Line>();

  constructor(
    private readonly capacity: Capacity,
    private readonly usage: Usage,
  ) {}

  get fresh(): number {
    return this.#fresh.length;
  }

  get claimed(): number {
    return this.#claimed.length;
  }

  /** Bytes that it may still take. */
  get room(): number {
    return this.capacity.roomFor(this.usage, this.bytes);
  }

  /** Whether that resource, or any, has a job in play. */
  isPlaying(orderKey?: string): boolean {
    return orderKey === undefined ? this.#lines.size > 0 : this.#lines.has(orderKey);
  }

  /** Keeps a place for a fresh message, unless that would make more than `most`. */
  reserve(message: WholeMessage, most: number): boolean {
    const waiting = this.isPlaying() ? this.#claimed.length + this.#following : this.#fresh.length;
    if (waiting + this.#reserved >= most || message.payload.length + JOB_OVERHEAD > this.room) return false;
    this.#reserved++;
    this.#count(message, 1);
    return true;
  }

  cancel(message: WholeMessage): void {
    this.#reserved--;
    this.#count(message, -1);
  }

  /** An ordered job may only join the very message that it must wait for. Returns it if it has to go back. */
  fill(job: Job, ahead: Ahead): Job[] {
    this.#reserved--;
    if (job.orderKey === null) this.#fresh.push(job);
    else if (ahead === null || ahead === this.#lineOf(job)?.last?.toString()) this.#lineUp(job);
    else return [outOfPlay(job)];
    return [];
  }

  addClaimed(job: Job): void {
    this.#count(job.message, 1);
    this.#lineUp(job);
  }

  peek(): Job | undefined {
    return this.#nextQueue().peek();
  }

  take(): void {
    const queue = this.#nextQueue();
    queue.shift();
    this.#freshTurn = queue !== this.#fresh;
  }

  /** Forgets a job that was taken. Returns its followers if it has not `ended`, since they must then go back too. */
  release(job: Job, ended: boolean): Job[] {
    this.#count(job.message, -1);
    const line = this.#lineOf(job);
    if (!line) return [];
    const next = ended ? line.followers.shift() : undefined;
    if (!next) {
      this.#lines.delete(job.orderKey as string);
      return this.#takeFollowers(line);
    }
    this.#following--;
    this.#claimed.push(next);
    return [];
  }

  takeFresh(): Job[] {
    return this.#fresh.drain();
  }

  /** Everything that has not started. */
  takeAll(): Job[] {
    const followers = [...this.#lines.values()].flatMap((line) => this.#takeFollowers(line));
    return [...this.#fresh.drain(), ...this.#claimed.drain(), ...followers];
  }

  #lineOf({ orderKey }: Job): Line | undefined {
    return orderKey === null ? undefined : this.#lines.get(orderKey);
  }

  #lineUp(job: Job): void {
    const line = this.#lineOf(job);
    (line?.followers ?? this.#claimed).push(job);
    if (line) {
      line.last = job.message.key;
      this.#following++;
    } else if (job.orderKey !== null) this.#lines.set(job.orderKey, { followers: new Fifo(), last: job.message.key });
  }

  #takeFollowers(line: Line): Job[] {
    this.#following -= line.followers.length;
    line.last = undefined;
    return line.followers.drain().map(outOfPlay);
  }

  #nextQueue(): Fifo<Job> {
    return this.#claimed.length === 0 || (this.#freshTurn && this.#fresh.length > 0) ? this.#fresh : this.#claimed;
  }

  #count(message: WholeMessage, sign: 1 | -1): void {
    const bytes = sign * (message.payload.length + JOB_OVERHEAD);
    this.bytes += bytes;
    this.capacity.countBytes(this.usage, bytes);
  }
}

/** A follower that goes back never was its resource's job in play, so its release must not move the line. */
function outOfPlay(job: Job): Job {
  return { ...job, orderKey: null };
}
