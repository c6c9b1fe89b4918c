import type { Background, Core } from "./core.ts";

export class TaskRunner implements Background {
  constructor(readonly core: Core) {}

  start(): void {}

  stop(): void {}
}
