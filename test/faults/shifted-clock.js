// A preload: shifts this process's wall clock by CLOCK_SHIFT, and then by each number of milliseconds on standard input.
const realNow = Date.now;
let shift = Number(process.env.CLOCK_SHIFT);
Date.now = () => realNow() + shift;
process.stdin.on("data", (lines) => {
  shift = Number(String(lines).trim().split("\n").at(-1));
});
process.stdin.unref();
