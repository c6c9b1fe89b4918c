import { connect } from "node:net";

let socket;

/** A handler's whole work: it passes the bytes to the sink, to be checked there. A tick's reports share one write. */
export function report(url, body) {
  const path = url.slice(url.indexOf("/", "http://".length));
  socket ??= connect({ host: "127.0.0.1", port: new URL(url).port, noDelay: true });
  if (!socket.writableCorked) {
    socket.cork();
    setImmediate(() => socket.uncork());
  }
  socket.write(`POST ${path} HTTP/1.1\r\ncontent-length: ${Buffer.byteLength(body)}\r\n\r\n`);
  socket.write(body);
}
