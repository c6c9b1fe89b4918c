export interface Rostered {
  place: number;
}

/**
 * A set for members that come and go thousands of times a second. A `Set` would do, but its outgrown tables keep their
 * members alive until the next full collection, which doubled the time spent collecting garbage.
 */
export class Roster<Member extends Rostered> {
  readonly #members: Member[] = [];

  add(member: Member): void {
    member.place = this.#members.push(member) - 1;
  }

  delete(member: Member): void {
    const last = this.#members.pop() as Member;
    if (last === member) return;
    last.place = member.place;
    this.#members[member.place] = last;
  }

  list(): Member[] {
    return [...this.#members];
  }
}
