import type { Server } from "node:http";
import { expect } from "vitest";
import { queryOnce } from "../support/postgres.ts";
import { limit, type Node, type Stage } from "./stage.ts";

export const LONGEST_JUMP = 2 * 3_600_000;

export interface Occasion {
  /** The node that it strikes, and its place among the nodes. */
  node: Node;
  index: number;
  receiver: Server;
  fraction(): number;
  /** Waits for as long as this fault is to last. */
  lasting(): Promise<void>;
  /** Waits until a send has been refused with 503, and then lasts. */
  biting(): Promise<void>;
}

/** It has been lifted when it returns. */
type Fault = (occasion: Occasion) => Promise<void>;

function processFaults({ nodes, postgres }: Stage): Record<string, Fault> {
  function jump(direction: 1 | -1): Fault {
    return async ({ node, fraction, lasting }) => {
      // Nodes on one SQLite file share a machine, and so its clock.
      const struck = postgres ? [node] : nodes;
      const size = Math.round(1000 * (LONGEST_JUMP / 1000) ** fraction());
      for (const each of struck) each.shiftClock(direction * size);
      await lasting();
      for (const each of struck) each.shiftClock(0);
    };
  }
  return {
    async SIGKILL({ node }) {
      await node.process.stop("SIGKILL");
      await node.start();
    },
    async "SIGKILL of every node"() {
      await Promise.all(nodes.map((node) => node.process.stop("SIGKILL")));
      await Promise.all(nodes.map((node) => node.start()));
    },
    async SIGSTOP({ node, lasting }) {
      node.process.child.kill("SIGSTOP");
      await lasting();
      node.process.child.kill("SIGCONT");
    },
    async "rolling restart"() {
      for (const node of nodes) {
        expect(await node.process.stop(), node.process.output.stderr.slice(-2000)).toBe(0);
        await node.start();
      }
    },
    async "no file descriptors"({ node, index, receiver, lasting }) {
      const restore = limit(node.process.child.pid, "nofile", 3);
      // What is open stays usable, so the node is made to need new ones.
      receiver.closeIdleConnections();
      postgres?.proxies[index]?.cut();
      await lasting();
      restore();
    },
    "clock forward": jump(1),
    "clock back": jump(-1),
  };
}

function postgresFaults({ server, proxies }: NonNullable<Stage["postgres"]>): Record<string, Fault> {
  function outage(mode: "fast" | "immediate"): Fault {
    return async ({ biting }) => {
      await server.stop(mode);
      await biting();
      await server.start();
    };
  }
  async function setReadOnly(value: "on" | "off") {
    await queryOnce(server.url, `alter system set default_transaction_read_only = ${value}`);
    await queryOnce(server.url, "select pg_reload_conf()");
  }
  return {
    "PostgreSQL restarted": outage("fast"),
    "PostgreSQL crashed": outage("immediate"),
    async "PostgreSQL read-only"({ biting }) {
      await setReadOnly("on");
      await biting();
      await setReadOnly("off");
    },
    async "connections cut"({ index, lasting }) {
      const cutting = setInterval(() => proxies[index]?.cut(), 150);
      await lasting();
      clearInterval(cutting);
    },
    async "connections stalled"({ index, lasting }) {
      proxies[index]?.stall();
      await lasting();
      proxies[index]?.flow();
    },
  };
}

/** Every fault that can happen on this stage. */
export function faultsOn(stage: Stage) {
  const { disk, postgres } = stage;
  const faults = { ...processFaults(stage), ...(postgres && postgresFaults(postgres)) };
  if (disk) {
    faults["disk full"] = async ({ biting }) => {
      await disk.fill();
      await biting();
      await disk.free();
    };
  }
  if (!postgres) {
    faults["writes fail"] = async ({ node, biting }) => {
      const restore = limit(node.process.child.pid, "fsize", 0);
      await biting();
      restore();
    };
  }
  return faults;
}
