import { createHash } from "node:crypto";
import { createRequire } from "node:module";

// A payload is `{"n":"<its number>",` and then a tail. The number lets the sink tell which bytes it should have got.

const OPENING = '{"n":"';
const DIGITS = 10;

export const payloadHead = (number) => `${OPENING}${String(number).padStart(DIGITS, "0")}",`;
export const HEAD_BYTES = payloadHead(0).length;

const tailOf = (object) => Buffer.from(JSON.stringify(object).slice(1));
const noise = (seed, length) => createHash("sha256").update(seed).digest("base64url").slice(0, length);

/** The number in the payload, or NaN. */
export function numberOf(payload) {
  const head = payload.latin1Slice(0, Math.min(HEAD_BYTES, payload.length));
  const number = Number(head.slice(OPENING.length, -2));
  return head === payloadHead(number) ? number : Number.NaN;
}

/** Tails for payloads of exactly `bytes`: many small fields with varied values, which parse and compress as real ones do. */
export function invoices(bytes) {
  return Array.from({ length: bytes > 100_000 ? 4 : 61 }, (_, variant) => {
    const invoice = { id: `in_${noise(`${variant}`, 24)}`, status: "paid", currency: "eur", lines: [], note: "" };
    const room = () => bytes - HEAD_BYTES - tailOf(invoice).length;
    for (let left = room(); ; ) {
      const index = invoice.lines.length;
      const line = {
        id: `il_${noise(`${variant} ${index}`, 24)}`,
        description: `Seats for team ${index}`,
        quantity: 1 + ((variant + index) % 9),
        amount: 1000 + (((variant + 1) * (index + 7) * 131) % 9000),
        taxable: index % 2 === 0,
      };
      left -= JSON.stringify(line).length + 1;
      if (left < 0) break;
      invoice.lines.push(line);
    }
    invoice.note = "".padEnd(room(), "Thank you for your order. ");
    return tailOf(invoice);
  });
}

export function github() {
  const events = createRequire(import.meta.url)("@octokit/webhooks-examples");
  return events.flatMap((event) => event.examples).map(tailOf);
}
