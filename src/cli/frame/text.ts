import { inert } from "../../model/text.ts";

/** Colour travels beside the text, never in it, so that every string can be made harmless as it is written. */
export interface Styled {
  text: string;
  code: number;
}

export type Text = string | number | Styled | null | undefined | false | readonly Text[];

const style =
  (code: number) =>
  (text: string | number): Styled => ({ text: String(text), code });

export const bold = style(1);
export const dim = style(2);
export const red = style(31);
export const green = style(32);
export const yellow = style(33);
export const cyan = style(36);

export function render(text: Text, colour = false): string {
  if (text === null || text === undefined || text === false) return "";
  if (typeof text !== "object") return inert(String(text));
  if (!("code" in text)) return text.map((part) => render(part, colour)).join("");
  return colour ? `\x1b[${text.code}m${inert(text.text)}\x1b[0m` : inert(text.text);
}

const WIDE = /[\p{Emoji_Presentation}\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\uff01-\uff60]/gu;

/** The columns that it takes on a terminal. */
export function widthOf(text: Text): number {
  return [...render(text).replace(/\p{M}/gu, "").replace(WIDE, "  ")].length;
}

export function shorten(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1).toWellFormed()}…` : text;
}

export function formatCount(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ",");
}

/** "1 message", "1,200 messages". */
export function plural(count: number, one: string, many = `${one}s`): string {
  return `${formatCount(count)} ${count === 1 ? one : many}`;
}

export function formatBytes(bytes: number): string {
  const power = Math.min(4, Math.floor(Math.log10(Math.max(1, bytes)) / 3));
  return power === 0 ? `${bytes} B` : `${(bytes / 1000 ** power).toFixed(1)} ${"kMGT"[power - 1]}B`;
}

/** Rounded for reading: "12ms", "1.5s", "4m", "3h", "2d". */
export function formatSpan(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)}ms`;
  if (ms < 120_000) return `${Number((ms / 1000).toFixed(ms < 10_000 ? 1 : 0))}s`;
  if (ms < 7_200_000) return `${Math.round(ms / 60_000)}m`;
  return ms < 172_800_000 ? `${Math.round(ms / 3_600_000)}h` : `${Math.round(ms / 86_400_000)}d`;
}

/** UTC to the second, as `--since` takes it back. */
export function formatTime(time: string | number): string {
  return `${new Date(time).toISOString().slice(0, 19)}Z`;
}
