import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratchFolder } from "../support/harness.ts";

export function fileWith(content: string | Buffer, name = "input") {
  const file = join(scratchFolder(), name);
  writeFileSync(file, content);
  return file;
}

const utf16 = (text: string) => Buffer.from(`\uFEFF${text.replaceAll("\n", "\r\n")}`, "utf16le");

/** One text, as Windows, editors and people save it. */
export function savedForms(text: string) {
  return Object.entries({
    plain: text,
    crlf: text.replaceAll("\n", "\r\n"),
    bom: `\uFEFF${text}`,
    "no last newline": text.trimEnd(),
    "blank lines": `\n${text}\n \n`,
    "trailing spaces": text.replaceAll("\n", "  \n"),
    "utf-16le": utf16(text),
    "utf-16be": utf16(text).swap16(),
  });
}
