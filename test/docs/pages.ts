import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../../", import.meta.url));

/** Every Markdown file of the manual, as a path from the root. */
export const PAGES = [".", "docs", "examples/nextjs"].flatMap((folder) =>
  readdirSync(join(ROOT, folder))
    .filter((name) => name.endsWith(".md"))
    .map((name) => join(folder, name)),
);

export interface Sample {
  page: string;
  /** Of the code's first line. */
  line: number;
  /** The heading above it. */
  section: string;
  language: string;
  code: string;
}

const FENCED = /^( *)```(\w*)\n([\s\S]*?)^\1```$/gm;
const HEADING = /^#+ (.*)$/gm;

const read = (page: string) => readFileSync(join(ROOT, page), "utf8");
const headingsIn = (text: string) => [...text.replace(FENCED, "").matchAll(HEADING)].map(([, title]) => title);

export const proseOf = (page: string) => read(page).replace(FENCED, "");
export const headingsOf = (page: string) => headingsIn(read(page));

export function samplesOf(page: string, ...languages: string[]): Sample[] {
  const text = read(page);
  return [...text.matchAll(FENCED)]
    .filter(([, , language]) => languages.includes(language))
    .map(({ 1: indent, 2: language, 3: code, index }) => ({
      page,
      line: text.slice(0, index).split("\n").length + 1,
      section: headingsIn(text.slice(0, index)).at(-1) ?? "",
      language,
      code: code.replace(new RegExp(`^${indent}`, "gm"), ""),
    }));
}

/** The code of a page's samples in one language, or of those under one heading. */
export function codeOf(page: string, language: string, section?: string): string[] {
  const samples = samplesOf(page, language).filter((sample) => section === undefined || sample.section === section);
  if (samples.length === 0) throw new Error(`${page} has no ${language} sample under ${section ?? "any heading"}`);
  return samples.map(({ code }) => code);
}
