/**
 * Lets callers share the runs of `ask`, one at a time. Each caller gets the answer of a run that began after its call, so
 * however many wait, there is one run under way and one to come.
 */
export class FreshAnswer<T> {
  #running: Promise<T> | undefined;
  #next: Promise<T> | undefined;

  constructor(private readonly ask: () => Promise<T>) {}

  get busy(): boolean {
    return this.#running !== undefined;
  }

  get(): Promise<T> {
    if (!this.#running) {
      this.#running = this.ask().finally(() => {
        this.#running = undefined;
      });
      return this.#running;
    }
    const again = (): Promise<T> => {
      this.#next = undefined;
      return this.get();
    };
    this.#next ??= this.#running.then(again, again);
    return this.#next;
  }
}
