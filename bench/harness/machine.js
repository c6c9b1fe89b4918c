import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { findProgram } from "./processes.js";

const read = (path) => readFileSync(path, "utf8");
const megabytes = (path, field) => Number(read(path).match(new RegExp(`^${field}:\\s+(\\d+)`, "m"))[1]) / 1024;

/** Pins this process to the first core that it may use, and leaves the last one for the system under test. */
export function divideCores() {
  if (process.platform !== "linux") throw new Error("The benchmark needs Linux, for taskset and /proc.");
  const allowed = read("/proc/self/status")
    .match(/^Cpus_allowed_list:\s+(.+)/m)[1]
    .split(/[,-]/)
    .map(Number);
  if (allowed.length < 2) throw new Error("The benchmark needs two cores.");
  const cores = { generator: allowed[0], system: allowed.at(-1) };
  execFileSync(findProgram("taskset", "util-linux"), ["-a", "-cp", `${cores.generator}`, `${process.pid}`]);
  return cores;
}

/** Returns a function that tells how busy the core has been since this call, in percent. */
export function watchCore(core) {
  const startedAt = performance.now();
  // Idle time is exact on a tickless kernel, while busy time is sampled. Both count in hundredths of a second.
  const idleMs = () => {
    const [, , , , idle, waiting] = read("/proc/stat")
      .match(new RegExp(`^cpu${core} .+`, "m"))[0]
      .split(" ");
    return (Number(idle) + Number(waiting)) * 10;
  };
  const before = idleMs();
  return () => 100 * (1 - (idleMs() - before) / (performance.now() - startedAt));
}

/** The most memory that the process has held, threads included. */
export const peakMegabytes = (pid) => megabytes(`/proc/${pid}/status`, "VmHWM");

export const residentMegabytes = (pid) => megabytes(`/proc/${pid}/status`, "VmRSS");

function sumOverFamily(pid, valueOfMember) {
  const family = [pid, ...read(`/proc/${pid}/task/${pid}/children`).split(" ").filter(Boolean)];
  let total = 0;
  for (const member of family) {
    try {
      total += valueOfMember(member);
    } catch (error) {
      // A child may end between the two reads.
      if (error.code !== "ENOENT" && error.code !== "ESRCH") throw error;
    }
  }
  return total;
}

/** What a process and its children hold now, with shared pages counted once. */
export const familyMegabytes = (pid) =>
  sumOverFamily(pid, (member) => megabytes(`/proc/${member}/smaps_rollup`, "Pss"));

/** User and system time, of the process and of its ended children, in hundredths of a second. */
function cpuMs(pid) {
  const times = read(`/proc/${pid}/stat`).split(") ").at(-1).split(" ").slice(11, 15);
  return times.reduce((sum, time) => sum + time * 10, 0);
}

/** Returns a function that tells how many milliseconds of CPU a process and its children have used since this call. */
export function watchCpu(pid) {
  const before = sumOverFamily(pid, cpuMs);
  return () => sumOverFamily(pid, cpuMs) - before;
}
