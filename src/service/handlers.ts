import type { Background, Core } from "./core.ts";

export class Handlers implements Background {
  constructor(readonly core: Core) {}

  start(): void {}

  stop(): void {}
}
