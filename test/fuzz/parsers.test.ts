import { isUtf8 } from "node:buffer";
import { Ajv2020 } from "ajv/dist/2020.js";
import fc from "fast-check";
import { expect, test } from "vitest";
import { parseJson, parseMessage } from "../../src/api/json.ts";
import { parseRetryAfter } from "../../src/egress/retry-after.ts";
import { HookwrightError } from "../../src/model/errors.ts";
import { compileFilter } from "../../src/model/filter.ts";
import { parseDuration } from "../../src/model/units.ts";
import { paginate } from "../../src/service/paging.ts";
import { iteratorOf, stretchOf } from "../../src/service/pull-cursor.ts";
import { entriesOf } from "../cli/access-log/entries.ts";
import { queryOnce } from "../support/postgres.ts";
import { runs, TIMEOUT } from "./runs.ts";

const options = { timeout: TIMEOUT };
const REFUSED = Symbol("refused");

function orRefused(read: () => unknown, refusal: new (...args) => Error = HookwrightError) {
  try {
    return read();
  } catch (error) {
    if (error instanceof refusal) return REFUSED;
    throw error;
  }
}

const documents = fc
  .tuple(fc.jsonValue({ stringUnit: "binary", maxDepth: 4 }), fc.constantFrom("", " ", "\r\n\t"))
  .map(([value, indent]) => JSON.stringify({ value }, null, indent));

test("a request's payload is cut out exactly, and damaged bytes are judged as JSON.parse judges them", options, () => {
  const damage = fc.array(fc.tuple(fc.nat(), fc.oneof(fc.nat(255), fc.constantFrom(...Buffer.from('"\\{}[],:0e-')))), {
    maxLength: 2,
  });
  const property = fc.property(documents, documents, damage, (payload, other, changes) => {
    const bytes = Buffer.from(`{"payload":${other},"a":${other}, "p\\u0061yload" : ${payload} }`);
    expect(String(parseMessage(bytes).payload.bytes)).toBe(payload);
    for (const [position, byte] of changes) bytes[position % bytes.length] = byte;
    const expected = isUtf8(bytes) ? orRefused(() => JSON.parse(String(bytes)), SyntaxError) : REFUSED;
    expect(orRefused(() => parseJson(bytes))).toStrictEqual(expected);
    const message = orRefused(() => parseMessage(bytes));
    if (expected === REFUSED) expect(message).toBe(REFUSED);
    else if (message.payload)
      expect(JSON.stringify(JSON.parse(message.payload.bytes))).toBe(JSON.stringify(expected.payload));
  });
  fc.assert(property, runs(300));
});

const scalars = fc.constantFrom(0, 1, 1.5, -1, "", "1", "a", "ab", true, false, null);
const BOUNDS = { gt: "exclusiveMinimum", gte: "minimum", lt: "exclusiveMaximum", lte: "maximum" };
const conditions = fc
  .tuple(
    fc.constantFrom("a", "b", "a.a", "a.b"),
    fc.oneof(
      fc.record({ eq: scalars }),
      fc.record({ in: fc.uniqueArray(scalars, { minLength: 1, maxLength: 3 }) }),
      fc.record({ contains: scalars }),
      fc.record({ prefix: fc.constantFrom("", "a", "ab") }),
      fc.record({ exists: fc.boolean() }),
      fc.dictionary(fc.constantFrom(...Object.keys(BOUNDS)), fc.constantFrom(0, 1, 1.5), { minKeys: 1, maxKeys: 2 }),
    ),
  )
  .map(([field, operators]) => ({ field, ...operators }));
const { filters, payloads } = fc.letrec((tie) => {
  const few = (name: string) => fc.array(tie(name), { minLength: 1, maxLength: 3 });
  const groups = [{ and: few("filters") }, { or: few("filters") }, { not: tie("filters") }].map((one) =>
    fc.record(one),
  );
  return {
    filters: fc.oneof({ maxDepth: 3, depthIdentifier: "filter" }, conditions, ...groups),
    values: fc.oneof({ maxDepth: 2 }, scalars, few("values"), tie("payloads")),
    payloads: fc.record({ a: tie("values"), b: tie("values") }, { requiredKeys: [] }),
  };
});

