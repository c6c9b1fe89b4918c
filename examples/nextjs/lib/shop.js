import { Hookwright } from "hookwright";
import pg from "pg";

async function connect() {
  const database = process.env.DATABASE_URL;
  // Without start(), this process only accepts. deliver.js does the rest.
  const hooks = await Hookwright.open({ database });
  const pool = new pg.Pool({ connectionString: database }).on("error", console.error);
  return { hooks, pool, api: hooks.api({ basePath: "/api/webhooks" }) };
}

/** Connects at the first request, so `next build` needs no database, and once, however often Next.js loads this file. */
export function shop() {
  globalThis.shop ??= connect().catch((error) => {
    globalThis.shop = undefined;
    throw error;
  });
  return globalThis.shop;
}
