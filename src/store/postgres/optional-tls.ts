import { isIP, Socket } from "node:net";
import { Duplex } from "node:stream";
import { connect as connectTls } from "node:tls";

/** PostgreSQL's SSLRequest message: its length, then the code 1234.5679. */
const sslRequest = Buffer.from([0, 0, 0, 8, 0x04, 0xd2, 0x16, 0x2f]);

/**
 * `sslmode=prefer`, the default of libpq and Prisma, which `pg` lacks: encrypts if the server can, and as there,
 * without checking its certificate. To `pg` this is a plain socket.
 */
export class OptionalTlsSocket extends Duplex {
  readonly #tcp = new Socket();
  #wire: Socket = this.#tcp;

  constructor() {
    super({ allowHalfOpen: false });
  }

  connect(port: number, host: string): void {
    this.#watch(this.#tcp).connect(port, host, () => this.#tcp.write(sslRequest));
    this.#tcp.once("data", (answer: Buffer) => {
      const letter = answer.toString("latin1");
      if (letter === "N") return this.#open();
      if (letter !== "S") return void this.destroy(new Error("The server did not answer as PostgreSQL does"));
      const servername = isIP(host) ? undefined : host;
      this.#wire = this.#watch(connectTls({ socket: this.#tcp, servername, rejectUnauthorized: false }));
      this.#wire.once("secureConnect", () => this.#open());
    });
  }

  #watch(socket: Socket): Socket {
    return socket.on("error", (error) => this.destroy(error)).on("close", () => this.push(null));
  }

  #open(): void {
    this.#wire.on("data", (chunk) => this.push(chunk));
    this.emit("connect");
  }

  override _read(): void {
    // `pg` never pauses its socket, so data is pushed as it comes.
  }

  override _writev(writes: Array<{ chunk: Buffer }>, done: () => void): void {
    this.#wire.cork();
    for (const { chunk } of writes) this.#wire.write(chunk);
    this.#wire.uncork();
    done();
  }

  override _final(done: () => void): void {
    this.#wire.end();
    done();
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    this.#wire.destroy();
    done(error);
  }

  setNoDelay(enable: boolean): void {
    this.#tcp.setNoDelay(enable);
  }

  setKeepAlive(enable: boolean, delay: number): void {
    this.#tcp.setKeepAlive(enable, delay);
  }

  ref(): void {
    this.#tcp.ref();
  }

  unref(): void {
    this.#tcp.unref();
  }
}
