import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import net from "node:net";
import { join } from "node:path";
import tls from "node:tls";
import { verifies } from "../signature.js";
import { keyOf } from "./ledger.js";
import { findProgram } from "./processes.js";
import { header, messageReader } from "./wire.js";

const PATH = "/hooks/";
const SUCCESS = Buffer.from("HTTP/1.1 204 No Content\r\n\r\n");
const FAILURE = Buffer.from("HTTP/1.1 500 Internal Server Error\r\ncontent-length: 0\r\n\r\n");

function makeCertificate(folder) {
  const [key, cert] = [join(folder, "sink.key"), join(folder, "sink.pem")];
  const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=sink".split(" ");
  const args = [...request, "-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", cert];
  execFileSync(findProgram("openssl", "openssl"), args, { stdio: "pipe" });
  return { path: cert, key: readFileSync(key), cert: readFileSync(cert) };
}

/** All the receivers: checks each delivery's signature and hands it to the ledger. */
export async function startSink(ledger, folder) {
  const { https, handlers, applications, fanOut } = ledger.scenario;
  const keys = Array.from({ length: applications * fanOut }, (_, endpoint) => keyOf(endpoint));
  const sockets = new Set();

  function receive(socket, head, body) {
    const endpoint = Number.parseInt(head.slice(`POST ${PATH}`.length, 32), 10);
    // A handler only reports what it was given: nothing is signed, and it waits for no answer.
    if (handlers) return ledger.receive(endpoint, body);
    const id = header(head, "webhook-id");
    const key = keys[endpoint];
    if (key && verifies(key, id, header(head, "webhook-timestamp"), header(head, "webhook-signature"), body)) {
      ledger.receive(endpoint, body);
    } else {
      ledger.fail(`a delivery's signature does not hold:\n${head}`);
    }
    const answer = ledger.isFailing(endpoint) ? FAILURE : SUCCESS;
    const { receiverDelayMs } = ledger.scenario;
    if (receiverDelayMs > 0) setTimeout(() => socket.write(answer), receiverDelayMs);
    else socket.write(answer);
  }

  function serve(socket) {
    sockets.add(socket);
    socket.on(
      "data",
      messageReader((head, body) => receive(socket, head, body)),
    );
    // A sender may drop a connection. If that loses a delivery, the ledger will tell.
    socket.on("error", () => {});
    socket.on("close", () => sockets.delete(socket));
  }

  const certificate = https ? makeCertificate(folder) : undefined;
  const server = (https ? tls : net).createServer(
    { key: certificate?.key, cert: certificate?.cert, noDelay: true },
    serve,
  );
  await once(server.listen({ port: 0, host: "127.0.0.1", backlog: 4096 }), "listening");
  return {
    certificatePath: certificate?.path,
    urlOf: (endpoint) => `${https ? "https" : "http"}://127.0.0.1:${server.address().port}${PATH}${endpoint}`,
    stop() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}
