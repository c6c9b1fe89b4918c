// Signs an event as Stripe would, and posts it to receiver.js.
import { sign } from "hookwright/verify";

const { PORT = "3000", STRIPE_WEBHOOK_SECRET = "whsec_example" } = process.env;
const [id = "evt_1"] = process.argv.slice(2);

const body = JSON.stringify({ id, type: "invoice.paid", data: { object: { customer: "cus_1", amount_paid: 500 } } });
const request = sign({ provider: "stripe", secret: STRIPE_WEBHOOK_SECRET, body, url: `http://127.0.0.1:${PORT}/` });
const response = await fetch(request.url, request);
console.log(response.status, await response.text());
