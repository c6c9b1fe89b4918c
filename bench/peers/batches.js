import { setTimeout as sleep } from "node:timers/promises";

/**
 * Group commit: what is added during a write, and the `pauseMs` after it, shares the next one.
 * Returns `add(items)`, which resolves when they are written.
 */
export function batched(write, { pauseMs = 0, maxItems = 1000 } = {}) {
  const waiting = [];
  let isWriting = false;

  async function drain() {
    while (waiting.length > 0) {
      const batch = waiting.shift();
      await write(batch.items);
      batch.resolve();
      if (pauseMs > 0 && batch.items.length < maxItems) await sleep(pauseMs);
    }
    isWriting = false;
  }

  return (items) => {
    let batch = waiting.at(-1);
    if (!batch || batch.items.length >= maxItems) {
      batch = { items: [] };
      batch.written = new Promise((resolve) => {
        batch.resolve = resolve;
      });
      waiting.push(batch);
    }
    batch.items.push(...items);
    if (!isWriting) {
      isWriting = true;
      setImmediate(drain);
    }
    return batch.written;
  };
}

/** What a queue stores. The body is a string, since jsonb would reorder an object's keys. */
export const storedJob = ({ id, endpoint, body }) => ({ id, endpoint, body: body.toString() });
