import { badRequest } from "../../model/errors.ts";

interface LogFormat {
  /** Matches a whole line. */
  pattern: RegExp;
  /** The capture group of each wanted variable that the format has. */
  groups: Map<string, number>;
  /** False under `escape=none`, where a backslash stands for itself. */
  escaped: boolean;
}

const combined =
  '$remote_addr - $remote_user [$time_local] "$request" $status $body_bytes_sent "$http_referer" "$http_user_agent"';
const variablePattern = /\$(?:\{(\w+)\}|(\w+))/;
const wordPattern = /#.*|'((?:[^'\\]|\\[\s\S])*)'|"((?:[^"\\]|\\[\s\S])*)"|;|[^\s;]+/g;
const confEscapes: Record<string, string> = { t: "\t", r: "\r", n: "\n" };
/** Variables of a known shape, some of which hold what would otherwise look like a separator. */
const shapes = new Map([
  ["time_local", String.raw`\d\d/\w{3}/\d{4}:\d\d:\d\d:\d\d [+-]\d{4}`],
  ["time_iso8601", String.raw`\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d[+-]\d\d:\d\d`],
  ["msec", String.raw`\d{1,12}\.\d{3}`],
  ["request_time", String.raw`\d{1,12}\.\d{3}`],
  ["status", String.raw`\d{3}`],
]);

/** Takes `combined`, a bare format, or a `log_format` directive or its quoted strings as nginx.conf has them. */
export function compileLogFormat(text: string, wanted: readonly string[]): LogFormat {
  const isCombined = text.trim().toLowerCase() === "combined";
  const { template, escaping } = isCombined ? { template: combined, escaping: "default" } : readDirective(text.trim());
  if (template.includes("\n"))
    throw badRequest("The log format has a line break. Quote each of its lines, as in nginx.conf.");

  const pieces = template.trim().split(variablePattern);
  const literals = pieces.filter((_, index) => index % 3 === 0);
  const names = literals.slice(1).map((_, index) => `${pieces[index * 3 + 1] ?? pieces[index * 3 + 2]}`.toLowerCase());
  const groups = new Map<string, number>();
  let source = quote(literals[0] ?? "");
  names.forEach((name, index) => {
    const value = shapes.get(name) ?? valuePattern(name, literals.slice(index + 1), escaping);
    const captures = wanted.includes(name) && !groups.has(name);
    if (captures) groups.set(name, groups.size + 1);
    source += `(${captures ? "" : "?:"}${value})${quote(literals[index + 1] ?? "")}`;
  });
  // Many set-ups, the official Docker image among them, add fields to the end of `combined`.
  const pattern = new RegExp(`^${source}${isCombined ? "(?: [^\r]*)?" : ""}$`, "s");
  return { pattern, groups, escaped: escaping !== "none" };
}

function readDirective(text: string): { template: string; escaping: string } {
  // A bare format may begin with a double quote too, as in `"$request" $status`.
  const isConf = /^(#|log_format\s|(\w+\s+)?escape=|(\w+\s+)?'.*';?$|".*";$|"([^"\\]|\\.)*"$)/s.test(text);
  if (!isConf) return { template: text, escaping: "default" };

  const words = [...text.matchAll(wordPattern)].filter(([word]) => !word.startsWith("#"));
  if (words.at(-1)?.[0] === ";") words.pop();
  if (words.some(([word]) => word === ";")) throw badRequest("Give one log_format directive, not several.");
  if (words.some(([word, single, double]) => /^['"]/.test(word) && (single ?? double) === undefined)) {
    throw badRequest("The log format has a quote that is never closed.");
  }
  if (words[0]?.[0] === "log_format") words.splice(0, 2);
  else if (/^\w+$/.test(words[0]?.[0] ?? "")) words.shift();

  const escaping = words[0]?.[0].startsWith("escape=") ? `${words.shift()?.[0].slice("escape=".length)}` : "default";
  const strings = words.map(([word, single, double]) => single ?? double ?? word);
  return {
    template: strings.join("").replace(/\\(["'\\trn])/g, (_, letter) => confEscapes[letter] ?? letter),
    escaping,
  };
}

/**
 * A value runs to the first place where the text after it occurs. Each pattern can end in only one place,
 * so a hostile line cannot make the match slow.
 */
function valuePattern(name: string, literalsAfter: string[], escaping: string): string {
  const next = literalsAfter.find((literal) => literal !== "") ?? "";
  const [first, rest] = [quote(next.slice(0, 1)), quote(next.slice(1))];
  if (literalsAfter[0] === "" && literalsAfter.length > 1) {
    // No separator, as in `$host$request_uri` and `$uri$is_args$args`, where nginx writes absent arguments as "-".
    const absent = escaping === "default" ? "-?" : "";
    const end = `${name === "uri" ? String.raw`\?|${absent}` : "[/?]|"}${next ? quote(next) : "$"}`;
    return `(?:(?!${end}).)*(?=${end})`;
  }
  if (next.startsWith('"') && escaping !== "none") return String.raw`[^"\\]*(?:\\.[^"\\]*)*`;
  if (literalsAfter.length === 1) return "[^\r]*";
  if (next.startsWith(" ") && name === "request") return String.raw`[^ ]+ [^ ]+ HTTP/[\d.]+|[^ ]*`;
  // One value for each upstream server that was tried.
  if (next.startsWith(" ") && /^upstream_|_forwarded_for$/.test(name)) return "[^ ,]*(?:(?:, ?| : )[^ ,]*)*";
  return rest ? `[^${first}]*(?:${first}(?!${rest})[^${first}]*)*` : `[^${first}]*`;
}

function quote(literal: string): string {
  return literal.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}
