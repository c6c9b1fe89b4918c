#!/usr/bin/env node
import { readFileSync, writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { cell, describeCase, describeSetting, format, table } from "./harness/report.js";

const USAGE = `node bench/tables.js result.json [more.json...] [--chart FILE.svg]

Prints results as Markdown, and draws the main case. A case in a later file replaces the same case in an earlier one.`;

const OURS = { "hookwright-sqlite": "SQLite", "hookwright-postgres": "PostgreSQL" };

/** A row for each case that has a rate. */
function overview(cases) {
  const figures = { eventsPerSecond: "events/s", toBestPeer: "x best peer", toRelay: "x relay" };
  const columns = Object.keys(OURS).flatMap((system) => Object.keys(figures).map((figure) => [system, figure]));
  const rows = Object.entries(cases)
    .filter(([, { summary }]) => Object.values(summary).some((system) => system.eventsPerSecond))
    .map(([name, { summary }]) => [
      name,
      ...columns.map(([system, figure]) =>
        summary[system]?.error ? "failed" : cell(summary[system]?.[figure], figure),
      ),
      Object.keys(summary).find((system) => !OURS[system] && summary[system].toBestPeer?.median === 1) ?? "",
    ]);
  return table([
    ["case", ...columns.map(([system, figure]) => `${OURS[system]}: ${figures[figure]}`), "best peer"],
    ...rows,
  ]);
}

/** Bars for the medians, and lines for their ranges. It has its own background, to suit light and dark pages. */
function chart({ about, summary }) {
  const [left, barsWidth, top, rowHeight] = [190, 420, 48, 30];
  const bars = Object.entries(summary)
    .filter(([, figures]) => figures.eventsPerSecond)
    .map(([system, figures]) => ({ system, ...figures.eventsPerSecond }))
    .sort((a, b) => b.median - a.median);
  const x = (rate) => Math.round(left + (rate / Math.max(...bars.map(({ max }) => max))) * barsWidth);
  const rows = bars.map(({ system, median, min, max }, row) => {
    const middle = top + row * rowHeight + 10;
    const label = OURS[system] ? `Hookwright, ${OURS[system]}` : system === "relay" ? "relay (stores nothing)" : system;
    return `<text x="${left - 10}" y="${middle + 5}" text-anchor="end">${label}</text>
<rect x="${left}" y="${middle - 10}" width="${x(median) - left}" height="20" fill="${OURS[system] ? "#3b6fe0" : "#b4bac4"}"/>
<path d="M${x(min)} ${middle}H${x(max)}" stroke="#1f2328"/>
<text x="${x(max) + 8}" y="${middle + 5}">${format(median, { digits: 0 })}</text>`;
  });
  const [title, height] = [`Events delivered per second: ${about}`, top + bars.length * rowHeight + 8];
  return `<svg xmlns="http://www.w3.org/2000/svg" width="690" height="${height}" viewBox="0 0 690 ${height}" role="img" font-family="system-ui, sans-serif" font-size="14" fill="#1f2328">
<title>${title}</title>
<rect width="100%" height="100%" rx="6" fill="#fff"/>
<text x="16" y="28" font-weight="600">${title}</text>
${rows.join("\n")}
</svg>
`;
}

function main() {
  const options = { chart: { type: "string" }, help: { type: "boolean", short: "h" } };
  const { values, positionals } = parseArgs({ allowPositionals: true, options });
  if (values.help) return console.log(USAGE);
  if (positionals.length === 0) throw new Error(USAGE);
  const results = positionals.map((path) => JSON.parse(readFileSync(path, "utf8")));
  const [{ machine }] = results;
  if (results.some((result) => result.machine !== machine)) throw new Error("The results are from different machines.");
  const [versions, cases] = ["versions", "cases"].map((part) =>
    Object.assign({}, ...results.map((each) => each[part])),
  );
  if (values.chart) {
    if (!cases.main) throw new Error("The chart needs the main case, which these results lack.");
    writeFileSync(values.chart, chart(cases.main));
  }
  const details = Object.entries(cases).map(([name, result]) => describeCase(name, result));
  console.log([describeSetting({ machine, versions }), "", ...overview(cases), ...details].join("\n"));
}

try {
  main();
} catch (error) {
  console.error(error.message);
  process.exitCode = 2;
}
