/** Why an attempt failed, or why a delivery ended without one. A closed list, so it can label metrics. */
export const FAILURE_CAUSES = [
  "status",
  "redirect",
  "timeout",
  "dns",
  "connection",
  "tls",
  "guard",
  "handler",
  "expired",
  "disabled",
  "deleted",
  "expunged",
  "discarded",
] as const;

export type FailureCause = (typeof FAILURE_CAUSES)[number];
