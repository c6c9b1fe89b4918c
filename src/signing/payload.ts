import { MAX_ENTRIES } from "../model/json-scan.ts";

export const FORM_TYPE = "application/x-www-form-urlencoded";
export const JSON_TYPE = "application/json";

export interface WebhookEvent<Payload = unknown> {
  /** The provider's id for the event, where it sends one. */
  id: string | undefined;
  type: string;
  /** Parsed JSON, a form's fields, text, or a Buffer for bytes that are not UTF-8. Undefined for an empty body. */
  payload: Payload;
  /** The payload's `data`, when the payload is an envelope. */
  data?: unknown;
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null;
}

/** A form is read before its signature is known, and each field takes far more memory than its text. */
export function hasTooManyFields(text: string): boolean {
  return text.length >= MAX_ENTRIES && text.split("&", MAX_ENTRIES + 1).length > MAX_ENTRIES;
}

/** Each name's values, in the order sent. */
export function formValues(text: string): Map<string, string[]> {
  const fields = new Map<string, string[]>();
  for (const [name, value] of new URLSearchParams(text)) {
    const values = fields.get(name);
    if (values) values.push(value);
    else fields.set(name, [value]);
  }
  return fields;
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text.startsWith("\ufeff") ? text.slice(1) : text);
  } catch {
    return undefined;
  }
}

function parseForm(text: string): unknown {
  const fields = formValues(text);
  // GitHub's form deliveries and Slack's interactions are JSON inside a single field.
  const wrapped = fields.size === 1 ? parseJson(fields.get("payload")?.[0] ?? "") : undefined;
  if (isRecord(wrapped)) return wrapped;
  return Object.fromEntries([...fields].map(([name, values]) => [name, values.length === 1 ? values[0] : values]));
}

export function isForm(contentType: string | undefined): boolean {
  return contentType?.toLowerCase().startsWith(FORM_TYPE) ?? false;
}

/** A JSON object or array is read as one whatever the content type says, since no provider signs that header. */
export function parsePayload(body: string | Buffer, contentType: string | undefined): unknown {
  const text = body.toString();
  if (text === "") return undefined;
  const json = /^\s*[[{]/.test(text) || /json/i.test(contentType ?? "") ? parseJson(text) : undefined;
  if (json !== undefined) return json;
  if (isForm(contentType) && !hasTooManyFields(text)) return parseForm(text);
  return typeof body === "string" || Buffer.from(text).equals(body) ? text : body;
}

export function eventOf(id: string | undefined, type: string, payload: unknown): WebhookEvent {
  const isEnvelope =
    isRecord(payload) && "data" in payload && "type" in payload && ("occurred_at" in payload || "timestamp" in payload);
  return isEnvelope ? { id, type, payload, data: payload.data } : { id, type, payload };
}
