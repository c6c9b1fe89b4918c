import type { Background, Core } from "./core.ts";

export class Challenger implements Background {
  constructor(readonly core: Core) {}

  start(): void {}

  stop(): void {}
}
