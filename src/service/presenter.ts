import { isUtf8 } from "node:buffer";
import { JsonSyntaxError, scanDocument } from "../model/json-scan.ts";
import { LIMITS } from "../model/limits.ts";
import { asBuffer, type WholeMessage } from "../model/records.ts";

/** How stored bytes are shown to one caller: parsed for the library, spliced in for the API, masked for some tokens. */
export interface Presenter {
  payload(message: WholeMessage): Record<string, unknown>;
  /** The exact bytes, or what this caller may see of them. */
  content(message: WholeMessage): Buffer;
  /** A receiver's answer to a message of this type. */
  response(bytes: Uint8Array, eventType: string): string;
}

const OPEN_OBJECT = 0x7b;

/** The text of a body that is a JSON object. Anything else is wrapped in one, since the SDKs can read nothing else. */
export function objectTextOf(body: Uint8Array): string {
  const bytes = asBuffer(body);
  if (!isUtf8(bytes)) return JSON.stringify({ rawBase64: bytes.toString("base64") });
  try {
    const { start, end } = scanDocument(bytes, LIMITS.payloadDepth + 1);
    if (bytes[start] === OPEN_OBJECT) return bytes.toString("utf8", start, end);
  } catch (error) {
    if (!(error instanceof JsonSyntaxError)) throw error;
  }
  return JSON.stringify({ raw: bytes.toString() });
}

export const parsingPresenter: Presenter = {
  payload: (message) => JSON.parse(objectTextOf(message.payload)),
  content: (message) => asBuffer(message.payload),
  response: (bytes) => asBuffer(bytes).toString(),
};
