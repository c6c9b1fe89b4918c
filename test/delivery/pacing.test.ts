import { setImmediate as nextTurn } from "node:timers/promises";
import { expect, test } from "vitest";
import { Capacity } from "../../src/delivery/capacity.ts";
import { Committer } from "../../src/delivery/committer.ts";
import { Ramp } from "../../src/delivery/ramp.ts";
import { Trickle } from "../../src/egress/trickle.ts";
import { systemClock } from "../../src/model/clock.ts";
import { MIB } from "../../src/model/units.ts";

function newRamp() {
  const timers = [];
  const after = (_, run) => {
    timers.push(run);
    return { cancel() {} };
  };
  const ramp = new Ramp({ ...systemClock, after });
  let apps = 0;
  const lane = (doingWell, { appKey, surge } = { appKey: ++apps, surge: { wave: 0, count: 0 } }) => ({
    appKey,
    surge,
    started: [],
    pump() {
      for (let wave = ramp.begin(this, doingWell); wave !== undefined; wave = ramp.begin(this, doingWell))
        this.started.push(wave);
    },
  });
  return { ramp, lane, nextWave: () => timers.shift()() };
}

test("a burst gets one wave's worth of requests, and more with each answer and each wave", () => {
  const { ramp, lane, nextWave } = newRamp();
  const busy = lane(true);
  busy.pump();
  const wave = busy.started.length;
  ramp.end(busy, busy.started[0]);
  busy.pump();
  expect(busy.started).toHaveLength(wave + 1);
  nextWave();
  expect(busy.started).toHaveLength(2 * wave + 1);
  // An answer from an earlier wave frees nothing in this one.
  ramp.end(busy, busy.started[1]);
  busy.pump();
  expect(busy.started).toHaveLength(2 * wave + 1);
});

test("bursts leave a share for each application that is doing well, and failing lanes share a few starts", () => {
  const { lane, nextWave } = newRamp();
  const lanes = [...Array(8).fill(true), false, false].map((doingWell) => lane(doingWell));
  for (const each of lanes) each.pump();
  expect(lanes.map(({ started }) => started.length)).toEqual([32, 16, 8, 4, 2, 2, 2, 2, 4, 0]);
  for (const _ of [1, 2]) nextWave();
  expect(lanes.slice(8).map(({ started }) => started.length)).toEqual([8, 4]);
});

test("one application's many lanes share a wave, and each gets its turn", () => {
  const { lane, nextWave } = newRamp();
  const first = lane(true);
  const lanes = [first, lane(true, first), lane(true, first)];
  const started = () => lanes.map(({ started }) => started.length);
  for (const each of lanes) each.pump();
  expect(started()).toEqual([32, 0, 0]);
  for (let wave = 0; wave < 6; wave++) nextWave();
  expect(Math.min(...started())).toBeGreaterThan(0);
});

test("time-outs that come due together leave room between them, and all run in order", async () => {
  const trickle = new Trickle(systemClock);
  const done = [];
  for (let task = 0; task < 50; task++) trickle.add(() => done.push(task));
  await nextTurn();
  expect(done).toEqual([0, 1, 2, 3]);
  while (done.length < 50) await nextTurn();
  expect(done).toEqual([...Array(50).keys()]);
});

test("large payloads for receivers that hang leave room for another tenant's message", () => {
  const capacity = new Capacity();
  for (let appKey = 1; 25 * MIB <= capacity.largestPayload; appKey++)
    capacity.countBytes(capacity.enter(appKey), 25 * MIB);
  expect(capacity.total.bytes).toBeGreaterThan(0);
  expect(capacity.roomFor(capacity.enter(0), 0)).toBeGreaterThan(MIB);
});

test("answers that pile up behind a stalled database are cut short", () => {
  const clock = { ...systemClock, after: () => ({ cancel() {} }) };
  const committer = new Committer({ clock }, {});
  const response = Buffer.alloc(20_000);
  const attempts = Array.from({ length: 10_000 }, () => ({ response }));
  for (const attempt of attempts) committer.settle({ attempt }, false);
  expect([attempts[0], attempts.at(-1)].map(({ response }) => response.length)).toEqual([20_000, 256]);
});
