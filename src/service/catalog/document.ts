import { type Document, isScalar, LineCounter, parseDocument, visit } from "yaml";
import { invalid } from "../../model/errors.ts";

export const MAX_DOCUMENT_LENGTH = 16 * 1024 * 1024;
/** Reading YAML is far slower than reading JSON, and nothing else runs meanwhile. */
const MAX_YAML_LENGTH = 2 * 1024 * 1024;

/** Reads JSON or YAML. Errors give the line. */
export function parseJsonOrYaml(raw: string, loc: string[]): unknown {
  if (raw.length > MAX_DOCUMENT_LENGTH) throw invalid(loc, `is larger than ${MAX_DOCUMENT_LENGTH / 1024} KiB`);
  const text = raw.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
  if (text.includes("\0")) throw invalid(loc, "has NUL characters: save it as UTF-8, not UTF-16");
  try {
    return JSON.parse(text);
  } catch (error) {
    if (text.length <= MAX_YAML_LENGTH) return parseYaml(text, loc);
    const limit = `${MAX_YAML_LENGTH / 1024} KiB`;
    throw invalid(loc, `is not JSON (${(error as Error).message}), and YAML may be at most ${limit}`);
  }
}

function parseYaml(text: string, loc: string[]): unknown {
  const lineCounter = new LineCounter();
  let problem: { message: string; offset: number } | undefined;
  try {
    // The parser's own check for repeated keys compares every pair.
    const options = { lineCounter, merge: true, uniqueKeys: false, prettyErrors: false, logLevel: "error" } as const;
    const document = parseDocument(text, options);
    const [error] = document.errors;
    problem = error === undefined ? repeatedKey(document) : { message: error.message, offset: error.pos[0] };
    if (problem === undefined) return document.toJS({ maxAliasCount: 10_000 });
  } catch (error) {
    throw invalid(loc, `is not valid YAML or JSON: ${(error as Error).message}`);
  }
  const { line, col } = lineCounter.linePos(problem.offset);
  throw invalid(loc, `is not valid YAML or JSON at line ${line}, column ${col}: ${problem.message.slice(0, 200)}`);
}

function repeatedKey(document: Document): { message: string; offset: number } | undefined {
  let found: { message: string; offset: number } | undefined;
  visit(document, {
    Map(_key, { items }) {
      const seen = new Set<unknown>();
      for (const key of items.map((pair) => pair.key).filter(isScalar)) {
        if (seen.has(key.value)) found ??= { message: `the key "${key}" is repeated`, offset: key.range?.[0] ?? 0 };
        seen.add(key.value);
      }
    },
  });
  return found;
}
