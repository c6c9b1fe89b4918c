/** A problem loses, delays or exposes something now. A warning may, or may be intended. */
export interface Finding {
  check: string;
  level: "ok" | "warning" | "problem";
  message: string;
  cure?: string;
}

export function ok(check: string, message: string): Finding {
  return { check, level: "ok", message };
}

export function warning(check: string, message: string, cure: string): Finding {
  return { check, level: "warning", message, cure };
}

export function problem(check: string, message: string, cure: string): Finding {
  return { check, level: "problem", message, cure };
}

/** The faults that were found or, without any, the good news. */
export function faultsOr(healthy: Finding, faults: Array<Finding | false | undefined>): Finding[] {
  const found = faults.filter((fault) => fault !== false && fault !== undefined);
  return found.length > 0 ? found : [healthy];
}
