import { readFileSync } from "node:fs";
import { Client } from "undici";
import { report } from "../apps/report.js";
import { keyOfSecret, nowInSeconds, sign } from "../signature.js";
import { isHandling, tuning } from "./settings.js";

const { connections } = tuning({ connections: 256 }, { slow: { connections: 8192 } });
const caPath = process.env.HOOKWRIGHT_EXTRA_CA;
const clientOptions = { connect: { ca: caPath && readFileSync(caPath) }, keepAliveTimeout: 60_000 };

const endpoints = [];
const origins = new Map();

/** Returns the number by which jobs name this endpoint. */
export function addEndpoint({ url, secret }) {
  const { origin, pathname } = new URL(url);
  if (!origins.has(origin)) origins.set(origin, new Origin(origin));
  return endpoints.push({ url, origin: origins.get(origin), path: pathname, key: keyOfSecret(secret) }) - 1;
}

/** Signs and sends one job, then calls `done`, with an error unless the answer was 2xx. */
export function send(job, done) {
  const endpoint = endpoints[job.endpoint];
  if (isHandling) {
    report(endpoint.url, job.body);
    done();
  } else if (endpoint.held) {
    endpoint.held.push([job, done]);
  } else {
    endpoint.origin.start(new Attempt(job, done));
  }
}

/** Jobs that a worker has taken wait here, which stops it from taking more. */
export function pause(number) {
  endpoints[number].held = [];
}

export function resume(number) {
  const { held } = endpoints[number];
  endpoints[number].held = undefined;
  for (const [job, done] of held) send(job, done);
}

export const deliver = (job) =>
  new Promise((resolve, reject) => send(job, (error) => (error ? reject(error) : resolve())));

/** Kept-alive connections to one origin. undici's Pool looks through all of its connections for each request. */
class Origin {
  #idle = [];
  #opened = 0;
  #first;
  #last;

  constructor(url) {
    this.url = url;
  }

  start(attempt) {
    if (this.#idle.length > 0) return attempt.run(this.#idle.pop());
    if (this.#opened < connections) {
      this.#opened++;
      return attempt.run(new Client(this.url, clientOptions));
    }
    if (this.#first) this.#last.next = attempt;
    else this.#first = attempt;
    this.#last = attempt;
  }

  release(client) {
    const attempt = this.#first;
    if (!attempt) return void this.#idle.push(client);
    this.#first = attempt.next;
    attempt.next = undefined;
    attempt.run(client);
  }
}

/** A handler for undici's `dispatch`. */
class Attempt {
  next;
  client;
  status = 0;

  constructor(job, done) {
    this.job = job;
    this.done = done;
  }

  run(client) {
    const { id, endpoint, body } = this.job;
    const { path, key } = endpoints[endpoint];
    const timestamp = `${nowInSeconds()}`;
    const headers = {
      "content-type": "application/json",
      "webhook-id": id,
      "webhook-timestamp": timestamp,
      "webhook-signature": sign(key, id, timestamp, body),
    };
    this.client = client;
    client.dispatch({ method: "POST", path, headers, body }, this);
  }

  onConnect() {}

  onHeaders(status) {
    this.status = status;
    return true;
  }

  onData() {
    return true;
  }

  onComplete() {
    this.#finish(this.status >= 200 && this.status < 300 ? undefined : new Error(`HTTP ${this.status}`));
  }

  onError(error) {
    this.#finish(error);
  }

  #finish(error) {
    endpoints[this.job.endpoint].origin.release(this.client);
    this.done(error);
  }
}
