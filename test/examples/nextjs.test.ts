import { execFile } from "node:child_process";
import { cpSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { apiClient, newDatabase, scratchFolder } from "../support/harness.ts";
import { serverEnvironment, startProcess } from "../support/process.ts";
import { freePort } from "../support/programs.ts";
import { startReceiver } from "../support/receiver.ts";

const inRepository = (path: string) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const NEXT = "node_modules/next/dist/bin/next";

/** A copy of the example, with this package installed from a tarball. */
async function install() {
  const [app, packed] = [scratchFolder(), scratchFolder()];
  function run(command: string, ...args: string[]) {
    const running = promisify(execFile)(command, args, { cwd: app });
    onTestFinished(() => void running.child.kill("SIGKILL"));
    return running;
  }
  const filter = (path: string) => !["node_modules", ".next"].includes(basename(path));
  cpSync(inRepository("examples/nextjs"), app, { recursive: true, filter });
  // `npm pack` would build again, under the other tests' feet.
  for (const name of ["package.json", "dist"]) {
    cpSync(inRepository(name), join(packed, "package", name), { recursive: true });
  }
  await run("tar", "-czf", "hookwright.tgz", "-C", packed, "package");
  await run("npm", "install", "--ignore-scripts", "--prefer-offline", "--no-audit", "--no-fund");
  return app;
}

test("the built Next.js app accepts, and a separate process delivers", { timeout: 400_000 }, async () => {
  const app = await install();
  const forNext = { NEXT_TELEMETRY_DISABLED: "1", NODE_ENV: "production" };
  const build = startProcess([NEXT, "build"], forNext, app);
  expect(await build.exited, build.output.stdout + build.output.stderr).toBe(0);

  const receiver = await startReceiver();
  const DATABASE_URL = await newDatabase("postgres");
  const env = { ...serverEnvironment(""), ...forNext, DATABASE_URL, WEBHOOK_URL: receiver.url };
  const port = `${await freePort()}`;
  const web = startProcess([NEXT, "start", "--hostname", "127.0.0.1", "--port", port], env, app);
  const deliverer = startProcess(["deliver.js"], env, app);
  await Promise.all([web.printed(/Ready/), deliverer.printed(/Delivering/)]);

  const api = apiClient(`http://127.0.0.1:${port}`);
  const order = async (item: string) => (await api("POST", "/api/orders", { item })).body;
  const orders = [await order("kettle")];
  const [{ id }] = await receiver.received(1);
  const path = `/api/webhooks/api/v1/app/acme/msg/${id}`;
  expect((await api("GET", path)).body.payload.data).toEqual({ id: 1, item: "kettle" });
  expect((await api("GET", path, undefined, { authorization: "" })).status).toBe(401);

  // An order outlives the web server that took it while nothing was delivering.
  expect(await deliverer.stop()).toBe(0);
  orders.push(await order("teapot"));
  await web.printed(/no process is delivering/);
  await web.stop("SIGKILL");
  expect(receiver.requests).toHaveLength(1);
  startProcess(["deliver.js"], env, app);
  await receiver.received(2);
  expect(receiver.requests.map(({ body }) => JSON.parse(body.toString()).data)).toEqual(orders);
});
