import type { Section } from "../../frame/command.ts";
import { APPLICATIONS } from "./applications.ts";
import { ENDPOINTS } from "./endpoints.ts";
import { EVENT_TYPES } from "./event-types.ts";
import { SOURCES } from "./sources.ts";
import { RECOVER_TOKEN, TOKENS } from "./tokens.ts";

export const MANAGE: Section = {
  title: "Manage",
  groups: {
    app: "Applications: one for each of your customers",
    endpoint: "Endpoints: where an application's or a source's messages go",
    source: "Sources: URLs that receive a provider's webhooks",
    "event-type": "The catalog of event types and their schemas",
    token: "API tokens",
  },
  commands: [...APPLICATIONS, ...ENDPOINTS, ...SOURCES, ...EVENT_TYPES, ...TOKENS, RECOVER_TOKEN],
};
