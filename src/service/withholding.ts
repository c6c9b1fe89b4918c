import type { Role } from "../model/access.ts";
import { MASK, maskUrl } from "../model/masking.ts";
import type { Core } from "./core.ts";
import { InternalUrls } from "./internal-urls.ts";

type View = Record<string, unknown>;

/** Users' own documents, in which a field's name means nothing to us. */
const FOREIGN = new Set(["schemas", "metadata", "filter", "headers"]);

const SOURCE_SECRETS = ["ingestUrl", "ingestToken", "verificationToken"];

function isView(value: unknown): value is View {
  return typeof value === "object" && value !== null && Object.getPrototypeOf(value) === Object.prototype;
}

/** What the operator's own code said, or a service that only the operator may call. Our own errors name no address. */
async function answeredInternally(core: Core, { url, responseStatusCode }: View): Promise<boolean> {
  if (typeof url !== "string" || !/^https?:\/\//i.test(url) || !URL.canParse(url)) return true;
  return responseStatusCode !== 0 && core.one(InternalUrls).has(url);
}

/**
 * A copy of an answer without what a support or portal token must not see. It goes by the names of fields, wherever
 * they stand, so that a new route that shows an endpoint, an attempt or a source is covered too.
 */
export async function withheld(core: Core, role: Role, value: unknown): Promise<unknown> {
  if (Array.isArray(value)) return Promise.all(value.map((item) => withheld(core, role, item)));
  if (!isView(value)) return value;
  const view = { ...value };
  for (const [name, field] of Object.entries(view)) {
    if (typeof field === "object" && !FOREIGN.has(name)) view[name] = await withheld(core, role, field);
  }
  for (const name of SOURCE_SECRETS) if (view[name]) view[name] = null;
  // What the operator's reconciliation threw may name anything.
  if (view.lastError) view.lastError = MASK;
  if (role === "support" && typeof view.url === "string") view.url = maskUrl(view.url);
  if (role === "portal" && view.response && "responseStatusCode" in view && (await answeredInternally(core, view)))
    view.response = MASK;
  return view;
}