/** The JSON Schema that says the same. */
function schemaOf({ and, or, not, field, ...operators }) {
  if (not) return { not: schemaOf(not) };
  if (!field) return and ? { allOf: and.map(schemaOf) } : { anyOf: or.map(schemaOf) };
  const tests = Object.entries(operators).map(([name, operand]) => {
    if (name in BOUNDS) return { type: "number", [BOUNDS[name]]: operand };
    const contains = { type: "array", contains: { const: operand } };
    const prefix = { type: "string", pattern: `^${operand}` };
    return { eq: { const: operand }, in: { enum: operand }, exists: {}, contains, prefix }[name];
  });
  const within = (inner, key) => ({ type: "object", required: [key], properties: { [key]: inner } });
  const schema = field.split(".").reduceRight(within, { allOf: tests });
  return operators.exists === false ? { not: schema } : schema;
}

test("a filter selects what the same condition selects as a JSON Schema", options, () => {
  const ajv = new Ajv2020({ strict: false, meta: false, validateSchema: false });
  const property = fc.property(filters, fc.array(payloads, { minLength: 10 }), (filter, samples) => {
    const [ours, theirs] = [compileFilter(filter, []), ajv.compile(schemaOf(filter))];
    expect(samples.map((payload) => ours(payload))).toEqual(samples.map((payload) => theirs(payload)));
    ajv.removeSchema();
  });
  fc.assert(property, runs(100));
});

test("anything given as a filter is refused, or judges any payload", options, () => {
  const key = fc.constantFrom("field", "and", "or", "not", "eq", "in", "gt", "prefix", "exists", "__proto__", "a");
  const junk = fc.anything({ key, values: [scalars, conditions], maxDepth: 3, maxKeys: 2 });
  const property = fc.property(junk, fc.jsonValue({ maxDepth: 2 }), (filter, payload) => {
    const matches = orRefused(() => compileFilter(filter, []));
    return matches === REFUSED || typeof matches(payload) === "boolean";
  });
  fc.assert(property, runs(300));
});

test("iterators lead through any names once, forwards and back", options, async () => {
  const names = fc.uniqueArray(fc.stringMatching(/^[-a._0]{1,3}$/), { minLength: 1, maxLength: 12 });
  const property = fc.asyncProperty(names, fc.integer({ min: 1, max: 5 }), fc.boolean(), async (all, limit, down) => {
    const inOrder = (descending: boolean) => (descending ? all.toSorted().reverse() : all.toSorted());
    const read = async ({ limit, descending, past }) =>
      inOrder(descending)
        .filter((name) => past === undefined || (descending ? name < past : name > past))
        .slice(0, limit);
    const pager = { descending: down, parse: String, cursorOf: String, view: String, read };
    const pages = [await paginate({ limit }, pager)];
    while (!pages.at(-1).done) pages.push(await paginate({ limit, iterator: pages.at(-1).iterator }, pager));
    expect(pages.flatMap(({ data }) => data)).toEqual(inOrder(down));
    for (const [index, { prevIterator: iterator }] of pages.entries())
      expect((await paginate({ limit, iterator }, pager)).data).toEqual(pages[index - 1]?.data ?? []);
  });
  await fc.assert(property, runs(100));
});

test("a pull iterator reads back as it was written, and a damaged one stays within its endpoint", options, () => {
  const label = fc.option(fc.string({ unit: "grapheme", minLength: 1 }), { nil: undefined });
  const property = fc.property(
    fc.nat(),
    fc.nat(),
    label,
    label,
    fc.nat(),
    fc.string(),
    (from, more, type, channel, at, junk) => {
      const stretch = { endpointKey: 7, from, to: from + more, eventTypes: type && [type], channel };
      const text = iteratorOf(stretch);
      expect(stretchOf(text, 7, stretch.to)).toEqual(stretch);
      const cut = at % text.length;
      const read = orRefused(() => stretchOf(text.slice(0, cut) + junk + text.slice(cut + 1), 7, stretch.to));
      return read === REFUSED || (read.endpointKey === 7 && read.from <= read.to && read.to <= stretch.to);
    },
  );
  fc.assert(property, runs(300));
});

