/** HOOKWRIGHT_FUZZ=50 runs fifty times as many cases, and HOOKWRIGHT_FUZZ_SEED other ones. */
export const SCALE = Number(process.env.HOOKWRIGHT_FUZZ ?? 1);
export const SEED = Number(process.env.HOOKWRIGHT_FUZZ_SEED ?? 1);
export const TIMEOUT = 120_000 * SCALE;

export const runs = (count: number) => ({ seed: SEED, numRuns: count * SCALE });
