import { rejects } from "node:assert";
import { endpointFields } from "../harness/ledger.js";
import { inParallel } from "../harness/measure.js";

const objectOf = (properties) => ({ type: "object", properties, required: Object.keys(properties) });
const text = { type: "string", maxLength: 2000 };
const line = objectOf({
  id: text,
  description: text,
  quantity: { type: "integer", minimum: 1 },
  amount: { type: "integer" },
  taxable: { type: "boolean" },
});
const INVOICE = objectOf({
  id: { type: "string", pattern: "^in_" },
  status: { enum: ["paid", "void"] },
  currency: text,
  lines: { type: "array", items: line },
});

/** Every payload meets it. */
export const FILTER = {
  and: [
    { field: "currency", in: ["eur", "usd"] },
    { field: "lines.0.amount", gte: 1000 },
  ],
};

export async function enforceSchema({ server, sink, tenants }) {
  const eventType = "invoice.paid";
  await server.post("/api/v1/event-type", { name: eventType, description: "", schemas: { 1: INVOICE } });
  const broken = server.post(tenants[0].messages, { eventType, payload: { id: 1 } });
  await rejects(broken, { status: 422 }, "a message that breaks the schema was not refused");
  // The sink knows no such endpoint, so a message that slips through this filter fails the run.
  const unwanted = { ...endpointFields(-1, sink.urlOf(-1)), filter: { field: "status", eq: "void" } };
  await inParallel(tenants.length, (number) => server.post(tenants[number].endpoints, unwanted));
}

/** Starts a consumer for each pull endpoint. Each poll acknowledges the one before. */
export function consume({ server, ledger, tenants }) {
  async function poll({ uid, endpoint }, number) {
    const path = `/api/v1/app/${uid}/poller/${endpoint}/consumer/bench?limit=250&wait=20`;
    for (let acknowledgement = ""; ; ) {
      const { data, iterator } = await server.call("GET", path + acknowledgement);
      // The payloads were written by JSON.stringify, so it gives their bytes again.
      for (const { payload } of data) ledger.receive(number, Buffer.from(JSON.stringify(payload)));
      acknowledgement = `&iterator=${encodeURIComponent(iterator)}`;
    }
  }
  // They end when the server stops, which is after the ledger's verdict.
  Promise.all(tenants.map(poll)).catch((error) => ledger.fail(error.message));
}
