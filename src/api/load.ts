import type { FastifyReply, FastifyRequest, onSendHookHandler } from "fastify";
import { tooManyRequests, unavailable } from "../model/errors.ts";
import { LIMITS } from "../model/limits.ts";
import type { Core } from "../service/core.ts";

/** Something that requests hold for a while, of which one application's tokens get only a share. */
class Pool {
  #all = 0;
  readonly #byApp = new Map<number, number>();

  constructor(
    private readonly limit: { all: number; application: number },
    private readonly trouble: string,
  ) {}

  /** Any amount fits while there is room at all, so nothing is too large ever to pass. Returns what gives it back. */
  take({ token }: FastifyRequest, amount: number): () => void {
    const appKey = token?.appKey ?? undefined;
    if (appKey !== undefined && (this.#byApp.get(appKey) ?? 0) >= this.limit.application)
      throw tooManyRequests(`${this.trouble} for this application`);
    if (this.#all >= this.limit.all) throw unavailable(this.trouble);
    this.#add(appKey, amount);
    return () => this.#add(appKey, -amount);
  }

  #add(appKey: number | undefined, amount: number): void {
    this.#all += amount;
    if (appKey === undefined) return;
    const held = (this.#byApp.get(appKey) ?? 0) + amount;
    if (held > 0) this.#byApp.set(appKey, held);
    else this.#byApp.delete(appKey);
  }
}

/** Bounds the memory of all that is not sending or receiving, which have bounds of their own. */
export class Load {
  readonly #requests = new Pool(LIMITS.openRequests, "Too many requests are under way");
  readonly #answers = new Pool(LIMITS.unsentBytes, "Too many large answers are waiting to be read");

  constructor(private readonly core: Core) {}

  async during<T>(request: FastifyRequest, work: () => Promise<T>): Promise<T> {
    // Signing in is limited by address, and a stranger must not be able to use up everybody's room.
    if (!request.token) return work();
    const bytes = (request.body as Buffer | undefined)?.length ?? 0;
    const release = this.#requests.take(request, 1 + Math.floor(bytes / LIMITS.requestWeight));
    try {
      return await work();
    } finally {
      release();
    }
  }

  /** Counts an answer until its caller has taken it, or has had the time to. */
  hold({ request, raw }: FastifyReply, bytes: number): void {
    if (raw.destroyed) return;
    const release = this.#answers.take(request, bytes);
    const end = (): void => {
      raw.off("close", end);
      deadline.cancel();
      release();
    };
    const deadline = this.core.clock.after(LIMITS.transferTime, () => {
      end();
      request.socket.destroy();
    });
    // An answer that waits behind another on its connection is not told when that closes.
    raw.once("close", end);
  }
}

/** For routes that need a token and change nothing, since their answer may be dropped. */
export function boundingAnswers(core: Core): onSendHookHandler {
  return (_, reply, payload, done) => {
    const bytes = (payload as string | Buffer | null | undefined)?.length ?? 0;
    if (bytes > LIMITS.smallBytes && reply.statusCode < 300) core.one(Load).hold(reply, bytes);
    done(null, payload);
  };
}
