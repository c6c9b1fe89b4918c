import { styleText } from "node:util";
import { inert } from "../model/text.ts";

const COLOURS = { debug: "gray", info: "green", warn: "yellow", error: "red" } as const;

interface Entry {
  level: keyof typeof COLOURS;
  time: string;
  msg?: string;
}

function shown(value: unknown, plain: RegExp): string {
  return typeof value === "string" && plain.test(value) ? value : inert(JSON.stringify(value));
}

/** A line of JSON as `12:00:00.000 WARN  attempt failed cause=timeout`. */
export function readableLine(json: string, coloured: boolean): string {
  const { level, time, msg = "", ...fields }: Entry = JSON.parse(json);
  const paint: typeof styleText = coloured ? styleText : (_, text) => text;
  const pairs = Object.entries(fields).map(([name, value]) => paint("gray", `${name}=`) + shown(value, /^[\w.:/-]+$/));
  const head = [paint("gray", time.slice(11, 23)), paint(COLOURS[level], level.toUpperCase().padEnd(5))];
  return `${[...head, shown(msg, /^[ -~]*$/), ...pairs].join(" ")}\n`;
}
