/** True when any pattern matches, so never for an empty list. `*` matches any run of characters, dots included, or none. */
export function compilePatterns(patterns: readonly string[]): (eventType: string) => boolean {
  const exact = new Set(patterns);
  const wildcards = patterns.filter((pattern) => pattern.includes("*")).map(compileWildcard);
  return (eventType) => exact.has(eventType) || wildcards.some((matches) => matches(eventType));
}

/** The earliest place for each piece leaves the most room for the rest, so nothing is tried twice. */
function compileWildcard(pattern: string): (eventType: string) => boolean {
  const [first = "", ...middle] = pattern.split("*");
  const last = middle.pop() ?? "";
  return (eventType) => {
    if (!eventType.startsWith(first) || !eventType.endsWith(last)) return false;
    let position = first.length;
    for (const piece of middle) {
      const found = eventType.indexOf(piece, position);
      if (found === -1) return false;
      position = found + piece.length;
    }
    return position <= eventType.length - last.length;
  };
}
