import type { Store } from "../../src/store/store.ts";
import { createLog } from "../../src/telemetry/log.ts";

/** The value of each series, by its name and labels without the `hookwright_`. */
export function samplesOf(text: string) {
  const lines = [...text.matchAll(/^hookwright_(\S+) (\S+)$/gm)];
  return Object.fromEntries(lines.map(([, series, value]) => [series as string, Number(value)]));
}

export function capturedLog(level: string, clock?: Parameters<typeof createLog>[2]) {
  const lines: Array<Record<string, unknown>> = [];
  const log = createLog(level, { write: (line) => void lines.push(JSON.parse(line)) }, clock);
  return { log, lines, saying: (message: string) => lines.filter(({ msg }) => msg === message) };
}

/** Makes the database go silent, as a frozen server or a cut cable does. */
export function stallable() {
  let gate: Promise<void> | undefined;
  const stall = {
    waitingCommits: 0,
    release() {},
    hold() {
      gate = new Promise((resolve) => {
        stall.release = resolve;
      });
    },
    wrapStore: (store: Store) =>
      new Proxy(store, {
        get(target, name) {
          const member = Reflect.get(target, name, target);
          if (typeof member !== "function") return member;
          if (!["read", "write", "commit"].includes(name as string)) return member.bind(target);
          return async (...args: unknown[]) => {
            if (gate && name === "commit") stall.waitingCommits++;
            await gate;
            return member.apply(target, args);
          };
        },
      }),
  };
  return stall;
}
