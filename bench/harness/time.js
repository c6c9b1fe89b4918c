/** Milliseconds on the monotonic clock that all processes of a machine share. */
export const machineTime = () => Number(process.hrtime.bigint() / 1000n) / 1000;

export async function millisecondsOf(work) {
  const startedAt = performance.now();
  await work();
  return performance.now() - startedAt;
}
