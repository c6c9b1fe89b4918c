import { join } from "node:path";
import { none, postgres, redis, sqlite } from "./harness/databases.js";

const hookwright = (database) => ({
  role: "hookwright",
  database,
  command: ({ dist }) => [join(dist, "cli/main.js"), "serve"],
  embedded: ({ dist }) => [join(import.meta.dirname, "apps/hookwright.js"), dist],
});

const peer = (name, database, role = "peers") => ({
  role,
  database,
  command: () => [join(import.meta.dirname, "peers", `${name}.js`)],
});

/** Every system reads the same environment variables and speaks the same HTTP API. */
export const systems = {
  "hookwright-sqlite": hookwright(sqlite),
  "hookwright-postgres": hookwright(postgres),
  relay: peer("relay", none, "relay"),
  bullmq: peer("bullmq", redis),
  "pg-boss": peer("pg-boss", postgres),
  "graphile-worker": peer("graphile-worker", postgres),
};
