import type { TokenRecord } from "../model/access.ts";
import { dateAt, formatDate } from "../model/dates.ts";
import { badRequest, invalid, notFound } from "../model/errors.ts";
import type { ApplicationRecord } from "../model/records.ts";
import { type NewTokenOut, TokenIn, type TokenOut } from "../model/schemas/access.ts";
import { type Page, PageQuery } from "../model/schemas/common.ts";
import { recordDeed } from "./audit.ts";
import { CONFIGURED } from "./authenticator.ts";
import { appByKey, chosenApp } from "./binding.ts";
import { idCursor, paginate } from "./paging.ts";
import { Service } from "./service.ts";
import { cappedExpiry, issueToken } from "./token-issue.ts";
import { validate, validateQuery } from "./validate.ts";
import { boundView } from "./views.ts";

// A misspelt `app` or `expiresAt` must not quietly make a wider token than was meant.
const ExactTokenIn = { ...TokenIn, additionalProperties: false };

function tokenView(
  { id, name, role, createdAt, expiresAt }: TokenRecord,
  app: ApplicationRecord | undefined,
): TokenOut {
  return {
    id,
    name,
    role,
    application: boundView(app),
    createdAt: formatDate(createdAt),
    expiresAt: formatDate(expiresAt),
  };
}

/** The operator's API tokens. One that is bound to an application sees, makes and revokes only tokens bound to it. */
export class Tokens extends Service {
  /** Newest first, without portal links. */
  async list(options: PageQuery = {}): Promise<Page<TokenOut>> {
    const { core } = this;
    return paginate(validateQuery(PageQuery, options), {
      descending: true,
      parse: idCursor("tok_"),
      read: async (range) => {
        const records = await core.store.read("listTokens", { ...range, appKey: this.#bound });
        return Promise.all(records.map(async (record) => tokenView(record, await appByKey(core, record.appKey))));
      },
      cursorOf: ({ id }) => id,
      view: (view) => view,
    });
  }

  /** The answer's `token` cannot be shown again. */
  async create(input: TokenIn): Promise<NewTokenOut> {
    const { core, caller } = this;
    const { name, role } = validate<typeof TokenIn>(ExactTokenIn, input);
    const asked = dateAt(["body", "expiresAt"], input.expiresAt) ?? null;
    if (asked !== null && asked <= core.clock.now()) throw invalid(["body", "expiresAt"], "must be in the future");
    const app = (await chosenApp(core, caller.token, input, "body"))?.record;
    if (app && role === "metrics")
      throw invalid(["body", "role"], "a metrics token cannot be bound: metrics are of the whole node");
    if (app?.kind === "source" && role === "send")
      throw invalid(["body", "role"], "nothing can be sent to a source with a token");
    const expiresAt = cappedExpiry(caller.token, asked);
    const grant = { name, role, appKey: app?.key ?? null, capabilities: null, sessionId: null, expiresAt };
    const { record, token } = await this.write("createToken", issueToken(core, grant));
    return { ...(await this.#changed("token.create", record)), token };
  }

  /** At once on this node and within a second on the others. The dashboard sessions that it began end with it. */
  async revoke(id: string): Promise<TokenOut> {
    if (id === CONFIGURED) throw badRequest(`${CONFIGURED} is a setting: change it, and restart`);
    const record = await this.write("revokeToken", { id, appKey: this.#bound });
    if (!record) throw notFound("Token", id);
    return this.#changed("token.revoke", record);
  }

  get #bound(): number | null {
    return this.caller.token?.appKey ?? null;
  }

  /** The API logs its own requests. */
  async #changed(action: string, record: TokenRecord): Promise<TokenOut> {
    const app = await appByKey(this.core, record.appKey);
    const { id, name, role } = record;
    if (!this.caller.token) await recordDeed(this.core, { kind: "token", action, app, target: { id, name, role } });
    return tokenView(record, app);
  }
}
