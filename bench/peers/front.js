import { hash, randomUUID } from "node:crypto";
import { createServer } from "node:http";
import { keyOfSecret, verifies } from "../signature.js";
import { addEndpoint, pause, resume } from "./sender.js";

// The part of the API that the benchmark uses, on bare node:http. Applications and endpoints live in memory.

const port = Number(process.env.HOOKWRIGHT_PORT);
const authorization = `Bearer ${process.env.HOOKWRIGHT_TOKEN}`;
const PAYLOAD_FIELD = '"payload":';

/** Handlers by path. Each takes the headers and the body, and gives `[status, answer]` or a promise of that. */
const handlers = new Map([["/api/v1/health", () => [204]]]);

const withToken = (handler) => (headers, body) =>
  headers.authorization === authorization ? handler(headers, body) : [401, { code: "authentication_failed" }];

/**
 * Serves until SIGTERM. `enqueue(jobs)` gets one `{ key, id, endpoint, body }` for each delivery, and the request is
 * answered when it resolves. A repeated request makes the same keys. `enqueueIn(client, job)` adds one in a transaction.
 */
export async function serve(enqueue, enqueueIn) {
  function accept(application, requestKey, payloads, answerOf) {
    const jobs = [];
    const ids = payloads.map((body, index) => {
      const digest = hash("md5", `${application.uid} ${requestKey ?? randomUUID()} ${index}`);
      const id = `msg_${digest}`;
      for (const endpoint of application.endpoints) {
        // 32 hex digits, which PostgreSQL reads as a UUID.
        jobs.push({ key: digest.slice(0, 26) + endpoint.toString(16).padStart(6, "0"), id, endpoint, body });
      }
      return id;
    });
    const answer = [202, answerOf(ids)];
    return enqueue(jobs)?.then(() => answer) ?? answer;
  }

  function addApplication(base, uid) {
    const application = { uid, endpoints: [] };
    const createEndpoint = (_, body) => {
      const id = addEndpoint(JSON.parse(body));
      application.endpoints.push(id);
      handlers.set(`${base}/endpoint/${id}/pause`, () => [200, pause(id)]);
      handlers.set(`${base}/endpoint/${id}/resume`, () => [200, resume(id)]);
      return [201, { id }];
    };
    handlers.set(`${base}/endpoint`, withToken(createEndpoint));
    return application;
  }

  function createApplication(_, request) {
    const { uid } = JSON.parse(request);
    const application = addApplication(`/api/v1/app/${uid}`, uid);
    const sendOne = (headers, body) => {
      const { eventType } = JSON.parse(body);
      // The benchmark puts the payload last, so it can be cut out, which is quicker than writing it again.
      const payload = body.subarray(body.indexOf(PAYLOAD_FIELD) + PAYLOAD_FIELD.length, -1);
      return accept(application, headers["idempotency-key"], [payload], ([id]) => ({ id, eventType }));
    };
    const sendBatch = (headers, body) => {
      const payloads = JSON.parse(body).messages.map(({ payload }) => JSON.stringify(payload));
      return accept(application, headers["idempotency-key"], payloads, (ids) => ({ data: ids.map((id) => ({ id })) }));
    };
    handlers.set(`/api/v1/app/${uid}/msg`, withToken(sendOne));
    handlers.set(`/api/v1/app/${uid}/msg/batch`, withToken(sendBatch));
    return [201, { uid }];
  }

  function createSource(_, request) {
    const { uid, config } = JSON.parse(request);
    const base = `/ingest/api/v1/source/${uid}`;
    const source = addApplication(base, uid);
    const key = keyOfSecret(config.secret);
    handlers.set(`${base}/in`, (headers, body) => {
      const id = headers["webhook-id"];
      if (!verifies(key, id, headers["webhook-timestamp"], headers["webhook-signature"], body)) return [401, {}];
      return accept(source, id, [body], () => ({}));
    });
    return [201, { uid, ingestUrl: `http://127.0.0.1:${port}${base}/in` }];
  }

  handlers.set("/api/v1/app", withToken(createApplication));
  handlers.set("/ingest/api/v1/source", withToken(createSource));
  if (process.env.BENCH_CONTROL_PORT) await serveAsLibrary(enqueue, enqueueIn);
  createServer({ keepAliveTimeout: 0 }, handle).listen(port, "127.0.0.1");
  // An orderly exit, so that --cpu-prof writes its file.
  process.on("SIGTERM", () => process.exit());
}

async function serveAsLibrary(enqueue, enqueueIn) {
  // Loaded only here, so that the other cases' memory and start-up time don't include it.
  const { postgresTransactions, sendMessages, takeOrders } = await import("../apps/sending.js");
  const transact = enqueueIn && (await postgresTransactions());
  function send({ endpoint }, body, client) {
    const key = randomUUID();
    const job = { key, id: `msg_${key}`, endpoint, body };
    return client ? enqueueIn(client, job) : enqueue([job]);
  }
  await takeOrders({ send: (order) => sendMessages(order, send, transact) });
}

function handle(request, response) {
  const chunks = [];
  request.on("data", (chunk) => chunks.push(chunk));
  request.on("end", () => {
    const handler = handlers.get(request.url.split("?", 1)[0]);
    const body = chunks.length === 1 ? chunks[0] : Buffer.concat(chunks);
    const outcome = handler?.(request.headers, body) ?? [404, { code: "not_found" }];
    if (outcome instanceof Promise) outcome.then((result) => respond(response, result));
    else respond(response, outcome);
  });
}

function respond(response, [status, answer]) {
  const text = JSON.stringify(answer) ?? "";
  response.writeHead(status, { "content-type": "application/json", "content-length": Buffer.byteLength(text) });
  response.end(text);
}
