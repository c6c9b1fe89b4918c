import { once } from "node:events";
import http from "node:http";
import net from "node:net";
import { onTestFinished } from "vitest";
import { type Answer, HttpClient } from "../../src/egress/client.ts";
import { Guard, type GuardOptions, type Trust } from "../../src/egress/guard.ts";

/** Time passes only in `advance`. */
export function steppedClock() {
  let time = 0;
  const timers = new Set<{ at: number; run: () => void }>();
  return {
    timers,
    now: () => time,
    elapsed: () => time,
    soon: (run: () => void) => void setImmediate(run),
    after(ms: number, run: () => void) {
      const timer = { at: time + ms, run };
      timers.add(timer);
      return { cancel: () => void timers.delete(timer) };
    },
    advance(ms: number) {
      time += ms;
      for (const timer of [...timers].sort((a, b) => a.at - b.at))
        if (timer.at <= time && timers.delete(timer)) timer.run();
    },
  };
}

export async function listening<S extends net.Server>(server: S, host = "127.0.0.1") {
  const sockets: net.Socket[] = [];
  server.on("connection", (socket) => sockets.push(socket.on("error", () => {})));
  await once(server.listen(0, host), "listening");
  onTestFinished(() => {
    for (const socket of sockets) socket.destroy();
    server.close();
  });
  const { port } = server.address() as net.AddressInfo;
  return { server, sockets, port, url: `http://127.0.0.1:${port}/` };
}

export const mock = (handle: http.RequestListener = (_request, response) => response.end("ok")) =>
  listening(http.createServer(handle));

/** Answers each request with whatever `reply` writes; `count` is the request's number on its connection. */
export const rawMock = (reply: (socket: net.Socket, count: number) => void) =>
  listening(
    net.createServer((socket) => {
      let count = 0;
      socket.on("data", () => reply(socket, ++count));
    }),
  );

export const closed = (socket: net.Socket) =>
  new Promise((resolve) => (socket.closed ? resolve(false) : socket.once("close", resolve)));

export function sender(guardOptions: Partial<GuardOptions> = {}, options: { proxy?: string; extraCa?: string } = {}) {
  const clock = steppedClock();
  const guard = new Guard({
    allowNetworks: ["127.0.0.1/32"],
    allowCustomerNetworks: [],
    allowPublicHttp: false,
    resolve: async () => ["127.0.0.1"],
    clock,
    ...guardOptions,
  });
  const client = new HttpClient({ guard, clock, ...options });
  onTestFinished(() => client.close());
  function post(
    url: string,
    { trust = "operator" as Trust, headers = [] as string[], body = "{}", timeout = 15_000 } = {},
  ) {
    return new Promise<Answer & { text: string }>((resolve) => {
      const done = (answer: Answer) => resolve({ ...answer, text: answer.body.toString() });
      client.post(client.target(url, trust), headers, new TextEncoder().encode(body), timeout, done);
    });
  }
  return { clock, guard, client, post };
}
