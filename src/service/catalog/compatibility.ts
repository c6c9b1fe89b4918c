import { canonical } from "./json.ts";
import { type NormalSchema, normalize, type Schema } from "./normalize.ts";
import { ALL_TYPES, type Variant, variantsOf } from "./variants.ts";

const MAX_REPORTED_CHANGES = 50;
const MAX_STEPS = 500_000;
const MAX_DEPTH = 200;

interface Change {
  /** Relative to the schemas compared, such as `.items[].sku`. */
  path: string;
  what: string;
}

/**
 * The edits from `before` to `after` that would break a consumer: a field removed, retyped or no longer required.
 * Both must be schemas that `compileSchema` accepts.
 */
export function breakingChanges(before: unknown, after: unknown): string[] {
  const [old, next] = [normalize(before, ["schema"]), normalize(after, ["schema"])];
  const [oldText, nextText] = [old, next].map(({ root, definitions }) => canonical([root, ...definitions.values()]));
  if (oldText === nextText) return [];
  try {
    const changes = new Comparison(old, next).schemas([old.root], [next.root], 0);
    return changes.map(({ path, what }) => `${path === "" ? "The payload" : `"${path.replace(/^\./, "")}"`} ${what}.`);
  } catch (error) {
    if (error instanceof RangeError) return ["The schema has too many alternatives to show that the edit is safe."];
    throw error;
  }
}

class Comparison {
  private readonly ids = new Map<Schema, number>();
  private readonly results = new Map<string, Change[]>();
  private steps = 0;

  constructor(
    private readonly before: NormalSchema,
    private readonly after: NormalSchema,
  ) {}

  schemas(before: Schema[], after: Schema[], depth: number): Change[] {
    if (depth > MAX_DEPTH) throw new RangeError("Too deep");
    const key = `${this.idsOf(before, this.before)}>${this.idsOf(after, this.after)}`;
    const known = this.results.get(key);
    if (known !== undefined) return known;
    // A recursive schema comes back to this pair, whose changes are already being collected.
    this.results.set(key, []);
    const found = this.alternatives(this.variants(before, this.before), this.variants(after, this.after), depth);
    const distinct = new Map(found.map((change) => [`${change.path} ${change.what}`, change]));
    const changes = [...distinct.values()].slice(0, MAX_REPORTED_CHANGES);
    this.results.set(key, changes);
    return changes;
  }

  private alternatives(before: Variant[], after: Variant[], depth: number): Change[] {
    const [had, has] = [typesOf(before), typesOf(after)];
    if (after.length === 0) return before.length === 0 ? [] : [{ path: "", what: "was removed" }];
    if (before.length > 0 && has.some((type) => !had.includes(type))) {
      return [{ path: "", what: `changed type from ${describe(had)} to ${describe(has)}` }];
    }
    return ["object", "array"].flatMap((type) => {
      const ofType = ({ types }: Variant): boolean => types.includes(type);
      return this.pairUp(before.filter(ofType), after.filter(ofType), type, depth);
    });
  }

  /** Each old variant is held against its closest new one. A variant with a new tag owes only what all old ones had. */
  private pairUp(before: Variant[], after: Variant[], type: string, depth: number): Change[] {
    if (before.length === 0 || after.length === 0) return [];
    if (before.length + after.length === 2) {
      return before.flatMap((old) => fewest(after, (next) => this.parts(old, next, type, depth)));
    }
    const tags = new Map([
      ...before.map((variant) => [variant, this.tag(variant, this.before)] as const),
      ...after.map((variant) => [variant, this.tag(variant, this.after)] as const),
    ]);
    const alike = (variant: Variant, others: Variant[]): Variant[] =>
      others.filter((other) => tags.get(other) === tags.get(variant));

    const kept = before.flatMap((old) => {
      const candidates = alike(old, after);
      return fewest(candidates.length > 0 ? candidates : after, (next) => this.parts(old, next, type, depth));
    });
    if (kept.length > 0) return kept;
    return after.flatMap((next) => {
      const candidates = alike(next, before);
      const compare = (old: Variant): Change[] =>
        this.parts(promised(old, next, candidates.length > 0 ? [] : before), next, type, depth);
      return fewest(candidates.length > 0 ? candidates : before, compare);
    });
  }

