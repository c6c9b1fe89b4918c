import { execFileSync, spawnSync } from "node:child_process";
import { chownSync, statfsSync } from "node:fs";
import { onTestFinished } from "vitest";
import { scratchFolder } from "../support/harness.ts";
import { unprivileged } from "../support/programs.ts";
import { until } from "../support/until.ts";

const ROOMY = "size=4g";
const SLACK = 64 * 1024;

/** A file system of its own that can run out of space. Undefined where this user may not mount one. */
export function mountDisk() {
  const folder = scratchFolder();
  if (spawnSync("mount", ["-t", "tmpfs", "-o", `${ROOMY},mode=700`, "tmpfs", folder]).status !== 0) return undefined;
  onTestFinished(() => void execFileSync("umount", ["--lazy", folder]));
  if (unprivileged) chownSync(folder, unprivileged.uid, unprivileged.gid);
  const resize = (size: string) => spawnSync("mount", ["-o", `remount,${size}`, folder]).status === 0;
  return {
    folder,
    // It cannot shrink below what is in use, which grows meanwhile.
    fill: () =>
      until(() => {
        const { blocks, bfree, bsize } = statfsSync(folder);
        return resize(`size=${(blocks - bfree) * bsize + SLACK}`);
      }),
    free: () => until(() => resize(ROOMY)),
  };
}
