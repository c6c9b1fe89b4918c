import type { Action, Plan, Rules, Step } from "./plan.ts";

const at = (ms: number, action: Action, node = 0): Step => ({ ...action, at: ms, node });
const send = (count: number): Action => ({ kind: "send", count, via: "direct", resources: 0 });
const edit = (rules: Rules): Action => ({ kind: "edit", endpoint: 0, rules });
const behave = (as: "well" | "slow" | "failing" | "hanging"): Action => ({ kind: "behave", endpoint: 0, as });

function plan(nodes: number, rules: Rules, ...steps: Step[]): Omit<Plan, "seed"> {
  const endpoints = [{ retrySchedule: "", timeout: "300ms", ...rules }];
  return { nodes, endpoints, handlers: false, poison: 0, latency: 4, steps };
}

/** Races that are too narrow for random plans to meet often. */
export const RACES = {
  "a node that thaws does not send what it held": plan(
    2,
    { throttleRate: 5 },
    at(1, send(12)),
    at(400, { kind: "freeze", lasts: 10_000 }),
  ),
  "a node whose heartbeats fail stops sending before it is replaced": plan(
    2,
    { throttleRate: 2 },
    at(0, { kind: "trouble", as: "refuse", only: "heartbeat", share: 1, lasts: 12_000 }),
    at(1, send(24)),
  ),
  "lanes wake after a heartbeat so slow that trust ran out": plan(
    1,
    { throttleRate: 2 },
    at(0, { kind: "trouble", as: "slow", only: "heartbeat", share: 1, lasts: 6000, delay: 3000 }),
    at(6800, send(2)),
  ),
  "a commit that lands late does not return what has been claimed again": plan(
    1,
    { retrySchedule: "0ms,0ms", timeout: "1s" },
    at(0, behave("failing")),
    at(1, send(3)),
    at(12, { kind: "trouble", as: "late", only: "commit", share: 1, lasts: 50, delay: 330 }),
    at(100, behave("slow")),
  ),
  "a node that starts a new epoch keeps its endpoints, with their requests in flight": plan(
    2,
    { maxConcurrency: 1, timeout: "3s" },
    at(0, behave("hanging")),
    at(1, send(1)),
    at(100, { kind: "trouble", as: "lose", only: "commit", share: 1, lasts: 20 }),
    at(101, send(1)),
    at(102, { kind: "trouble", as: "slow", only: "claimDeliveries", share: 1, lasts: 500, delay: 2000 }),
    at(2500, behave("well")),
  ),
  "a limit that is lifted and set again leaves one node in charge": plan(
    2,
    { maxConcurrency: 1, timeout: "1s" },
    at(0, send(1)),
    at(100, edit({ maxConcurrency: null }), 1),
    at(200, edit({ maxConcurrency: 1 }), 1),
    at(300, send(1), 1),
    at(2000, behave("slow")),
    at(2001, send(2)),
    at(2001, send(2), 1),
  ),
  "a shutdown waits for the pause that a dead letter causes": plan(
    1,
    { ordered: true, pauseOnDeadLetter: true },
    at(0, behave("hanging")),
    at(1, send(1)),
    at(50, { kind: "trouble", as: "slow", only: "updateEndpoint", share: 1, lasts: 500, delay: 300 }),
    at(100, { kind: "restart", lasts: 0 }),
  ),
  "a node that closes without its database stops trying": plan(
    1,
    {},
    at(0, behave("hanging")),
    at(1, send(1)),
    at(50, { kind: "trouble", as: "refuse", only: "commit", share: 1, lasts: 60_000 }),
    at(50, { kind: "trouble", as: "slow", only: "leaveNodes", share: 1, lasts: 60_000, delay: 248 }),
    at(100, { kind: "restart", lasts: 0 }),
  ),
  "the result of an attempt from before a resend does not end the resend": plan(
    1,
    { maxConcurrency: 1 },
    at(0, behave("hanging")),
    at(1, send(1)),
    at(100, { kind: "resend", endpoint: 0, back: 0 }),
    at(200, behave("well")),
  ),
};
