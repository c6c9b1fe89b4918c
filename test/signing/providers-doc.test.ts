import { expect, test } from "vitest";
import { renderProvidersDoc } from "../../scripts/providers-doc.ts";

test("docs/providers.md is current", async () => {
  await expect(renderProvidersDoc()).toMatchFileSnapshot("../../docs/providers.md");
});
