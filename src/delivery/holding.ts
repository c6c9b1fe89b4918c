import { Fifo } from "../model/fifo.ts";
import type { WholeMessage } from "../model/records.ts";
import type { Capacity, Usage } from "./capacity.ts";
import type { Job } from "./job.ts";

const JOB_OVERHEAD = 600;

/**
 * The jobs that one lane has in memory, and which is next. Fresh and claimed jobs take turns. On an ordered endpoint
 * each resource has one job in play, and the rest follow only once that one's end has been committed.
 */
export class Holding {
  bytes = 0;
  #reserved = 0;
  #freshTurn = true;
  readonly #fresh = new Fifo<Job>();
  readonly #claimed = new Fifo<Job>();
  readonly #followers = new Map<string, Fifo<Job>>();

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
    return orderKey === undefined ? this.#followers.size > 0 : this.#followers.has(orderKey);
  }

  /** Keeps a place for a fresh message, unless that would make more than `most`. */
  reserve(message: WholeMessage, most: number): boolean {
    if (this.#fresh.length + this.#reserved >= most || message.payload.length + JOB_OVERHEAD > this.room) return false;
    this.#reserved++;
    this.#count(message, 1);
    return true;
  }

  cancel(message: WholeMessage): void {
    this.#reserved--;
    this.#count(message, -1);
  }

  fill(job: Job): void {
    this.#reserved--;
    this.#fresh.push(job);
  }

  addClaimed(job: Job): void {
    this.#count(job.message, 1);
    const followers = job.orderKey === null ? undefined : this.#followers.get(job.orderKey);
    (followers ?? this.#claimed).push(job);
    if (job.orderKey !== null && !followers) this.#followers.set(job.orderKey, new Fifo());
  }

  peek(): Job | undefined {
    return this.#nextLine().peek();
  }

  take(): void {
    const line = this.#nextLine();
    line.shift();
    this.#freshTurn = line !== this.#fresh;
  }

  /** Forgets a job that was taken. Returns its followers if it has not `ended`, since they must then go back too. */
  release(job: Job, ended: boolean): Job[] {
    this.#count(job.message, -1);
    const followers = job.orderKey === null ? undefined : this.#followers.get(job.orderKey);
    if (!followers) return [];
    const next = ended ? followers.shift() : undefined;
    if (next) this.#claimed.push(next);
    else this.#followers.delete(job.orderKey as string);
    return next ? [] : followers.drain().map(outOfPlay);
  }

  takeFresh(): Job[] {
    return this.#fresh.drain();
  }

  /** Everything that has not started. */
  takeAll(): Job[] {
    const followers = [...this.#followers.values()].flatMap((line) => line.drain().map(outOfPlay));
    return [...this.#fresh.drain(), ...this.#claimed.drain(), ...followers];
  }

  #nextLine(): Fifo<Job> {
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
