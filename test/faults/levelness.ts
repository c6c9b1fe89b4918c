export interface Gauge {
  /** How far the later half may be from the earlier, as a ratio. */
  tolerance: number;
  /** Whether a fall is a fault too. */
  steady?: boolean;
}

/** Means, because memory and database size are saw teeth whose period is a good part of each half. */
function mean(values: number[]) {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

/** Compares the later half of a series with the earlier. */
export function judge(values: number[], { tolerance, steady }: Gauge) {
  const half = Math.floor(values.length / 2);
  const earlier = mean(values.slice(0, half));
  const later = mean(values.slice(-half));
  const change = later / earlier - 1;
  return { earlier, later, change, level: (steady ? Math.abs(change) : change) <= tolerance };
}
