import { fileURLToPath } from "node:url";
import fc from "fast-check";
import { request } from "undici";
import { expect, test } from "vitest";
import { sign } from "../../src/signing/index.ts";
import { DATABASES, newDatabase } from "../support/harness.ts";
import { serverEnvironment, startProcess } from "../support/process.ts";
import { until } from "../support/until.ts";
import { ledger, SECRET, shop } from "./support.ts";

const RECEIVER = fileURLToPath(new URL("./crashing-receiver.js", import.meta.url));
const EVENTS = 1000;
const POINTS = ["before", "inside", "after"];
const KILLS = 9;

test.each(DATABASES)(
  "1,000 events, each sent five times to a process that keeps being killed, leave a balance of 1,000 on %s",
  async (kind) => {
    const database = await newDatabase(kind);
    const books = await ledger(kind, database);
    const ids = Array.from({ length: 5 * EVENTS }, (_, index) => `evt_${index % EVENTS}`);
    const [unsent] = fc.sample(fc.shuffledSubarray(ids, { minLength: ids.length }), { seed: 4, numRuns: 1 });

    let url: string | undefined;
    async function deliver(id) {
      const { headers, body } = sign({ provider: "standard-webhooks", secret: SECRET, id });
      const answer = url && (await request(url, { method: "POST", headers, body }).catch(() => undefined));
      if (answer) await answer.body.dump().catch(() => {});
      return answer?.statusCode === 200;
    }
    async function provider() {
      for (let id = unsent.pop(); id; id = unsent.pop()) await until(() => deliver(id), 60_000);
    }
    async function receiver() {
      for (let life = 0; ; life++) {
        const point = life < KILLS ? POINTS[life % POINTS.length] : "never";
        const running = startProcess([RECEIVER, SECRET, point, "40"], serverEnvironment(database));
        const listening = running.printed(/port (\d+)/).then(([, port]) => {
          url = `http://127.0.0.1:${port}`;
        });
        if (life === KILLS) return listening;
        // With a backlog it may die before it listens.
        await Promise.allSettled([listening, running.exited]);
        url = undefined;
        expect(running.child.signalCode, running.output.stderr).toBe("SIGKILL");
      }
    }
    await Promise.all([receiver(), ...Array.from({ length: 32 }, provider)]);

    const { inbox } = (await shop(kind, { database })).hooks;
    const [handler] = (await inbox.endpoints.list("shop")).data;
    const stats = () => inbox.endpoints.stats("shop", handler.id);
    await until(async () => (await stats()).success >= EVENTS, 60_000);
    expect(await stats()).toEqual({ success: EVENTS, pending: 0, sending: 0, fail: 0, canceled: 0 });
    expect(await books.balance()).toBe(EVENTS);
  },
  180_000,
);
