import { usageError } from "../../frame/errors.ts";

const MOST_AT_ONCE = 64;

export function concurrencyOf(text: string): number {
  const count = Number(text);
  if (Number.isInteger(count) && count >= 1 && count <= MOST_AT_ONCE) return count;
  throw usageError(`--concurrency must be a whole number from 1 to ${MOST_AT_ONCE}`);
}

/** Works on `count` items at a time. After a failure nothing new starts, and what has started is waited for. */
export async function eachAtOnce<Item>(
  items: AsyncIterable<Item> | Iterable<Item>,
  count: number,
  work: (item: Item) => Promise<void>,
): Promise<void> {
  // Leaving a loop over the shared generator ends it for every worker.
  const shared = (async function* () {
    yield* items;
  })();
  const workers = Array.from({ length: count }, async () => {
    for await (const item of shared) await work(item);
  });
  for (const worker of await Promise.allSettled(workers)) if (worker.status === "rejected") throw worker.reason;
}
