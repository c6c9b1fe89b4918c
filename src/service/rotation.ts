/** What a rotation leaves of the older secrets or tokens: each ends at `end`, unless it was to end sooner. */
export function stillValid<T extends { expiresAt?: number }>(older: T[], now: number, end: number): T[] {
  return older
    .map((item) => ({ ...item, expiresAt: Math.min(item.expiresAt ?? end, end) }))
    .filter(({ expiresAt }) => expiresAt > now);
}
