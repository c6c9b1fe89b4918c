import { createHash } from "node:crypto";
import { secretOfKey } from "../signature.js";
import { ORIGINALS } from "./copies.js";
import { HEAD_BYTES, numberOf } from "./payloads.js";

const STALL_LIMIT_MS = 20_000;
/** A prime, so that requests visit every application, but not in the order of their creation. */
const STRIDE = 7919;

/** Endpoints are numbered across applications, and each has its own key. */
export const keyOf = (endpoint) =>
  createHash("sha256")
    .update(`endpoint ${endpoint % ORIGINALS}`)
    .digest();

export const endpointFields = (endpoint, url) => ({ url, secret: secretOfKey(keyOf(endpoint)) });

export const applicationOf = (request, applications) => (request * STRIDE) % applications;

/** What was sent, and what of it has arrived. It judges the run. */
export class Ledger {
  /** Distinct, verified deliveries. */
  delivered = 0;
  duplicates = 0;
  /** Requests that got a 503 and were sent again. */
  refused = 0;
  /** Deliveries that have been asked for and have not arrived. */
  owed = 0;
  lastDeliveryAt = 0;
  /** While this is an array, each delivery adds its milliseconds since the send. */
  latencies;
  onDelivery = () => {};

  #unanswered = 0;
  #lastAnswerAt = 0;
  #sentAt = [];
  #acceptedAt = [];
  #arrived = new Uint8Array(1 << 20);
  #newestSendDelivered = new Map();
  #failure;

  constructor(scenario) {
    this.scenario = scenario;
    this.tails = scenario.payloads();
  }

  applicationOf(request) {
    return applicationOf(request, this.scenario.applications);
  }

  tailOf(message) {
    return this.tails[message % this.tails.length];
  }

  isFailing(endpoint) {
    return endpoint % this.scenario.failingEvery === 0;
  }

  /** Notes a new request and returns its number. Its messages are numbered from `request * messagesPerRequest`. */
  open() {
    const { fanOut, messagesPerRequest } = this.scenario;
    const request = this.#sentAt.push(performance.now()) - 1;
    this.#acceptedAt.push(Number.POSITIVE_INFINITY);
    this.#unanswered++;
    const first = this.applicationOf(request) * fanOut;
    for (let endpoint = first; endpoint < first + fanOut; endpoint++) {
      if (!this.isFailing(endpoint)) this.owed += messagesPerRequest;
    }
    if ((request + 1) * messagesPerRequest * fanOut > this.#arrived.length) {
      const larger = new Uint8Array(this.#arrived.length * 2);
      larger.set(this.#arrived);
      this.#arrived = larger;
    }
    return request;
  }

  accept(request) {
    this.#lastAnswerAt = performance.now();
    this.#acceptedAt[request] = this.#lastAnswerAt;
    this.#unanswered--;
  }

  /** Notes requests that are made without the generator, and returns the number of the first. */
  expect(requests) {
    const first = this.#sentAt.length;
    for (let count = 0; count < requests; count++) this.accept(this.open());
    return first;
  }

  /** Notes a message that was delivered before the run, so that it is a duplicate if it comes. */
  pass(message) {
    this.#arrived[message] = 1;
    this.owed--;
  }

  /** Takes a delivery whose signature holds. */
  receive(endpoint, payload) {
    const { fanOut, messagesPerRequest } = this.scenario;
    const message = numberOf(payload);
    const request = Math.floor(message / messagesPerRequest);
    if (!(request < this.#sentAt.length) || this.tailOf(message).compare(payload, HEAD_BYTES) !== 0) {
      return this.fail(`a delivery's bytes were never sent: ${payload.subarray(0, 80)}`);
    }
    if (Math.floor(endpoint / fanOut) !== this.applicationOf(request)) {
      return this.fail(`message ${message} went to an endpoint of another application`);
    }
    if (this.isFailing(endpoint)) return;
    const slot = message * fanOut + (endpoint % fanOut);
    if (this.#arrived[slot]) {
      this.duplicates++;
      return;
    }
    this.#arrived[slot] = 1;
    if (this.scenario.endpoint.ordered) this.#checkOrder(endpoint, request);
    this.delivered++;
    this.owed--;
    this.lastDeliveryAt = performance.now();
    this.latencies?.push(this.lastDeliveryAt - this.#sentAt[request]);
    this.onDelivery(message);
  }

  /** Two messages have an order when the first was acknowledged before the second was sent. */
  #checkOrder(endpoint, request) {
    const newest = this.#newestSendDelivered.get(endpoint) ?? 0;
    if (this.#acceptedAt[request] < newest) this.fail(`endpoint ${endpoint} got its messages out of order`);
    this.#newestSendDelivered.set(endpoint, Math.max(newest, this.#sentAt[request]));
  }

  fail(reason) {
    this.#failure ??= new Error(reason);
  }

  /** Resolves when every request is answered and every delivery has arrived. Rejects if the run has gone wrong. */
  settled() {
    return this.until(() => this.owed === 0 && this.#unanswered === 0);
  }

  answered() {
    return this.until(() => this.#unanswered === 0);
  }

  async until(isDone) {
    const since = performance.now();
    while (!this.#failure && !isDone()) {
      if (performance.now() - Math.max(since, this.lastDeliveryAt, this.#lastAnswerAt) > STALL_LIMIT_MS) {
        this.fail(`${this.owed} deliveries never arrived, and ${this.#unanswered} requests were not accepted`);
      }
      await new Promise((resolve) => setTimeout(resolve, 5));
    }
    this.check();
  }

  check() {
    if (this.#failure) throw this.#failure;
  }
}
