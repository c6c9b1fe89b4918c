import { readFileSync, statSync } from "node:fs";
import type { BrandOut } from "../model/schemas/access.ts";
import { SettingError, type Settings } from "../model/settings.ts";
import { KIB } from "../model/units.ts";

const LARGEST_LOGO = 256 * KIB;

/** By what the file holds, as Latin-1, since its name may say anything. */
const IMAGE_TYPES: Array<[string, RegExp]> = [
  ["image/png", /^\x89PNG\r\n/],
  ["image/jpeg", /^\xff\xd8\xff/],
  ["image/webp", /^RIFF.{4}WEBP/s],
  ["image/svg+xml", /^(?:\xef\xbb\xbf)?\s*(?=<)(?!<!doctype html|<html).*?<svg[\s>]/is],
];

function readLogo(path: string): string {
  const refuse = (problem: string): SettingError => new SettingError("brandLogo", `names ${path}, which ${problem}`);
  let bytes: Buffer | undefined;
  try {
    if (statSync(path).size <= LARGEST_LOGO) bytes = readFileSync(path);
  } catch (error) {
    throw refuse(`cannot be read (${(error as NodeJS.ErrnoException).code})`);
  }
  if (!bytes) throw refuse(`is larger than ${LARGEST_LOGO / KIB} KiB`);
  const text = bytes.toString("latin1");
  const [type] = IMAGE_TYPES.find(([, pattern]) => pattern.test(text)) ?? [];
  if (!type) throw refuse("is no SVG, PNG, JPEG or WebP image");
  return `data:${type};base64,${bytes.toString("base64")}`;
}

/** The operator's name, colour and logo. The logo is a data: URL, so an SVG is only ever an image, never a page. */
export class Branding {
  readonly brand: BrandOut;

  constructor({ settings: { brandName, brandColor, brandLogo } }: { settings: Settings }) {
    this.brand = { name: brandName ?? null, color: brandColor ?? null, logo: brandLogo ? readLogo(brandLogo) : null };
  }
}
