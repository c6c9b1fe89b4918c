/** Control characters, line separators, and the marks that reorder text. */
const ACTIVE = /[\p{Cc}\u2028\u2029\p{Bidi_Control}]/gu;
const SHORT_ESCAPES: Record<string, string> = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };

export function unicodeEscape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

/** Spells what a terminal would act on as JSON does, so compact JSON keeps its meaning. */
export function inert(text: string): string {
  return text.replace(ACTIVE, (mark) => SHORT_ESCAPES[mark] ?? unicodeEscape(mark));
}
