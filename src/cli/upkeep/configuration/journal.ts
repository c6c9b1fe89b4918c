import { appendFileSync, existsSync, readFileSync, rmSync } from "node:fs";
import { OWNER_ONLY } from "../../../store/key-file.ts";
import { CliError } from "../../frame/errors.ts";
import type { Report } from "./report.ts";

type Entry = Pick<Report, "counts" | "notes"> & { id: string };

/** A crash may leave half a line. Its application is then imported again, which does no harm. */
function entryOf(line: string): Entry[] {
  try {
    return [JSON.parse(line)];
  } catch {
    return [];
  }
}

/** The applications that an unfinished run has done, with what it had to say of each. It holds no secret. */
export class Journal {
  readonly done = new Map<string, Entry>();
  #heading: string | undefined;

  /** `run` says what is copied where. */
  constructor(
    private readonly file: string,
    run: object,
  ) {
    const heading = JSON.stringify(run);
    const [first, ...lines] = existsSync(file) ? readFileSync(file, "utf8").trim().split(/\r?\n/) : [];
    if (!first) this.#heading = heading;
    else if (first !== heading) {
      const hint = "Name another file with --journal. If it is from a run that you gave up, delete it.";
      throw new CliError(`${file} is not the journal of this import`, { hint });
    }
    for (const entry of lines.flatMap(entryOf)) this.done.set(entry.id, entry);
  }

  add(id: string, { counts, notes }: Report): void {
    appendFileSync(this.file, `${this.#heading ?? ""}\n${JSON.stringify({ id, counts, notes })}`, { mode: OWNER_ONLY });
    this.#heading = undefined;
  }

  remove(): void {
    rmSync(this.file, { force: true });
  }
}
