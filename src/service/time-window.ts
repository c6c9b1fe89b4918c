import { dateAt } from "../model/dates.ts";
import { invalid } from "../model/errors.ts";
import type { TimeWindow } from "../store/operations/messages.ts";

type Bounds = { [Name in "since" | "until"]?: string | Date | null };

/** A window that ends before it begins is a mistake, not a wish for nothing. */
export function windowOf(input: Bounds, root: "body" | "query" = "body"): TimeWindow {
  const since = dateAt([root, "since"], input.since);
  const until = dateAt([root, "until"], input.until);
  if (since !== undefined && until !== undefined && until < since)
    throw invalid([root, "until"], "must not be before since");
  return { since, until };
}
