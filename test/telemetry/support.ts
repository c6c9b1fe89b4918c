import { context, trace } from "@opentelemetry/api";
import { AsyncLocalStorageContextManager } from "@opentelemetry/context-async-hooks";
import { BasicTracerProvider, InMemorySpanExporter, SimpleSpanProcessor } from "@opentelemetry/sdk-trace-base";
import { onTestFinished } from "vitest";
import type { SourceIn } from "../../src/model/schemas/sources.ts";
import { type SignOptions, sign } from "../../src/signing/sign.ts";
import type { Store } from "../../src/store/store.ts";
import { createLog } from "../../src/telemetry/log.ts";
import type { TestNode } from "../support/harness.ts";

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

/** Registers an SDK for one test, as an application would, and returns the spans that have ended. */
export function recordSpans() {
  const exporter = new InMemorySpanExporter();
  context.setGlobalContextManager(new AsyncLocalStorageContextManager().enable());
  trace.setGlobalTracerProvider(new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] }));
  onTestFinished(() => {
    trace.disable();
    context.disable();
  });
  return () => exporter.getFinishedSpans();
}

export async function stripeSource({ hooks }: TestNode, fields: SourceIn = {}, secret = "whsec_stripe") {
  const source = await hooks.sources.create({ uid: "stripe", provider: "stripe", secret, ...fields });
  const post = async (options: Partial<SignOptions> = {}, url = source.ingestUrl as string) => {
    const response = await fetch(url, sign({ provider: "stripe", secret, ...options }));
    return { status: response.status, text: await response.text() };
  };
  return { source, post };
}
