import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { Pool } from "undici";
import { freePort, startProcess } from "./processes.js";

/** Starts the system under test on the context's database. It has `post(path, body)` for its API. */
export async function startServer(context, moreEnv = {}) {
  const { system, scenario, options, database, folder, systemCores, token, encryptionKey } = context;
  const port = await freePort();
  const api = new Pool(`http://127.0.0.1:${port}`, { connections: 64 });
  context.defer(() => api.destroy());

  const server = await startProcess([process.execPath, ...options.nodeFlags, ...system.command(options)], {
    cores: systemCores,
    log: join(folder, "server.log"),
    env: {
      ...process.env,
      NODE_ENV: "production",
      HOOKWRIGHT_DATABASE: database.url,
      HOOKWRIGHT_PORT: `${port}`,
      HOOKWRIGHT_TOKEN: token,
      HOOKWRIGHT_ENCRYPTION_KEY: encryptionKey,
      HOOKWRIGHT_ALLOW_NETWORKS: "127.0.0.0/8",
      // Hookwright runs with its defaults. The peers are tuned for each case.
      BENCH_GOAL: scenario.name,
      ...scenario.env,
      ...moreEnv,
    },
    async isReady() {
      const { statusCode, body } = await api.request({ method: "GET", path: "/api/v1/health" });
      await body.dump();
      return statusCode === 204;
    },
  });
  context.defer(server.stop);
  context.lastOutput = server.lastOutput;

  async function post(path, body) {
    const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
    const response = await api.request({ method: "POST", path, headers, body: JSON.stringify(body) });
    const text = await response.body.text();
    if (response.statusCode >= 300) throw new Error(`POST ${path} got ${response.statusCode}: ${text}`);
    return JSON.parse(text);
  }
  return { ...server, port, token, post };
}

export const newCredentials = () => ({
  token: randomBytes(24).toString("hex"),
  encryptionKey: randomBytes(32).toString("base64"),
});
