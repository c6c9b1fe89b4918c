import { styleText } from "node:util";

const COLOURS = { debug: "gray", info: "green", warn: "yellow", error: "red" } as const;
/** What JSON leaves as it is, but a terminal obeys: more controls, line separators and changes of direction. */
const UNPRINTABLE = /[\u007f-\u009f\u2028\u2029\p{Bidi_Control}]/gu;

interface Entry {
  level: keyof typeof COLOURS;
  time: string;
  msg?: string;
}

export function escapeUnprintable(json: string): string {
  return json.replace(UNPRINTABLE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

function shown(value: unknown, plain: RegExp): string {
  return typeof value === "string" && plain.test(value) ? value : escapeUnprintable(JSON.stringify(value));
}

/** A line of JSON as `12:00:00.000 WARN  attempt failed cause=timeout`. */
export function readableLine(json: string, coloured: boolean): string {
  const { level, time, msg = "", ...fields }: Entry = JSON.parse(json);
  const paint: typeof styleText = coloured ? styleText : (_, text) => text;
  const pairs = Object.entries(fields).map(([name, value]) => paint("gray", `${name}=`) + shown(value, /^[\w.:/-]+$/));
  const head = [paint("gray", time.slice(11, 23)), paint(COLOURS[level], level.toUpperCase().padEnd(5))];
  return `${[...head, shown(msg, /^[ -~]*$/), ...pairs].join(" ")}\n`;
}
