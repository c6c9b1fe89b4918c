import fc from "fast-check";
import { parseTree } from "jsonc-parser";
import { expect, test } from "vitest";
import {
  JsonSyntaxError,
  scanDocument,
  scanElements,
  scanListed,
  scanMembers,
  scanValue,
} from "../../src/model/json-scan.ts";

const runs = { seed: 20270102, numRuns: 2000 };
const bytes = (text) => Buffer.from(text);
const cut = (buffer, { start, end }) => buffer.toString("utf8", start, end);
const documents = fc
  .tuple(fc.jsonValue({ stringUnit: "binary" }), fc.constantFrom("", " ", "\t", "\r\n"))
  .map(([value, indent]) => JSON.stringify(value, null, indent));

function expectAgreement(text) {
  const buffer = bytes(text);
  let isValid = true;
  try {
    JSON.parse(buffer.toString());
  } catch {
    isValid = false;
  }
  for (const scan of [scanDocument, scanMembers, scanElements]) {
    if (isValid) scan(buffer, 100);
    else expect(() => scan(buffer, 100), text).toThrow(JsonSyntaxError);
  }
}

test("agrees with JSON.parse on every short run of tokens", () => {
  const tokens = [...'{}[]",:\\-+.01eE u', "true", "nul", '"a"', "\n", "\0"];
  for (const a of ["", ...tokens]) for (const b of ["", ...tokens]) for (const c of tokens) expectAgreement(a + b + c);
});

test("agrees with JSON.parse on damaged documents", () => {
  const insertions = fc.constantFrom("", ...'{}[]",:\\-+.0e \n\x01\x7fé', "\\u12", "\\u00e9", "\\/", "\\x");
  fc.assert(
    fc.property(documents, fc.nat(), fc.nat(2), insertions, (text, position, removed, inserted) => {
      const at = position % (text.length + 1);
      expectAgreement(text.slice(0, at) + inserted + text.slice(at + removed));
    }),
    runs,
  );
});

test("judges every byte at every place of a long string", () => {
  for (let byte = 0; byte < 256; byte++) {
    for (let at = 1; at < 14; at++) {
      const buffer = bytes(`"${"x".repeat(13)}"`).fill(byte, at, at + 1);
      expectAgreement(buffer.toString("latin1"));
    }
  }
});

test("finds the same spans as jsonc-parser", () => {
  fc.assert(
    fc.property(documents, (text) => {
      const buffer = bytes(text);
      const tree = parseTree(text);
      const source = ({ offset, length }) => text.slice(offset, offset + length);
      expect(scanMembers(buffer, 100)?.map((member) => [member.name, cut(buffer, member)])).toEqual(
        tree.type === "object"
          ? tree.children.map(({ children }) => [children[0].value, source(children[1])])
          : undefined,
      );
      expect(scanElements(buffer, 100)?.map((span) => cut(buffer, span))).toEqual(
        tree.type === "array" ? tree.children.map(source) : undefined,
      );
    }),
    runs,
  );
});

test("scans a list of objects in one pass as it would in three, damaged or not", () => {
  const texts = (buffer, members) => members?.map((member) => [member.name, cut(buffer, member)]);
  const inThree = (buffer) => {
    const list = scanMembers(buffer, 6)?.findLast(({ name }) => name === "list");
    return list && scanElements(buffer, 6, list)?.map((span) => texts(buffer, scanMembers(buffer, 6, span)));
  };
  const inOne = (buffer) => scanListed(buffer, 6, "list", (members) => texts(buffer, members));
  const outcome = (scan, buffer) => {
    try {
      return scan(buffer);
    } catch (error) {
      return error.name;
    }
  };
  const value = fc.oneof(
    documents,
    fc.array(documents, { maxLength: 4 }).map((items) => `[ ${items.join(" ,")}]`),
  );
  const member = fc.tuple(fc.constantFrom('"list"', '"l\\u0069st"', '"other"'), value).map((pair) => pair.join(" : "));
  fc.assert(
    fc.property(fc.array(member, { maxLength: 3 }), fc.nat(), fc.nat(1), (members, position, removed) => {
      const text = `{${members.join()}}`;
      const at = position % text.length;
      const buffer = bytes(text.slice(0, at) + text.slice(at + removed));
      expect(outcome(inOne, buffer)).toEqual(outcome(inThree, buffer));
    }),
    { ...runs, numRuns: 500 },
  );
});

test("decodes names, keeps repeats, and scans within a span", () => {
  const buffer = bytes('\ufeff {"p\\u0061y": [1.0, {"a":9007199254740993}] , "pay":"é"}\r\n');
  const members = scanMembers(buffer, 3);
  expect(members.map(({ name }) => name)).toEqual(["pay", "pay"]);
  expect(scanElements(buffer, 2, members[0]).map((span) => cut(buffer, span))).toEqual([
    "1.0",
    '{"a":9007199254740993}',
  ]);
  expect(scanDocument(buffer, 3)).toEqual({ start: 4, end: buffer.length - 2 });
  expect(() => scanElements(buffer, 3, { ...members[0], end: members[0].end - 1 })).toThrow("the end of the input");
  expect(scanValue(new Uint8Array(bytes("x [1] 2")), 1, 1)).toBe(5);
});

test("names the cause and the offset", () => {
  expect(() => scanDocument(bytes('{"é":1,}'), 9)).toThrow("at byte 8: expected a name in double quotes, found '}'");
  expect(() => scanDocument(bytes('{"a":[[]]}'), 2)).toThrow("nested deeper than 2 levels at byte 6");
});

test("deep nesting needs no call stack", () => {
  const depth = 200_000;
  expect(scanDocument(bytes("[".repeat(depth) + "]".repeat(depth)), depth).end).toBe(2 * depth);
});
