import { type Static, type TOptional, type TProperties, type TSchema, type TUnsafe, Type } from "typebox";
import { LIMITS } from "../limits.ts";
import { NAME, NAME_LENGTH, NAME_RULE } from "../names.ts";

export type { Static };

/** `expected` completes "must be ..." when a value fails the pattern or format. */
function text(pattern: string, maxLength: number, expected: string): TUnsafe<string> {
  return Type.Unsafe<string>({ type: "string", pattern, maxLength, "x-expected": expected });
}

export function nullable<T extends TSchema>(schema: T): TUnsafe<Static<T> | null> {
  const { type, enum: choices } = schema as { type?: string | string[]; enum?: unknown[] };
  const allowed = choices ? { enum: [...choices, null] } : {};
  return Type.Unsafe({ ...schema, ...allowed, type: [type ?? [], "null"].flat() });
}

/** May be left out or be null. */
export function maybe<T extends TSchema>(schema: T): TOptional<TUnsafe<Static<T> | null>> {
  return Type.Optional(nullable(schema));
}

export function choice<const T extends string | number>(values: readonly T[], description?: string): TUnsafe<T> {
  return Type.Unsafe<T>({
    type: typeof values[0] === "number" ? "integer" : "string",
    enum: values,
    ...(description && { description }),
  });
}

export function described<T extends TSchema>(schema: T, description: string): TUnsafe<Static<T>> {
  return Type.Unsafe({ ...schema, description });
}

export function setOf<T extends TSchema>(item: T, minItems: number, maxItems: number): TUnsafe<Array<Static<T>>> {
  return Type.Unsafe({ type: "array", items: item, minItems, maxItems, uniqueItems: true });
}

export const Name = text(NAME.source, NAME_LENGTH, NAME_RULE);
export const NamePattern = text(
  "^(?!\\.\\.?$)[\\w.*/:-]+$",
  NAME_LENGTH,
  `${NAME_RULE}; "*" matches anything, and a provider's types may hold "/" and ":"`,
);
export const Channel = text("^[\\w.:+-]+$", 128, '1 to 128 letters, digits, "_", ".", ":", "+" or "-"');
export const Tag = text("^[\\w./\\\\#-]+$", 128, '1 to 128 letters, digits, "_", ".", "/", "\\", "#" or "-"');

export function uid(prefix: string): TUnsafe<string> {
  return text(`^(?!\\.\\.?$|${prefix})[\\w.-]+$`, NAME_LENGTH, `${NAME_RULE}, and not begin with "${prefix}"`);
}

export function givenId(prefix: string): TUnsafe<string> {
  return text(`^${prefix}[A-Za-z0-9]{21,27}$`, 32, `"${prefix}" and 21 to 27 letters or digits`);
}

export function line(maxLength: number): TUnsafe<string> {
  return text("^[^\\x00-\\x1f\\p{Cs}]+$", maxLength, `1 to ${maxLength} characters on one line`);
}

/** The library takes a Date too. */
export const DateIn = Type.Unsafe<string | Date>({
  type: "string",
  format: "date-time",
  "x-expected": "a date such as 2027-01-31T12:00:00Z",
});
export const DateOut = Type.String({ format: "date-time" });
export const Duration = Type.Unsafe<string>({
  type: "string",
  format: "duration-text",
  "x-expected": 'a duration such as "250ms", "5s", "5m", "2h" or "30d"',
});
export const StringMap = Type.Unsafe<Record<string, string>>({
  type: "object",
  additionalProperties: { type: "string" },
});
export const JsonObject = Type.Unsafe<Record<string, unknown>>({ type: "object", additionalProperties: true });
export const ThrottleRate = Type.Integer({
  minimum: 0,
  maximum: 65535,
  description: "Messages a second; 0 is no limit",
});
export const Flag = Type.Optional(Type.Boolean());

export const pageFields = {
  limit: Type.Optional(Type.Integer({ minimum: 1, maximum: LIMITS.pageSize, description: "50 unless given" })),
  iterator: maybe(described(line(300), "A page's `iterator` or `prevIterator`")),
};
export const orderedPageFields = { ...pageFields, order: Type.Optional(choice(["ascending", "descending"])) };
export const PageQuery = Type.Object(orderedPageFields);
export type PageQuery = Static<typeof PageQuery>;

export const windowFields = { since: maybe(DateIn), until: maybe(DateIn) };

export interface Page<T> {
  data: T[];
  iterator: string | null;
  prevIterator: string | null;
  done: boolean;
}

/** An object that the OpenAPI file lists under a name of its own. */
export function named<Properties extends TProperties>(title: string, properties: Properties): Type.TObject<Properties> {
  return Type.Object(properties, { title });
}

export function pageOf<T extends TSchema>(item: T): TUnsafe<Page<Static<T>>> {
  const cursor = nullable(Type.String());
  const properties = { data: Type.Array(item), iterator: cursor, prevIterator: cursor, done: Type.Boolean() };
  return Type.Unsafe(named(`List${(item as { title?: string }).title}`, properties));
}
