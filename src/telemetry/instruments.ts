/** A metric as prom-client describes one in JSON. */
export interface Family {
  name: string;
  help: string;
  type: "counter" | "gauge" | "histogram";
  values: Array<{ metricName?: string; labels: Labels; value: number }>;
}

type Labels = Record<string, string | number>;

/** Milliseconds. */
const BOUNDS = [1, 2.5, 5, 10, 25, 50, 100, 250, 500, 1000, 2500, 5000, 15_000, 60_000, 300_000, 3_600_000];

/** Plain numbers, since prom-client's own instruments build a key from the labels at every event. */
export class Histogram {
  readonly #counts = new Float64Array(BOUNDS.length + 1);
  #sum = 0;

  observe(ms: number): void {
    let index = 0;
    while (index < BOUNDS.length && ms > (BOUNDS[index] as number)) index++;
    (this.#counts[index] as number)++;
    this.#sum += ms;
  }

  /** In seconds. */
  values(name: string, labels: Labels): Family["values"] {
    let count = 0;
    const buckets = [...BOUNDS.map((ms) => ms / 1000), "+Inf"].map((le, index) => {
      count += this.#counts[index] as number;
      return { metricName: `${name}_bucket`, labels: { ...labels, le }, value: count };
    });
    return [
      ...buckets,
      { metricName: `${name}_sum`, labels, value: this.#sum / 1000 },
      { metricName: `${name}_count`, labels, value: count },
    ];
  }
}

/** One for each value of a label, there from the start so that the first event shows as an increase. */
export function each<Name extends string, T>(names: readonly Name[], make: () => T): Record<Name, T> {
  return Object.fromEntries(names.map((name) => [name, make()])) as Record<Name, T>;
}

type Series<T> = T | { [label: string]: Series<T> };

/** `series` nests one level for each of `labels`. */
export function family(
  type: Family["type"],
  shortName: string,
  help: string,
  series: Series<number | Histogram>,
  labels: string[] = [],
): Family {
  const name = `hookwright_${shortName}`;
  const walk = (node: typeof series, [label = "", ...rest]: string[], given: Labels): Family["values"] => {
    if (typeof node === "number") return [{ labels: given, value: node }];
    if (node instanceof Histogram) return node.values(name, given);
    return Object.entries(node).flatMap(([value, child]) => walk(child, rest, { ...given, [label]: value }));
  };
  return { name, help, type, values: walk(series, labels, {}) };
}

/** Prometheus's text format. */
export async function exposition(families: Family[]): Promise<string> {
  const { AggregatorRegistry } = await import("prom-client");
  return AggregatorRegistry.aggregate([families.map((metric) => ({ ...metric, aggregator: "first" }))]).metrics();
}