  private parts(before: Variant, after: Variant, type: string, depth: number): Change[] {
    this.spend(1 + before.fields.size + before.members.size + before.required.size);
    const changes: Change[] = [];
    const descend = (step: string, old: Schema[], next: Schema[]): void => {
      for (const { path, what } of this.schemas(old, next, depth + 1)) changes.push({ path: step + path, what });
    };
    for (const name of type === "object" ? new Set([...before.fields.keys(), ...before.required]) : []) {
      const [old, next] = [before.fields.get(name), after.fields.get(name)];
      if (old !== undefined && next === undefined) changes.push({ path: `.${name}`, what: "was removed" });
      else if (before.required.has(name) && !after.required.has(name)) {
        changes.push({ path: `.${name}`, what: "is no longer required" });
      }
      if (old !== undefined && next !== undefined) descend(`.${name}`, old, next);
    }
    for (const [step, old] of before.members) {
      const isItem = step.startsWith("[");
      const rest = after.members.get(isItem ? "[]" : ".*");
      if (isItem === (type === "array")) descend(step, old, after.members.get(step) ?? rest ?? []);
    }
    return changes;
  }

  /** The fields with one fixed value, which tell the variants of a union apart. */
  private tag({ fields }: Variant, schema: NormalSchema): string {
    const fixed = [...fields].flatMap(([name, parts]) => {
      const [only, ...others] = this.variants(parts, schema);
      return others.length === 0 && only?.constant !== undefined ? `${name}=${only.constant}` : [];
    });
    return fixed.sort().join();
  }

  private variants(parts: Schema[], { definitions }: NormalSchema): Variant[] {
    const variants = variantsOf(parts, definitions);
    this.spend(variants.reduce((sum, { fields }) => sum + 1 + fields.size, 1));
    return variants;
  }

  /** A bare reference has its target's id, so that a shared definition is compared once. */
  private idsOf(parts: Schema[], { definitions }: NormalSchema): string {
    const ids = parts.map((part) => {
      const isBare = typeof part === "object" && Object.keys(part).length === 1;
      const target = (isBare ? definitions.get(part.$ref ?? "") : undefined) ?? part;
      if (!this.ids.has(target)) this.ids.set(target, this.ids.size);
      return this.ids.get(target);
    });
    return [...new Set(ids)].join();
  }

  private spend(steps: number): void {
    this.steps += steps;
    if (this.steps > MAX_STEPS) throw new RangeError("Too many steps");
  }
}

/** What `old` obliges an added variant to: only what `others` have too, and no optional field that it leaves out. */
function promised(old: Variant, next: Variant, others: Variant[]): Variant {
  const required = [...old.required].filter((name) => others.every((other) => other.required.has(name)));
  const shared = (name: string): boolean => next.fields.has(name) && others.every((other) => other.fields.has(name));
  const fields = new Map(
    [...old.fields].filter(([name]) => shared(name) && (others.length === 0 || required.includes(name))),
  );
  return { ...old, required: new Set(required), fields };
}

function fewest(candidates: Variant[], compare: (candidate: Variant) => Change[]): Change[] {
  let best: Change[] | undefined;
  for (const candidate of candidates) {
    const changes = compare(candidate);
    if (best === undefined || changes.length < best.length) best = changes;
    if (best.length === 0) break;
  }
  return best ?? [];
}

function typesOf(variants: Variant[]): string[] {
  return ALL_TYPES.filter((type) => variants.some(({ types }) => types.includes(type)));
}

function describe(types: string[]): string {
  if (types.length === ALL_TYPES.length) return "any type";
  return types.join(" or ").replace(/(?:integer or )?fraction/, "number");
}
