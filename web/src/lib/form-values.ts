import { fieldError } from "../api/errors.ts";

/** Reads a form's fields as the API wants them. An empty field is null. */
export class FormValues {
  readonly #data: FormData;

  constructor(form: HTMLFormElement) {
    this.#data = new FormData(form);
  }

  text(name: string): string {
    return String(this.#data.get(name) ?? "").trim();
  }

  optional(name: string): string | null {
    return this.text(name) || null;
  }

  number(name: string): number | null {
    return this.text(name) ? Number(this.text(name)) : null;
  }

  date(name: string): string | null {
    return this.text(name) ? new Date(this.text(name)).toISOString() : null;
  }

  checked(name: string): boolean {
    return this.#data.has(name);
  }

  /** Every value of that name, each split at commas and white space. */
  list(name: string): string[] | null {
    const items = this.#data
      .getAll(name)
      .flatMap((value) => String(value).split(/[\s,]+/))
      .filter(Boolean);
    return items.length > 0 ? [...new Set(items)] : null;
  }

  object(name: string): Record<string, unknown> | null {
    if (!this.text(name)) return null;
    try {
      return JSON.parse(this.text(name));
    } catch (error) {
      throw fieldError(name, `is not valid JSON: ${(error as Error).message}`);
    }
  }
}
