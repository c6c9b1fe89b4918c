import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";
import { BaseSequencer, type TestSpecification } from "vitest/node";

/** Without earlier timings, Vitest goes by file size, and would end on the short files that wait longest. */
class SlowestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const slow = ({ moduleId }: TestSpecification) => Number(/\/test\/(cluster|examples|faults)\//.test(moduleId));
    return (await super.sort(files)).sort((a, b) => slow(b) - slow(a));
  }
}

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    globalSetup: "test/support/global-setup.ts",
    // Loading the engine costs more than most files' tests, so a worker keeps it. A test must undo what it does to globals.
    isolate: false,
    // Tests spend much of their time waiting for leases, sockets and child processes.
    maxWorkers: Math.min(8, availableParallelism() + 2),
    sequence: { sequencer: SlowestFirst },
    testTimeout: 60_000,
    // A hook may have to install a program first.
    hookTimeout: 180_000,
  },
});
