import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { onTestFinished } from "vitest";

/** A network between a node and its PostgreSQL server, on loopback. */
export async function startProxy(databaseUrl: string) {
  const url = new URL(databaseUrl);
  const port = Number(url.port);
  const sockets = new Set<Socket>();
  let stalled = false;
  let bytesLeft = Number.POSITIVE_INFINITY;

  function relay(from: Socket, to: Socket) {
    sockets.add(from.setNoDelay());
    from.on("data", (bytes) => {
      to.write(bytes);
      bytesLeft -= bytes.length;
      if (bytesLeft < 0) from.pause();
    });
    from.on("error", () => {});
    from.on("close", () => {
      sockets.delete(from);
      to.end();
    });
    if (stalled) from.pause();
  }

  const server = createServer((client) => {
    const upstream = connect(port, "127.0.0.1");
    relay(client, upstream);
    relay(upstream, client);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  url.port = String((server.address() as AddressInfo).port);

  const proxy = {
    url: url.href,
    cut() {
      for (const socket of sockets) socket.destroy();
    },
    /** Holds back every byte, of new connections too. */
    stall() {
      stalled = true;
      for (const socket of sockets) socket.pause();
    },
    /** Stops reading in the middle of whatever it is carrying then. */
    stallAfter(bytes: number) {
      bytesLeft = bytes;
    },
    get isStuck() {
      return bytesLeft < 0;
    },
    flow() {
      stalled = false;
      bytesLeft = Number.POSITIVE_INFINITY;
      for (const socket of sockets) socket.resume();
    },
  };
  onTestFinished(() => {
    server.close();
    proxy.cut();
  });
  return proxy;
}
