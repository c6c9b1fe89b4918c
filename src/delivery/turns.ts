/** A waiting line that is fair between applications first, and then between one application's lanes. */
export class Turns<Waiter extends { appKey: number }> {
  readonly #byApp = new Map<number, Set<Waiter>>();

  get empty(): boolean {
    return this.#byApp.size === 0;
  }

  get applications(): number {
    return this.#byApp.size;
  }

  add(waiter: Waiter): void {
    const line = this.#byApp.get(waiter.appKey);
    if (line) line.add(waiter);
    else this.#byApp.set(waiter.appKey, new Set([waiter]));
  }

  /** The next of one application, or of whichever application has waited longest. That one then goes to the back. */
  next(appKey: number | undefined = this.#byApp.keys().next().value): Waiter | undefined {
    const line = appKey === undefined ? undefined : this.#byApp.get(appKey);
    if (!line) return undefined;
    const waiter = line.values().next().value as Waiter;
    line.delete(waiter);
    this.#byApp.delete(waiter.appKey);
    if (line.size > 0) this.#byApp.set(waiter.appKey, line);
    return waiter;
  }

  drain(): Waiter[] {
    const waiters: Waiter[] = [];
    for (let waiter = this.next(); waiter; waiter = this.next()) waiters.push(waiter);
    return waiters;
  }
}
