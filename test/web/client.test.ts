// To write the file anew: npm run generate
import openapiTS, { astToString } from "openapi-typescript";
import { expect, test } from "vitest";
import { startNode } from "../support/harness.ts";

const HEADER = "// Generated from the OpenAPI file by `npm run generate`. Do not edit.\n\n";

test("the dashboard's client is generated from the current OpenAPI file", async () => {
  const { api } = await startNode("sqlite", { start: false });
  const { body: document } = await api("GET", "openapi.json");
  // Every route is refused in the same two shapes, and the page reads those in one place.
  for (const operation of Object.values<object>(document.paths).flatMap(Object.values)) {
    delete operation.responses[422];
    delete operation.responses.default;
  }
  const types = astToString(await openapiTS(document, { silent: true, defaultNonNullable: false }));
  await expect(HEADER + types).toMatchFileSnapshot("../../web/src/api/schema.d.ts");
});
