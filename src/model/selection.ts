import { compileFilter } from "./filter.ts";
import { compilePatterns } from "./patterns.ts";
import type { EndpointConfig, MessageRecord } from "./records.ts";

/** Without `payload`, which is called only if there is a filter, any filter counts as passed. */
export type Selection = (message: Pick<MessageRecord, "eventType" | "channels">, payload?: () => unknown) => boolean;

/** Which messages an endpoint subscribes to: by type, by channel and by its filter. */
export function compileSelection(config: EndpointConfig): Selection {
  const wantsType = config.eventTypes && compilePatterns(config.eventTypes);
  const filter = config.filter === undefined ? undefined : compileFilter(config.filter, ["filter"]);
  return ({ eventType, channels }, payload) => {
    if (wantsType?.(eventType) === false) return false;
    if (config.channels?.some((channel) => channels?.includes(`,${channel},`)) === false) return false;
    return !filter || !payload || filter(payload());
  };
}
