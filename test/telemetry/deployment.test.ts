import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { scratchFolder, startNode } from "../support/harness.ts";
import { program } from "../support/programs.ts";

const pathOf = (name: string) => join(import.meta.dirname, "../..", name);
const read = (name: string) => readFileSync(pathOf(name), "utf8");
const RULES = "deploy/prometheus-alerts.yaml";
const DASHBOARD = "deploy/grafana-dashboard.json";

function promtool(args: string[], input?: string) {
  const { status, stdout, stderr } = spawnSync(program("promtool"), args, { input, encoding: "utf8" });
  expect(status, stdout + stderr).toBe(0);
}

function written(value: object) {
  const file = join(scratchFolder(), "file.yaml");
  writeFileSync(file, JSON.stringify(value));
  return file;
}

const RISING = "0+60x60";
const FLAT = "0x60";
const histogram = (name: string, low: string, high: string) => ({
  [`hookwright_${name}_bucket{le="${low}"}`]: [RISING, FLAT],
  [`hookwright_${name}_bucket{le="${high}"}`]: [RISING, RISING],
  [`hookwright_${name}_bucket{le="+Inf"}`]: [RISING, RISING],
});

/** For each alert, an hour of its series in good health and in trouble. */
const CASES: Record<string, Record<string, string[]>> = {
  Down: { 'up{job="hookwright"}': ["1x60", FLAT] },
  DatabaseDown: { hookwright_database_up: ["1x60", FLAT] },
  SheddingLoad: { hookwright_requests_shed_total: [FLAT, RISING] },
  NotDelivering: { hookwright_deliveries_created_total: [RISING, RISING], hookwright_attempts_total: [RISING, FLAT] },
  SlowAcknowledgement: histogram("acknowledgement_seconds", "1", "2.5"),
  QueueDelay: histogram("queue_delay_seconds", "60", "300"),
  BacklogOld: { hookwright_backlog_age_seconds: ["90000+60x60", "130000+60x60"] },
  AttemptsFailing: {
    'hookwright_attempts_total{result="success"}': [RISING, "0+1x60"],
    'hookwright_attempts_total{result="timeout"}': ["0+1x60", RISING],
  },
  DeadLetters: { 'hookwright_deliveries_ended_total{outcome="dead"}': ["7x60", "0x45 1x15"] },
  BreakerOpen: { hookwright_open_breakers: ["0x45 1x15", "1x60"] },
  SignaturesRefused: {
    hookwright_signature_failures_total: ["0x45 1x15", RISING],
    hookwright_stale_timestamps_total: [FLAT, FLAT],
  },
  MessagesRefused: {
    hookwright_invalid_schemas_total: [FLAT, FLAT],
    hookwright_outbox_rejections_total: [FLAT, RISING],
  },
  EventsMissed: { hookwright_reconciliation_gaps_total: [FLAT, "0x45 1x15"] },
};

test("every alert is valid, quiet in good health and firing in trouble", () => {
  promtool(["check", "rules", pathOf(RULES)]);
  const alerts: string[] = parse(read(RULES)).groups[0].rules.map(({ alert }: { alert: string }) => alert);
  expect(alerts).toEqual(Object.keys(CASES).map((name) => `Hookwright${name}`));
  const tests = Object.entries(CASES).flatMap(([name, series]) =>
    [0, 1].map((firing) => ({
      name: `${name} ${firing}`,
      interval: "1m",
      input_series: Object.entries(series).map(([series, values]) => ({ series, values: values[firing] })),
      promql_expr_test: [
        {
          expr: `count(ALERTS{alertname="Hookwright${name}", alertstate="firing"}) or vector(0)`,
          eval_time: "55m",
          exp_samples: [{ labels: "{}", value: firing }],
        },
      ],
    })),
  );
  promtool(["test", "rules", written({ rule_files: [pathOf(RULES)], tests })]);
});

test("the dashboard's queries are valid PromQL", () => {
  const panels: Array<{ targets: Array<{ expr: string }> }> = JSON.parse(read(DASHBOARD)).panels;
  const queries = panels.flatMap(({ targets }) => targets.map(({ expr }) => expr.replaceAll("$__rate_interval", "1m")));
  const rules = queries.map((expr, index) => ({ record: `panel:${index}`, expr }));
  promtool(["check", "rules", written({ groups: [{ name: "dashboard", rules }] })]);
});

test("the text passes Prometheus's lint; rules and dashboard use only its names, and the manual has them all", async () => {
  const text = await (await startNode("sqlite")).hooks.insight.metrics();
  promtool(["check", "metrics"], text);
  const served = new Set(text.match(/^hookwright_\w+/gm));
  const used = (read(RULES) + read(DASHBOARD)).match(/hookwright_\w+/g);
  expect(used?.filter((name) => !served.has(name))).toEqual([]);
  const manual = read("docs/monitoring.md");
  expect(text.match(/(?<=^# TYPE hookwright_)\w+/gm)?.filter((name) => !manual.includes(`\`${name}\``))).toEqual([]);
});
