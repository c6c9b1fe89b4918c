import { HookwrightError } from "../../../model/errors.ts";
import { ApiError } from "../../frame/api.ts";
import { EXIT } from "../../frame/command.ts";
import type { Output } from "../../frame/output.ts";
import { dim, formatCount, red, yellow } from "../../frame/text.ts";

export type Kind = "eventTypes" | "applications" | "sources" | "endpoints";
export type Outcome = "created" | "updated" | "unchanged" | "failed";

/** `failed` was not carried over, `action` needs the operator, and `differs` is good to know. */
interface Note {
  level: "failed" | "action" | "differs";
  subject: string;
  message: string;
}

const KINDS = { eventTypes: "event types", applications: "applications", sources: "sources", endpoints: "endpoints" };
const OUTCOMES = ["created", "updated", "unchanged", "failed"] as const;
const LEVELS = { failed: red("failed: "), action: yellow("to do: "), differs: dim("note: ") };
const SUBJECTS_SHOWN = 10;

/** What one item is to blame for. Anything else, such as a bad token or a server that is away, ends the run. */
export function isRefusal(error: unknown): error is Error {
  if (error instanceof ApiError) return error.exitCode === EXIT.failed && error.status !== 401;
  return error instanceof HookwrightError;
}

export class Report {
  readonly counts: Partial<Record<Kind, Record<Outcome, number>>> = {};
  readonly notes: Note[] = [];
  readonly changes: Array<{ subject: string; outcome: Outcome; fields: string[] }> = [];

  get hasFailures(): boolean {
    return this.notes.some(({ level }) => level === "failed");
  }

  /** `fields` are those that an update changes. */
  count(kind: Kind, subject: string, outcome: Outcome, fields: string[] = []): void {
    this.#tally(kind)[outcome]++;
    if (outcome === "created" || outcome === "updated") this.changes.push({ subject, outcome, fields });
  }

  note(level: Note["level"], subject: string, message: string): void {
    this.notes.push({ level, subject, message });
  }

  /** Turns a refusal into a failure of this one item, and gives undefined. */
  async attempt<T>(kind: Kind, subject: string, work: () => Promise<T>): Promise<T | undefined> {
    try {
      return await work();
    } catch (error) {
      if (!isRefusal(error)) throw error;
      this.count(kind, subject, "failed");
      this.note("failed", subject, error.message);
      return undefined;
    }
  }

  add({ counts, notes }: Pick<Report, "counts" | "notes">): void {
    for (const [kind, tally] of Object.entries(counts)) {
      for (const outcome of OUTCOMES) this.#tally(kind as Kind)[outcome] += tally[outcome];
    }
    for (const note of notes) this.notes.push(note);
  }

  /** Prints an import's end, and gives its exit code. */
  conclude(out: Output, dryRun: boolean): number {
    this.#printCounts(out, dryRun);
    this.printNotes((...parts) => out.line(...parts));
    if (dryRun) out.note("This was a dry run: nothing was changed.");
    return this.hasFailures ? EXIT.failed : EXIT.ok;
  }

  #printCounts(out: Output, dryRun: boolean): void {
    const rows = Object.entries(KINDS).flatMap(([kind, name]) => {
      const tally = this.counts[kind as Kind];
      return tally ? [[name, ...OUTCOMES.map((outcome) => formatCount(tally[outcome]))]] : [];
    });
    out.table(dryRun ? ["", "to create", "to update", "unchanged", "would fail"] : ["", ...OUTCOMES], rows);
  }

  /** Each message once, above what it concerns. */
  printNotes(print: Output["line"]): void {
    for (const [level, label] of Object.entries(LEVELS)) {
      const groups = new Map<string, string[]>();
      for (const { subject, message } of this.notes.filter((note) => note.level === level)) {
        const subjects = groups.get(message) ?? [];
        if (subject) subjects.push(subject);
        groups.set(message, subjects);
      }
      for (const [message, subjects] of groups) {
        print();
        print(label, message);
        for (const subject of subjects.sort().slice(0, SUBJECTS_SHOWN)) print("  ", subject);
        const more = subjects.length - SUBJECTS_SHOWN;
        if (more > 0) print(dim(`  and ${formatCount(more)} more, which --json lists`));
      }
    }
  }

  #tally(kind: Kind): Record<Outcome, number> {
    this.counts[kind] ??= { created: 0, updated: 0, unchanged: 0, failed: 0 };
    return this.counts[kind];
  }
}
