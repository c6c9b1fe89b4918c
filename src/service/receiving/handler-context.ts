import { badRequest } from "../../model/errors.ts";
import type { HandlerTransaction, Mark, Marks, MarkVerdict } from "../../store/marks.ts";
import type { HandlerContext } from "./handler-types.ts";

export interface MarkedRun {
  context: HandlerContext;
  /** What became of the mark, if the handler made one. Rejects if its last try failed, even if it was not awaited. */
  verdict(): Promise<MarkVerdict | undefined>;
}

const SECOND_TRANSACTION =
  "An event has one mark, so a second transaction would always be skipped: make all the changes in one";

/** The context of one run of a handler. */
export function markedRun(
  marks: Marks,
  mark: Mark,
  { attempt, controller, timeout }: { attempt: number; controller: AbortController; timeout: number },
): MarkedRun {
  let last: Promise<MarkVerdict> | undefined;
  let isUsed = false;

  function watch<T>(result: Promise<T>, verdict: Promise<MarkVerdict>): Promise<T> {
    last = verdict;
    for (const promise of [result, verdict]) promise.catch(() => {});
    return result;
  }

  async function transact<T>(
    work: (tx: HandlerTransaction) => T | Promise<T>,
  ): ReturnType<typeof marks.transaction<T>> {
    if (isUsed) throw badRequest(SECOND_TRANSACTION);
    isUsed = true;
    try {
      return await marks.transaction(mark, work, timeout);
    } catch (error) {
      isUsed = false;
      throw error;
    }
  }

  const context: HandlerContext = {
    attempt,
    get signal() {
      return controller.signal;
    },
    transaction<T, Tx>(work: (tx: Tx) => T | Promise<T>): Promise<T | undefined> {
      const marked = transact(work as (tx: HandlerTransaction) => T | Promise<T>);
      return watch(
        marked.then(({ value }) => value),
        marked.then(({ verdict }) => verdict),
      );
    },
    mark(transaction) {
      const verdict = marks.add(transaction, mark);
      return watch(
        verdict.then((found) => found === "first"),
        verdict,
      );
    },
    markSync(connection) {
      const verdict = marks.addSync(connection, mark);
      last = Promise.resolve(verdict);
      return verdict === "first";
    },
  };
  return { context, verdict: async () => last };
}
