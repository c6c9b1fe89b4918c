export interface Token {
  kind: "key" | "string" | "literal" | "plain";
  text: string;
}

const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|[{[]\s*[}\]]|[{}[\],:]|[^\s{}[\],:"]+/g;
/** Deeper levels are not indented further, or the text would grow with the square of the depth. */
const DEEPEST = 24;

export function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** Indents valid JSON by changing only its white space, so numbers, escapes and the order of keys stay as sent. */
export function layOut(json: string): Token[] {
  const pieces = json.match(TOKEN) ?? [];
  let depth = 0;
  const newLine = (): string => `\n${"  ".repeat(Math.min(depth, DEEPEST))}`;
  return pieces.map((text, index): Token => {
    if (text.startsWith('"')) return { kind: pieces[index + 1] === ":" ? "key" : "string", text };
    if (text === "{" || text === "[") {
      depth++;
      return { kind: "plain", text: text + newLine() };
    }
    if (text === "}" || text === "]") {
      depth--;
      return { kind: "plain", text: newLine() + text };
    }
    if (text === ",") return { kind: "plain", text: text + newLine() };
    if (text === ":") return { kind: "plain", text: ": " };
    return /^[{[]/.test(text) ? { kind: "plain", text: text.replace(/\s/g, "") } : { kind: "literal", text };
  });
}

export function pretty(value: unknown): string {
  return JSON.stringify(value, null, 2);
}
