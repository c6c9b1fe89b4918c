import { expect, test } from "vitest";
import { parse } from "yaml";
import { eventTypesFromOpenApi } from "../../src/service/catalog/openapi.ts";
import { compileSchema } from "../../src/service/catalog/schema.ts";

const YAML = `openapi: 3.1.0
webhooks:
  invoice.paid:
    post:
      description: |
        Paid
        in full
      deprecated: true
      x-svix-group-name: billing
      x-svix-feature-flags: [beta]
      requestBody:
        $ref: "#/components/requestBodies/Invoice"
  A ping:
    post: { operationId: ping, summary: Hello }
components:
  requestBodies:
    Invoice:
      content:
        application/json; charset=utf-8:
          schema: { $ref: "#/components/schemas/Invoice" }
          examples:
            small: { value: { due: 2027-01-02, $ref: data } }
  schemas:
    Unused: { type: string }
    Invoice:
      properties:
        example: { $ref: "#/components/schemas/Line" }
    Line:
      required: [sku]
      properties:
        part: { $ref: "#/components/schemas/Line" }
`;

const withBody = (media) => ({
  webhooks: { a: { post: { requestBody: { content: { "application/json": media } } } } },
});

test("imports webhooks with schemas that stand alone", () => {
  const [invoice, ping] = eventTypesFromOpenApi({ specRaw: YAML });
  const line = { $ref: "#/definitions/Line" };
  const schema = {
    properties: { example: line },
    definitions: { Line: { required: ["sku"], properties: { part: line } } },
    examples: [{ due: "2027-01-02", $ref: "data" }],
  };
  expect(invoice).toEqual({
    name: "invoice.paid",
    description: "Paid\nin full\n",
    deprecated: true,
    groupName: "billing",
    featureFlags: ["beta"],
    schemas: { 1: schema },
  });
  expect(ping).toEqual({ name: "ping", description: "Hello", deprecated: false });
  const check = compileSchema(invoice.schemas?.[1], ["schema"]);
  expect(() => check({ example: { sku: 1, part: {} } }, ["data"])).toThrow("example.part.sku: is required");
});

test.each([
  { specRaw: `\uFEFF${YAML.replaceAll("\n", "\r\n")}` },
  { specRaw: YAML.replace("webhooks:", "x-webhooks:"), spec: null },
  { specRaw: `\uFEFF${JSON.stringify(parse(YAML), null, "\t")}` },
  { spec: parse(YAML) },
])("spelling %# gives the same result", (input) => {
  expect(eventTypesFromOpenApi(input)).toEqual(eventTypesFromOpenApi({ specRaw: YAML }));
});

test("keeps an embedded schema's own references, and its example", () => {
  const schema = { items: { $ref: "#/$defs/a" }, $defs: { a: { type: "string" } }, example: ["x"] };
  expect(eventTypesFromOpenApi({ spec: withBody({ schema }) })[0].schemas).toEqual({
    1: { ...schema, examples: [["x"]] },
  });
});

const bomb = Array.from({ length: 30 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]`).join("\n");

test.each([
  [{}, "exactly one"],
  [{ spec: {}, specRaw: "{}" }, "exactly one"],
  [{ specRaw: "" }, "must be an OpenAPI document"],
  [{ specRaw: "a: 1\r\nb: c: d\r\n" }, "line 2"],
  [{ specRaw: '{\n"a": 1\n"b": 2}' }, /line [23]/],
  [{ specRaw: "webhooks:\n  a: 1\n  a: 2" }, 'line 3, column 3: the key "a" is repeated'],
  [{ specRaw: Buffer.from(YAML, "utf16le").toString() }, "UTF-16"],
  [{ specRaw: "a: &a [*a]" }, "deeper"],
  [{ specRaw: `a0: &a0 [x]\n${bomb}` }, "alias"],
  [{ specRaw: "[".repeat(20_000) }, "not valid YAML"],
  [{ spec: { paths: {} } }, "nothing under"],
  [{ spec: { webhooks: { "a b": { post: {} } } } }, "spec.webhooks.a b: needs a name"],
  [{ spec: { webhooks: { a: { $ref: "#/webhooks/a" } } } }, "back to itself"],
  [{ spec: withBody({ schema: { items: { $ref: "./pet.yaml" } } }) }, "nothing is fetched"],
])("refuses document %#", (input, message) => expect(() => eventTypesFromOpenApi(input)).toThrow(message));
