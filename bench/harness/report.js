/** Above this, the generator's core may be what limits a figure. */
const GENERATOR_LIMIT_PERCENT = 90;
/** Use of that core which the generator does not explain. */
const STRANGER_PERCENT = 20;

/** A figure that is not listed here is shown under its own name. */
const COLUMNS = {
  eventsPerSecond: { title: "events/s", digits: 0, range: true },
  toBestPeer: { title: "x best peer", digits: 2, range: true },
  toRelay: { title: "x relay", digits: 2, range: true },
  p50Ms: { title: "p50 ms", digits: 2 },
  p99Ms: { title: "p99 ms", digits: 1 },
  serverMegabytes: { title: "peak MB", digits: 0 },
  databaseMegabytes: { title: "db MB", digits: 0 },
  systemCorePercent: { title: "core %", digits: 0 },
  generatorPercent: { title: "generator %", digits: 0 },
  generatorCorePercent: { title: "its core %", digits: 0 },
  serverMicros: { title: "Node µs/event", digits: 0 },
  databaseMicros: { title: "db µs/event", digits: 0 },
  storedBytes: { title: "stored B/event", digits: 0 },
  duplicates: { title: "duplicates", digits: 0, onlyIfAny: true },
  refused: { title: "503s", digits: 0, onlyIfAny: true },
};

const columnOf = (figure) => COLUMNS[figure] ?? { title: figure, range: true };

export function format(value, { digits = value >= 100 ? 0 : value >= 10 ? 1 : 2 }) {
  return value.toLocaleString("en-US", { minimumFractionDigits: digits, maximumFractionDigits: digits });
}

export function cell(spread, figure) {
  if (typeof spread !== "object") return spread ?? "";
  const column = columnOf(figure);
  const hasRange = (column.range || column.onlyIfAny) && spread.min !== spread.max;
  return (
    format(spread.median, column) + (hasRange ? ` (${format(spread.min, column)}-${format(spread.max, column)})` : "")
  );
}

export function describeRun(run) {
  if (run.error) return `FAILED: ${run.error}`;
  const shown = Object.entries(run).filter(([, value]) => value !== 0 && typeof value !== "object");
  return shown.map(([figure, value]) => `${columnOf(figure).title} ${format(value, columnOf(figure))}`).join(", ");
}

export function describeSetting({ machine, versions }) {
  const named = Object.entries(versions).map((entry) => entry.join(" "));
  return `${machine}\n\n${named.join(", ")}\n\nFigures are medians of the rounds, with (least-greatest).`;
}

/** Markdown. The first row is the heading. */
export function table(rows) {
  const widths = rows[0].map((_, index) => Math.max(...rows.map((row) => row[index].length)));
  const ruled = [rows[0], widths.map((width) => "-".repeat(width)), ...rows.slice(1)];
  return ruled.map((row) => `| ${row.map((text, index) => text.padEnd(widths[index])).join(" | ")} |`);
}

/** A Markdown table of medians, with the range over the rounds in brackets. */
export function describeCase(name, { about, bothCores, rounds, scale, summary }) {
  const entries = Object.entries(summary);
  const measured = entries.filter(([, figures]) => !figures.error);
  const known = new Set([...Object.keys(COLUMNS), ...measured.flatMap(([, figures]) => Object.keys(figures))]);
  const shown = [...known].filter((figure) =>
    measured.some(([, figures]) => (columnOf(figure).onlyIfAny ? figures[figure]?.max : figures[figure])),
  );
  const rows = [
    ["system", ...shown.map((figure) => columnOf(figure).title)],
    ...measured.map(([system, figures]) => [system, ...shown.map((figure) => cell(figures[figure], figure))]),
  ];

  const notes = entries.flatMap(([system, figures]) => {
    if (figures.error) return [`${system} FAILED: ${figures.error.split("\n")[0]}`];
    const { generatorPercent: own, generatorCorePercent: core } = figures;
    if (bothCores || !core) return [];
    if (core.max - own.max > STRANGER_PERCENT) return [`${system}: something else was running on this machine.`];
    return core.median > GENERATOR_LIMIT_PERCENT ? [`${system}: the generator may have been the limit.`] : [];
  });
  const size = `${rounds} ${rounds === 1 ? "round" : "rounds"}${scale === 1 ? "" : `, at scale ${scale}`}`;
  const lines = measured.length > 0 ? table(rows) : [];
  return ["", `## ${name}: ${about} (${size})`, "", ...lines, "", ...notes].join("\n");
}
