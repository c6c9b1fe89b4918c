import { execFileSync } from "node:child_process";
import { once } from "node:events";
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";

interface Packages {
  debian: string;
  conda?: string;
}

const postgresql = { debian: "postgresql", conda: "postgresql" };
const packagesOf = {
  postgres: postgresql,
  initdb: postgresql,
  pg_ctl: postgresql,
  pg_dump: postgresql,
  pg_restore: postgresql,
  pgbench: postgresql,
  psql: postgresql,
  pgbouncer: { debian: "pgbouncer" },
  nginx: { debian: "nginx", conda: "nginx" },
  promtool: { debian: "prometheus", conda: "prometheus" },
  chromium: { debian: "chromium" },
  strace: { debian: "strace", conda: "strace" },
  curl: { debian: "curl", conda: "curl" },
  openssl: { debian: "openssl", conda: "openssl" },
  "systemd-analyze": { debian: "systemd" },
} satisfies Record<string, Packages>;

export type ProgramName = keyof typeof packagesOf;

const uid = process.getuid?.();
// Not under the home folder: root's servers run as nobody, who could not read them there.
const installFolder = join(tmpdir(), `hookwright-programs-${uid}`);

/** Spawn options for servers that refuse to run as root. */
export const unprivileged = uid === 0 ? { uid: 65534, gid: 65534 } : undefined;

/** The full path of a program that the tests need. Installs it if it is missing. */
export function program(name: ProgramName): string {
  mkdirSync(installFolder, { recursive: true });
  if (statSync(installFolder).uid !== (uid ?? 0)) throw new Error(`${installFolder} belongs to another user.`);
  return find(name) ?? whileLocked(() => find(name) ?? install(name));
}

/** Installs every program that is missing, in one run of apt where it can. */
export function installPrograms(): void {
  const missing = (Object.keys(packagesOf) as ProgramName[]).filter((name) => !find(name));
  if (missing.length > 0 && hasApt())
    succeeds(() => installFromDebian(...missing.map((name) => packagesOf[name].debian)));
  for (const name of missing) program(name);
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

function locate(name: string, extraFolders: string[] = []): string | undefined {
  const folders = [...extraFolders, ...(process.env.PATH ?? "").split(delimiter), "/usr/sbin"];
  return folders.map((folder) => join(folder, name)).find(existsSync);
}

function hasApt(): boolean {
  return uid === 0 && locate("apt-get") !== undefined;
}

function find(name: ProgramName): string | undefined {
  const { conda }: Packages = packagesOf[name];
  const debianRoot = "/usr/lib/postgresql";
  const versions = existsSync(debianRoot) ? readdirSync(debianRoot).sort((a, b) => Number(b) - Number(a)) : [];
  const folders = versions.map((version) => join(debianRoot, version, "bin"));
  if (conda && existsSync(join(installFolder, `${conda}.done`))) {
    folders.push(join(installFolder, conda, "bin"), join(installFolder, conda, "sbin"));
  }
  return locate(name, folders);
}

function install(name: ProgramName): string {
  const { debian, conda }: Packages = packagesOf[name];
  const installers: Array<() => void> = [];
  if (hasApt()) installers.push(() => installFromDebian(debian));
  if (conda && locate("micromamba")) installers.push(() => installFromConda(conda));

  const failures: string[] = [];
  for (const installer of installers) {
    try {
      console.error(`Installing ${name} for the tests.`);
      installer();
    } catch (error) {
      failures.push(String(error));
    }
    const path = find(name);
    if (path) return path;
  }
  const advice = `The tests need ${name}. Put it on the PATH, for example with: sudo apt-get install ${debian}`;
  throw new Error([advice, ...failures].join("\n"));
}

function run(command: string, ...args: string[]): void {
  const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
  execFileSync(command, args, { env, stdio: ["ignore", "ignore", "pipe"], maxBuffer: Number.POSITIVE_INFINITY });
}

function installFromDebian(...names: string[]): void {
  // Debian starts a package's service at once unless this policy forbids it.
  const policy = "/usr/sbin/policy-rc.d";
  const hadPolicy = existsSync(policy);
  if (!hadPolicy) writeFileSync(policy, "#!/bin/sh\nexit 101\n", { mode: 0o755 });
  try {
    run("apt-get", "update");
    run("apt-get", "install", "--yes", "--no-install-recommends", "-o", "DPkg::Lock::Timeout=120", ...names);
  } finally {
    if (!hadPolicy) rmSync(policy);
  }
}

function installFromConda(name: string): void {
  const prefix = join(installFolder, name);
  rmSync(prefix, { recursive: true, force: true });
  run("micromamba", "create", "--yes", "--prefix", prefix, "--override-channels", "--channel", "conda-forge", name);
  writeFileSync(`${prefix}.done`, "");
}

/** Test files run in parallel processes. The lock is a link that names its holder, so a dead holder's can be taken. */
function whileLocked<T>(work: () => T): T {
  const lock = join(installFolder, "lock");
  while (!succeeds(() => symlinkSync(String(process.pid), lock))) {
    if (!succeeds(() => process.kill(Number(readlinkSync(lock)), 0))) rmSync(lock, { force: true });
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 200);
  }
  try {
    return work();
  } finally {
    rmSync(lock, { force: true });
  }
}

function succeeds(action: () => unknown): boolean {
  try {
    action();
    return true;
  } catch {
    return false;
  }
}
