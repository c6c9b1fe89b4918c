import { shop } from "../../../../lib/shop.js";

/** Hookwright's REST API, under /api/webhooks. It checks its own tokens. */
async function handle(request) {
  return (await shop()).api.fetch(request);
}

export { handle as DELETE, handle as GET, handle as PATCH, handle as POST, handle as PUT };
