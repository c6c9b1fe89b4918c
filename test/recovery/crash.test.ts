import pg from "pg";
import { expect, test } from "vitest";
import { DATABASES, newDatabase, startNode } from "../support/harness.ts";
import { LIBRARY, serverEnvironment, startProcess, startServer } from "../support/process.ts";
import { startReceiver } from "../support/receiver.ts";
import { bury, drained, sendMany } from "./support.ts";

const COUNT = Number(process.env.REPLAY_DEAD_LETTERS ?? 3000);
const PATIENCE = 60_000 + 2 * COUNT;
/** Nodes that share PostgreSQL wait this long for a silent one, so the test says at once that it is gone. */
const LONG_AGO = "update hookwright.nodes set heartbeat_at = 0";
/** A node that is killed as it begins a slice in the second half of the task, once some of its successes are recorded. */
const DOOMED = `
  import { Hookwright } from ${JSON.stringify(LIBRARY)};
  const hooks = await Hookwright.open();
  const { store, events } = Hookwright.coreOf(hooks);
  const succeeded = new Promise((resolve) => events.once("attempted", resolve));
  const write = store.write.bind(store);
  store.write = async (name, args, once) => {
    if (name !== "advanceTask" || (await store.read("findTask", args.key)).done < ${COUNT / 2}) return write(name, args, once);
    await succeeded;
    setTimeout(() => process.kill(process.pid, "SIGKILL"), 2);
    await write(name, args, once);
    await new Promise(() => {});
  };
  await hooks.start();`;

test.each(DATABASES)(
  "on %s, a replay killed half way delivers every dead letter and repeats no recorded success",
  async (kind) => {
    const database = await newDatabase(kind);
    const receiver = await startReceiver();
    const maker = await startNode(kind, { database });
    await maker.endpoint(receiver.url, { uid: "main" });
    const earlier = await sendMany(maker.hooks, 100);
    await drained(maker.hooks);
    const dead = await bury(maker.hooks, COUNT);
    await maker.hooks.close();

    const { hooks } = await startNode(kind, { database, start: false });
    const task = await hooks.deadLetters.replay();
    const doomed = startProcess(["--input-type=module", "-e", DOOMED], serverEnvironment(database));
    await doomed.exited;
    expect(doomed.child.signalCode).toBe("SIGKILL");
    expect(await hooks.tasks.get(task.id)).toMatchObject({ status: "running", progress: { total: COUNT } });

    const succeeded = new Set(earlier);
    for (let page = { done: false, iterator: null }; !page.done; ) {
      page = await hooks.attempts.listByEndpoint("acme", "main", { limit: 250, iterator: page.iterator });
      for (const { msgId } of page.data) succeeded.add(msgId);
    }
    if (kind === "postgres") {
      const client = new pg.Client(database);
      await client.connect();
      await client.query(LONG_AGO).finally(() => client.end());
    }
    await startServer(database);
    expect((await hooks.tasks.wait(task.id)).data.messagesSent).toBe(COUNT);
    await receiver.received(earlier.length + COUNT, PATIENCE);
    await drained(hooks);

    const seen = new Set();
    const repeated = receiver.ids().filter((id) => seen.has(id) || !seen.add(id));
    expect(dead.filter((id) => !seen.has(id))).toEqual([]);
    expect(repeated.filter((id) => succeeded.has(id))).toEqual([]);
    expect(await hooks.endpoints.stats("acme", "main")).toMatchObject({ success: earlier.length + COUNT, fail: 0 });
    if (process.env.REPLAY_DEAD_LETTERS) {
      console.log(
        `${kind}: ${succeeded.size - earlier.length} succeeded before the kill; ${repeated.length} in flight were repeated`,
      );
    }
  },
  2 * PATIENCE,
);
