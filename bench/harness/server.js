import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { Pool } from "undici";
import { freePort, startProcess } from "./processes.js";

function clientOf({ defer, token }, port) {
  const pool = new Pool(`http://127.0.0.1:${port}`, { connections: 64 });
  defer(() => pool.destroy());
  return async (method, path, body) => {
    const headers = { authorization: `Bearer ${token}`, ...(body && { "content-type": "application/json" }) };
    const response = await pool.request({ method, path, headers, body: JSON.stringify(body) });
    const text = await response.body.text();
    const status = response.statusCode;
    if (status >= 300) throw Object.assign(new Error(`${method} ${path} got ${status}: ${text}`), { status });
    return text && response.headers["content-type"]?.includes("json") ? JSON.parse(text) : text;
  };
}

/** Starts the system under test on the context's database. It has `call(method, path, body)` and `post` for its API. */
export async function startServer(context, moreEnv = {}) {
  const { system, scenario, options, database, folder, systemCores, token, encryptionKey } = context;
  const port = await freePort();
  const call = clientOf(context, port);

  // A case that calls the library runs the system inside an application, which takes its orders on a second port.
  const controlPort = scenario.embedded && (await freePort());
  const command = ((scenario.embedded && system.embedded) || system.command)(options);
  const server = await startProcess([process.execPath, ...options.nodeFlags, ...command], {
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
      ...(controlPort && { BENCH_CONTROL_PORT: `${controlPort}` }),
      ...scenario.env,
      ...moreEnv,
    },
    isReady: () => call("GET", "/api/v1/health").then(() => true),
  });
  context.defer(server.stop);
  context.lastOutput = server.lastOutput;

  const control = controlPort && clientOf(context, controlPort);
  return {
    ...server,
    port,
    token,
    call,
    post: (path, body) => call("POST", path, body),
    order: (name, body) => control("POST", `/${name}`, body),
  };
}

export const newCredentials = () => ({
  token: randomBytes(24).toString("hex"),
  encryptionKey: randomBytes(32).toString("base64"),
});
