import { once } from "node:events";
import { connect } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { routes } from "./routes.js";
import { messageReader } from "./wire.js";

/** As the SDK waits after a 5xx. */
const RETRY_AFTER_MS = 50;
const readBuffer = Buffer.allocUnsafe(64 * 1024);

/** Sends requests over kept-alive raw sockets, one at a time on each. */
export class Generator {
  #sockets = [];
  #idle = [];
  #waiting = [];
  #onIdle = () => {};

  /** `paths` holds, for each application, where its messages go. */
  constructor(ledger, { port, token }, paths) {
    Object.assign(this, { ledger, port, token, paths });
  }

  async connect() {
    for (let count = 0; count < this.ledger.scenario.connections; count++) {
      const connection = {};
      const read = messageReader((head, body) => this.#answered(connection, head, body));
      const onread = { buffer: readBuffer, callback: (length) => void read(readBuffer.subarray(0, length)) };
      connection.socket = connect({ host: "127.0.0.1", port: this.port, noDelay: true, onread });
      this.#sockets.push(connection.socket);
      await once(connection.socket, "connect");
      connection.socket.on("error", (error) => this.ledger.fail(`a connection broke: ${error.message}`));
      connection.socket.on("end", () => this.ledger.fail("the system closed a kept-alive connection"));
      this.#idle.push(connection);
    }
  }

  stop() {
    for (const socket of this.#sockets) socket.destroy();
  }

  /** Closed loop: keeps every connection busy, as long as the backlog has room. */
  async saturate(seconds) {
    const { ledger } = this;
    const fill = () => {
      while (this.#idle.length > 0 && ledger.owed < ledger.scenario.backlog)
        this.#send(this.#idle.shift(), ledger.open());
    };
    this.#onIdle = ledger.onDelivery = fill;
    fill();
    await sleep(seconds * 1000);
    this.#onIdle = ledger.onDelivery = () => {};
  }

  /** Sends this many requests, however much is owed, and waits for their answers. */
  async fill(requests) {
    let left = requests;
    this.#onIdle = () => {
      for (; left > 0 && this.#idle.length > 0; left--) this.#send(this.#idle.shift(), this.ledger.open());
    };
    this.#onIdle();
    await this.ledger.answered();
  }

  /** Open loop: a request starts on time whatever became of the others, and its wait for a connection counts. */
  async pace(perSecond, seconds) {
    const startedAt = performance.now();
    for (let count = 0; count < perSecond * seconds; count++) {
      const early = startedAt + (count * 1000) / perSecond - performance.now();
      if (early > 0) await sleep(early);
      const request = this.ledger.open();
      if (this.#idle.length > 0) this.#send(this.#idle.shift(), request);
      else this.#waiting.push(request);
    }
  }

  #send(connection, request) {
    const { ledger } = this;
    const { route, messagesPerRequest } = ledger.scenario;
    const { headers, body } = routes[route].request(this.token, ledger, request * messagesPerRequest);
    // The parts that are strings are ASCII.
    const length = body.reduce((sum, part) => sum + part.length, 0);
    const head =
      `POST ${this.paths[ledger.applicationOf(request)]} HTTP/1.1\r\nhost: 127.0.0.1:${this.port}\r\n` +
      `connection: keep-alive\r\n${headers}content-length: ${length}\r\n\r\n`;
    const bytes = Buffer.allocUnsafe(head.length + length);
    let offset = bytes.latin1Write(head, 0);
    for (const part of body)
      offset += typeof part === "string" ? bytes.latin1Write(part, offset) : part.copy(bytes, offset);
    connection.request = request;
    connection.bytes = bytes;
    connection.socket.write(bytes);
  }

  #answered(connection, head, body) {
    if (head.startsWith("HTTP/1.1 503")) {
      this.ledger.refused++;
      setTimeout(() => connection.socket.write(connection.bytes), RETRY_AFTER_MS);
    } else if (head.startsWith("HTTP/1.1 2")) {
      this.ledger.accept(connection.request);
      if (this.#waiting.length > 0) return this.#send(connection, this.#waiting.shift());
      this.#idle.push(connection);
      this.#onIdle();
    } else {
      this.ledger.fail(`a request got ${head.slice(9, head.indexOf("\r"))}: ${body.subarray(0, 500)}`);
    }
  }
}