test("Retry-After agrees with Date in each of RFC 9110's three forms", options, () => {
  const now = Date.UTC(2027, 0, 2);
  const dates = fc.date({ min: new Date("1980-01-01"), max: new Date("2076-01-01"), noInvalidDate: true });
  const weekdays = new Intl.DateTimeFormat("en", { weekday: "long", timeZone: "UTC" });
  const property = fc.property(dates, fc.string(), (date, junk) => {
    const [weekday, day, month, year, time] = date.toUTCString().split(/,? /);
    const forms = [
      date.toUTCString(),
      `${weekdays.format(date)}, ${day}-${month}-${year.slice(2)} ${time} GMT`,
      `${weekday} ${month} ${day.replace(/^0/, " ")} ${time} ${year}`,
    ];
    for (const form of forms) expect(parseRetryAfter(form, now)).toBe(Math.max(0, Date.parse(forms[0]) - now));
    return (parseRetryAfter(junk, now) ?? 0) >= 0;
  });
  fc.assert(property, runs(200));
});

test(
  "an access log's fields read back from nginx's escapes, and a damaged line is reported, not misread",
  options,
  async () => {
    const escaped = (text: string) =>
      Buffer.from(text)
        .toString("latin1")
        .replace(/[^ -~]|["\\]/g, (byte) => `\\x${byte.charCodeAt(0).toString(16).toUpperCase().padStart(2, "0")}`);
    const texts = fc.string({ unit: fc.constantFrom(...' "\\[]-x2é😀'), minLength: 2 });
    const times = fc.integer({ min: 1e9, max: 4e9 }).map((seconds) => new Date(seconds * 1000));
    const damage = fc.tuple(fc.nat(), fc.string({ unit: "binary" }));
    const property = fc.asyncProperty(texts, texts, times, damage, async (agent, referer, time, [position, junk]) => {
      const stamp = time.toUTCString().replace(/^.{5}(\d+) (\w+) (\d+) (\S+) GMT/, "$1/$2/$3:$4 +0000");
      const path = `/a${agent.replaceAll(" ", "")}`;
      const line = `192.0.2.1 - - [${stamp}] "POST ${escaped(path)}?b HTTP/1.1" 204 0 "${escaped(referer)}" "${escaped(agent)}"`;
      expect(await entriesOf(line)).toMatchObject([{ time: time.getTime(), path, status: 204 }]);
      const at = position % line.length;
      const bad = [];
      const log = `${line.slice(0, at)}${junk.replaceAll("\n", "")}${line.slice(at + 1)}\n${line}`;
      const entries = await entriesOf(log, { onBadLine: (one) => bad.push(one) });
      expect(bad.map(({ message }) => message.slice(0, 7))).toEqual(entries.length === 2 ? [] : ["Line 1 "]);
      expect(entries.at(-1)).toMatchObject({ time: time.getTime(), path, status: 204 });
      for (const entry of entries) expect(`${entry.path}`).not.toMatch(/\p{Cc}/u);
    });
    await fc.assert(property, runs(100));
  },
);

test("durations agree with PostgreSQL's intervals", options, async () => {
  const amounts = fc.stringMatching(/^\d{1,6}(\.\d{1,3})?$/);
  const units = fc.constantFrom("ms", "s", "m", "h", "d", "MS", " s", "  H");
  const texts = fc.sample(fc.tuple(amounts, units), runs(500)).map((parts) => parts.join(""));
  const rows = await queryOnce(
    process.env.HOOKWRIGHT_TEST_POSTGRES,
    "select text, (extract(epoch from text::interval) * 1000)::float8 as ms from unnest($1::text[]) text",
    [texts],
  );
  expect(rows).toHaveLength(texts.length);
  // Ours are whole milliseconds.
  expect(rows.filter(({ text, ms }) => !(Math.abs(parseDuration(text) - ms) <= 0.501))).toEqual([]);
});
