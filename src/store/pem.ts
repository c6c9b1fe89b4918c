import { existsSync, readFileSync } from "node:fs";
import { SettingError, type SettingName } from "../model/settings.ts";

/** A setting that holds PEM text, or names a file that does. */
export function readPem(name: SettingName, value: string | undefined): string | undefined {
  if (value === undefined || value.includes("-----BEGIN")) return value;
  if (!existsSync(value)) throw new SettingError(name, `names a file that does not exist: ${value}`);
  const text = readFileSync(value, "utf8");
  if (!text.includes("-----BEGIN CERTIFICATE")) throw new SettingError(name, `names no PEM certificate: ${value}`);
  return text;
}
