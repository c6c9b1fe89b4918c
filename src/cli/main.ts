#!/usr/bin/env node
import { run } from "./program.ts";

void run(process.argv.slice(2), process).then((code) => {
  process.exitCode = code;
});
