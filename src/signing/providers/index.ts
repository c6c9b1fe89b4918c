// Every built-in provider, as a row. docs/providers.md is generated from these.
import type { Provider } from "../row.ts";
import { GENERAL } from "./general.ts";
import { MESSAGING } from "./messaging.ts";
import { PAYMENTS } from "./payments.ts";
import { TOOLS } from "./tools.ts";

const { unsigned, ...FIRST } = GENERAL;
const OTHERS = { ...MESSAGING, ...PAYMENTS, ...TOOLS };
const ROWS = { ...FIRST, ...OTHERS, unsigned };

export type ProviderName = keyof typeof ROWS;
export const PROVIDERS: Readonly<Record<ProviderName, Provider>> = ROWS;
/** In the order of every list. Of two schemes that fit a request, `hookwright verify` names the earlier. */
export const PROVIDER_NAMES = [
  ...Object.keys(FIRST),
  ...Object.keys(OTHERS).sort(),
  "unsigned",
] as readonly ProviderName[];
