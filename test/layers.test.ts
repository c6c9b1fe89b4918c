import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { expect, it, onTestFinished } from "vitest";

// Each file, its text, and the rule that it breaks.
const files = [
  ["cli/main.ts", 'import "../index.ts";'],
  ["index.ts", 'import "./adapters/node.ts"; export const mount = () => import("./api/server.ts");'],
  ["api/server.ts", 'import type { mount } from "../index.ts";'],
  ["api/plain.ts", ""],
  ["adapters/node.ts", 'import "../service/send.ts";'],
  ["service/send.ts", 'import "../store/rows.ts";'],
  ["store/rows.ts", "export type Row = 1;"],
  ["signing/hmac.ts", 'import "node:crypto";'],
  ["model/files.ts", 'import "node:fs";'],
  ["utils/misc.ts", ""],
  ["model/up.ts", 'import type { Row } from "../store/rows.ts";', "layers-point-down"],
  ["service/up.ts", 'import "../index.ts";', "layers-point-down"],
  ["up.ts", 'import "./cli/main.ts";', "layers-point-down"],
  ["eager.ts", 'import "./api/plain.ts";', "api-is-loaded-lazily"],
  ["api/sql.ts", 'import "../store/rows.ts";', "edges-do-not-touch-the-store"],
  ["egress/side.ts", 'import "../store/rows.ts";', "egress-and-store-stay-apart"],
  ["signing/heavy.ts", 'import "../model/files.ts";', "verifier-loads-only-crypto"],
  ["service/stray.ts", 'import "../utils/misc.ts";', "every-folder-has-a-layer"],
  ["service/tool.ts", 'import "tool";', "no-development-packages"],
  ["delivery/a.ts", 'import "./b.ts";', "no-cycles"],
  ["delivery/b.ts", 'import "./a.ts";'],
  ["../node_modules/tool/index.js", ""],
  ["../package.json", '{ "devDependencies": { "tool": "1" } }'],
] as const;

it("has layer rules that catch each kind of breach and nothing else", () => {
  const cwd = mkdtempSync(join(tmpdir(), "hookwright-"));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  for (const [name, text] of files) {
    const path = join(cwd, "src", name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  }
  const args = ["src", "--config", resolve(".dependency-cruiser.cjs")];
  const { status, stdout } = spawnSync(resolve("node_modules/.bin/depcruise"), args, {
    cwd,
    encoding: "utf8",
    env: { PATH: process.env.PATH },
  });
  const found = [...stdout.matchAll(/error (\S+): src\/(\S+)/g)].map(([, rule, name]) => `${name} ${rule}`);
  expect(found.sort()).toEqual(files.flatMap(([name, , rule]) => (rule ? [`${name} ${rule}`] : [])).sort());
  expect(status).not.toBe(0);
});
