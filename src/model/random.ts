import { randomFillSync } from "node:crypto";

/** The source of ids and jitter, passed in so that a simulation can replay exactly. Secrets never come from it. */
export interface Random {
  /** An integer from 0 to 255. */
  byte(): number;
  /** A number from 0 up to, but not including, 1. */
  fraction(): number;
}

const pool = Buffer.alloc(4096);
let used = pool.length;

export const systemRandom: Random = {
  byte() {
    if (used === pool.length) {
      randomFillSync(pool);
      used = 0;
    }
    return pool[used++] as number;
  },
  fraction: Math.random,
};
