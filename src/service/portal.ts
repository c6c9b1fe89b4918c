import { CAPABILITIES, type Capability } from "../model/access.ts";
import { forbidden } from "../model/errors.ts";
import { joinLabels } from "../model/records.ts";
import {
  ApplicationTokenExpireIn,
  AppPortalAccessIn,
  type AppPortalAccessOut,
  LONGEST_LINK,
} from "../model/schemas/access.ts";
import { publicUrlOf } from "../model/settings.ts";
import { SECOND } from "../model/units.ts";
import { ensureApplication } from "./applications.ts";
import { Service } from "./service.ts";
import { cappedExpiry, issueToken } from "./token-issue.ts";
import { validate } from "./validate.ts";

function capabilitiesOf({ readOnly, capabilities }: AppPortalAccessIn): readonly Capability[] {
  if (readOnly) return ["ViewBase"];
  return CAPABILITIES.filter((name) => name === "ViewBase" || !capabilities || capabilities.includes(name));
}

/** Links to the customer portal, for an application or, through `inbox`, a source. */
export class Portal extends Service {
  /** Whoever has the link has its access until it expires, so make one for each visit. */
  async link(app: string, input: AppPortalAccessIn = {}): Promise<AppPortalAccessOut> {
    const { core, caller } = this;
    const { application, expiry, sessionId } = validate(AppPortalAccessIn, input);
    if (application && this.kind === "tenant") await ensureApplication(core, caller, app, application);
    const issued = issueToken(core, {
      name: "Portal link",
      role: "portal",
      appKey: (await this.app(app)).record.key,
      capabilities: joinLabels(capabilitiesOf(input)),
      sessionId: sessionId ?? null,
      expiresAt: cappedExpiry(caller.token, core.clock.now() + (expiry ? expiry * SECOND : LONGEST_LINK)),
    });
    const { token } = await this.write("createToken", issued);
    // In the fragment, which browsers put in no request and no Referer.
    return { url: `${publicUrlOf(core.settings)}/portal#key=${token}`, token };
  }

  /** Ends the application's links, or those made for some sessions, now or after `expiry` seconds. */
  async expireAll(app: string, input: ApplicationTokenExpireIn = {}): Promise<void> {
    const { expiry, sessionIds } = validate(ApplicationTokenExpireIn, input);
    await this.write("expirePortalTokens", {
      appKey: (await this.app(app)).record.key,
      after: (expiry ?? 0) * SECOND,
      sessionIds: sessionIds?.length ? sessionIds : undefined,
    });
  }

  /** Ends the link that the caller came by. */
  async logout(): Promise<void> {
    const { token } = this.caller;
    if (token?.role !== "portal") throw forbidden("Only a portal token can log out. Revoke any other token instead");
    await this.write("revokeToken", { id: token.id, appKey: token.appKey });
  }
}
