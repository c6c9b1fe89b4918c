// Values for a JSON Schema: ordinary ones, those at its bounds, and those that break it.
import fc from "fast-check";

/** JSON text that no JavaScript value is written as. */
export class Literal {
  constructor(readonly text: string) {}
}

export function jsonOf(value: unknown): string {
  if (value instanceof Literal) return value.text;
  if (Array.isArray(value)) return `[${value.map(jsonOf)}]`;
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  return `{${Object.entries(value).map(([name, member]) => `${JSON.stringify(name)}:${jsonOf(member)}`)}}`;
}

const NAMES = ["__proto__", "constructor", "toString", "", "a\0b", "\ud800", "0", "a.b", "x-a"];

export const ODD_TEXTS = [
  ...NAMES,
  ...[
    " ",
    ".",
    "..",
    "-",
    "~",
    "*",
    "%",
    "_",
    "\\",
    "'",
    '"',
    ",",
    "\0",
    "\r\n",
    "\udc00x",
    "😀",
    "é",
    "\u2028",
    "\ufeff",
  ],
  ...["-1", "1e400", "9".repeat(30), "null", "true", "{}", "a".repeat(257), "é".repeat(256), "😀".repeat(256)],
  ...["app_", "ep_", "msg_", "src_", "atmpt_", "qtask_", "tok_"].flatMap((prefix) =>
    ["0", "z", "A"].map((digit) => prefix + digit.repeat(27)),
  ),
  `atmpt_${"0".repeat(22)}zzzzz`,
];

const ODD_NUMBERS = [0, -1, 0.5, 1e-9, 2 ** 15, 2 ** 31, 2 ** 53 - 1, 2 ** 53, 1e300].concat(
  ["-0", "1e400", "-1e400", "1.0", "9223372036854775808"].map((text) => new Literal(text)) as never[],
);

const DATES = [
  ...["2020-01-01T00:00:00Z", "2020-01-01T00:00Z", "2099-01-01", "1970-01-01T00:00:00Z", "1969-12-31T23:59:59.999Z"],
  ...["0000-01-01T00:00:00+23:59", "0001-01-01", "9999-12-31T23:59:59.999-23:59", "9999-12-31T24:00:00Z", "2027-02-30"],
];
const DURATIONS = ["5s", "1h", "0s", "1ms", "0.0001ms", "30d", "31d", "99999999d", "9007199254740991ms", "5"];

const odd = fc.constantFrom<unknown>(
  ...[null, true, false, [], {}, [[]], [null], [{}], { a: null }],
  ...[new Literal('{"__proto__":{"a":1}}'), new Literal(`${"[".repeat(250)}${"]".repeat(250)}`)],
);
const anyValue = fc.oneof(odd, fc.constantFrom(...ODD_TEXTS), fc.constantFrom(...ODD_NUMBERS));

const mapOf = (value: fc.Arbitrary<unknown>, names = NAMES) =>
  fc.array(fc.tuple(fc.constantFrom(...names), value), { maxLength: 3 }).map(Object.fromEntries);

/** For objects whose schema says nothing: filters, JSON Schemas, providers' rows. One part of an example is replaced. */
function damaged(example: unknown): fc.Arbitrary<unknown> {
  if (typeof example !== "object" || example === null || Object.keys(example).length === 0) return anyValue;
  return fc
    .constantFrom(...Object.keys(example))
    .chain((name) =>
      fc
        .oneof({ weight: 3, arbitrary: damaged(example[name]) }, { weight: 1, arbitrary: anyValue })
        .map((value) => Object.assign(Array.isArray(example) ? [...example] : { ...example }, { [name]: value })),
    );
}

/** By field name: values that mean something to the server, such as real ids. The first is the plainest. */
export type Hints = Record<string, unknown[]>;

const typesOf = (schema) => [schema.type ?? "object"].flat().filter((type) => type !== "null");

/** The least that the schema requires. */
export function plainValue(schema, hints: Hints, name = ""): unknown {
  if (schema.anyOf) return plainValue(schema.anyOf[0], hints, name);
  if (schema.enum) return schema.enum[0];
  if (hints[name]) return hints[name][0];
  const [type] = typesOf(schema);
  if (type === "string") return schema.format === "date-time" ? DATES[0] : schema.format ? DURATIONS[0] : "text";
  if (type === "array") return [plainValue(schema.items, hints)];
  if (type !== "object") return type === "boolean" ? true : (schema.minimum ?? 1);
  return Object.fromEntries(
    (schema.required ?? []).map((field) => [field, plainValue(schema.properties[field], hints, field)]),
  );
}

function ofType(type: string, schema, hints: Hints): fc.Arbitrary<unknown> {
  const { format, maxLength = 70_000, minimum = 0, maximum = 2 ** 31, maxItems = 2000 } = schema;
  if (type === "boolean") return fc.boolean();
  if (type === "integer" || type === "number")
    return fc.constantFrom(minimum, minimum + 1, minimum - 1, maximum, maximum + 1, ...ODD_NUMBERS);
  if (type === "string" && format) return fc.constantFrom(...(format === "date-time" ? DATES : DURATIONS));
  if (type === "string") {
    const longest = ["b".repeat(maxLength), "b".repeat(maxLength + 1), "語".repeat(maxLength)];
    return fc.oneof(fc.constantFrom("one", "two", ...longest), fc.constantFrom(...ODD_TEXTS));
  }
  if (type === "array") {
    const plain = plainValue(schema.items, hints);
    const full = (length) => Array.from({ length }, (_, at) => (plain === "text" ? `item${at}` : plain));
    const few = fc.array(valuesOf(schema.items, hints), { maxLength: 3 });
    return fc.oneof(
      { weight: 4, arbitrary: few },
      { weight: 1, arbitrary: fc.constantFrom(maxItems, maxItems + 1).map(full) },
    );
  }
  if (schema.properties) return objectsOf(schema, hints);
  const { additionalProperties: inner } = schema;
  return mapOf(typeof inner === "object" ? valuesOf(inner, hints) : anyValue);
}

/** The plain object with a few fields changed, so that one bad field does not hide what the others would do. */
function objectsOf(schema, hints: Hints, base = {}): fc.Arbitrary<unknown> {
  const plain = { ...(plainValue({ ...schema, type: "object" }, hints) as object), ...base };
  const fields = Object.entries(schema.properties).map(([name, field]) =>
    fc.tuple(fc.constant(name), valuesOf(field, hints, name)),
  );
  if (fields.length === 0) return mapOf(anyValue);
  return fc
    .array(fc.oneof(...fields), { minLength: 1, maxLength: 3 })
    .map((changes) => ({ ...plain, ...Object.fromEntries(changes) }));
}

export function valuesOf(schema, hints: Hints, name = "", base?: object): fc.Arbitrary<unknown> {
  if (schema.anyOf) return valuesOf(schema.anyOf[0], hints, name);
  const typed = base
    ? objectsOf(schema, hints, base)
    : schema.enum
      ? fc.constantFrom(...schema.enum)
      : fc.oneof(...typesOf(schema).map((type) => ofType(type, schema, hints)));
  const choices = [
    { weight: base ? 20 : 6, arbitrary: typed },
    { weight: 1, arbitrary: anyValue },
  ];
  for (const examples of hints[name] ? [hints[name]] : []) {
    choices.push({ weight: 6, arbitrary: fc.constantFrom(...examples) });
    if (typeof examples.at(-1) === "object")
      choices.push({ weight: 12, arbitrary: fc.oneof(...examples.map(damaged)) });
  }
  return fc.oneof(...choices);
}
