import type { Socket } from "node:net";
import type { Dispatcher } from "undici";
import Client from "undici/lib/dispatcher/client.js";
import type { Clock } from "../model/clock.ts";
import { EgressError } from "./failures.ts";

export const MAX_IDLE_CONNECTIONS = 1_024;
const IDLE_MS = 30_000;
/** A busy connection is replaced at this age, so that a changed DNS record takes effect. */
export const MAX_CONNECTION_AGE_MS = 300_000;
/** Bounds what the parser swallows without reporting it: interim answers, chunk extensions, blank lines. */
const MAX_WIRE_BYTES = 256 * 1024;
const CONTINUE = /^HTTP\/1\.1 100$/;

/** One socket for its whole life, with undici speaking HTTP/1.1 on it. */
export class Connection {
  private readonly client: Dispatcher;
  private received = 0;

  constructor(
    readonly key: string,
    origin: string,
    readonly socket: Socket,
    readonly retireAt: number,
  ) {
    const read = socket.read.bind(socket);
    socket.read = (size) => this.inspect(read(size));
    this.client = new Client(origin, {
      // undici asks again when the socket has closed, and needs its answer on a later tick.
      connect: (_options, callback) =>
        queueMicrotask(() => {
          if (socket.destroyed) callback(Object.assign(new Error("Connection closed"), { code: "ECONNRESET" }), null);
          else callback(null, socket);
        }),
      headersTimeout: 0,
      bodyTimeout: 0,
      keepAliveTimeout: IDLE_MS,
      keepAliveMaxTimeout: IDLE_MS,
      keepAliveTimeoutThreshold: 1_000,
      maxHeaderSize: 64 * 1024,
    });
  }

  send(request: Dispatcher.DispatchOptions, handler: Dispatcher.DispatchHandler): void {
    this.received = 0;
    this.client.dispatch(request, handler);
  }

  /** Sees what the socket has received before undici's parser does. */
  private inspect(chunk: Buffer | null): Buffer | null {
    if (chunk === null) return null;
    // undici fails on a "100 Continue" that it did not ask for, which RFC 9110 allows, but skips a 102.
    if (this.received === 0 && chunk[9] === 0x31 && CONTINUE.test(chunk.toString("latin1", 0, 12)))
      chunk.write("2", 11);
    this.received += chunk.length;
    if (this.received <= MAX_WIRE_BYTES) return chunk;
    this.socket.destroy(new EgressError("connection", "The answer is too large"));
    return null;
  }
}

/**
 * Idle connections, the most recently used first so that spare ones time out. A connection in use is not in here, so
 * no request waits for another, and a key has an entry only while it has a connection.
 */
export class Pool {
  private readonly byKey = new Map<string, Connection[]>();
  private readonly oldestFirst = new Set<Connection>();

  constructor(private readonly clock: Clock) {}

  adopt(key: string, origin: string, socket: Socket): Connection {
    const connection = new Connection(key, origin, socket, this.clock.elapsed() + MAX_CONNECTION_AGE_MS);
    socket.once("close", () => this.forget(connection));
    return connection;
  }

  take(key: string): Connection | undefined {
    const connection = this.byKey.get(key)?.pop();
    if (connection !== undefined) this.oldestFirst.delete(connection);
    return connection;
  }

  release(connection: Connection): void {
    if (connection.socket.destroyed || this.clock.elapsed() >= connection.retireAt) {
      connection.socket.destroy();
      return;
    }
    const idle = this.byKey.get(connection.key);
    if (idle === undefined) this.byKey.set(connection.key, [connection]);
    else idle.push(connection);
    this.oldestFirst.add(connection);
    if (this.oldestFirst.size <= MAX_IDLE_CONNECTIONS) return;
    const [oldest = connection] = this.oldestFirst;
    this.evict(oldest);
  }

  clear(): void {
    for (const connection of this.oldestFirst) this.evict(connection);
  }

  private evict(connection: Connection): void {
    this.forget(connection);
    connection.socket.destroy();
  }

  private forget(connection: Connection): void {
    const idle = this.byKey.get(connection.key);
    if (this.oldestFirst.delete(connection)) idle?.splice(idle.indexOf(connection), 1);
    if (idle?.length === 0) this.byKey.delete(connection.key);
  }
}
