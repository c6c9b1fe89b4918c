import { readFileSync } from "node:fs";
import { connect } from "node:net";
import { expect, onTestFinished } from "vitest";
import { MIB } from "../../src/model/units.ts";
import { newDatabase } from "../support/harness.ts";
import { startServer } from "../support/process.ts";

/** A real server that dies if its heap passes 256 MiB. It has the application "acme". */
export async function startCapped(env: Record<string, string> = {}) {
  const database = await newDatabase("sqlite");
  const server = await startServer(database, { NODE_OPTIONS: "--max-old-space-size=256", ...env });
  await server.api("POST", "app", { name: "Acme", uid: "acme" });
  return {
    ...server,
    database,
    /** It still takes a message, and has never held more than 768 MiB in all. */
    async expectUnharmed() {
      await server.api("PUT", "app/bystander", { name: "Bystander" });
      expect((await server.api("POST", "app/bystander/msg", { eventType: "a", payload: {} })).status).toBe(202);
      const peak = Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${server.child.pid}/status`, "utf8"))?.[1]) * 1024;
      expect(peak).toBeLessThan(768 * MIB);
    },
  };
}

/** An answer as one line, such as `413 payload_too_large: The body is larger…`. */
export function lineOf({ status, body }) {
  const [problem] = Array.isArray(body?.detail) ? body.detail : [];
  return `${status} ${problem ? `${problem.loc.join(".")}: ${problem.msg}` : `${body?.code}: ${body?.detail}`}`;
}

/** A client that writes these bytes and no more, and reads only once `answer` is called. */
export function rawClient(url: string, ...pieces: Array<string | Buffer>) {
  const socket = connect(Number(new URL(url).port), "127.0.0.1").on("error", () => {});
  onTestFinished(() => void socket.destroy());
  for (const piece of pieces) socket.write(piece);
  /** The first answer's status, and its body if that is small. Status 0 is a connection closed without a word. */
  const answer = () =>
    new Promise<{ status: number; head: string; body?: unknown }>((resolve) => {
      socket.once("close", () => resolve({ status: 0, head: "" }));
      socket.once("data", (chunk) => {
        socket.pause();
        const [head, text] = chunk.toString().split("\r\n\r\n");
        const status = Number(head.split(" ")[1]);
        resolve({ status, head, body: status >= 400 ? JSON.parse(text) : undefined });
      });
    });
  return { socket, answer };
}

export const headOf = (line: string, token: string, length = 0) =>
  `${line} HTTP/1.1\r\nhost: a\r\nauthorization: Bearer ${token}\r\ncontent-length: ${length}\r\n\r\n`;
