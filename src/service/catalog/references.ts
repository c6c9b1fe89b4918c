import { unescape as percentDecode } from "node:querystring";
import { invalid } from "../../model/errors.ts";
import { childOf, isObject, pointerKeys } from "./json.ts";
import { mapSubschemas } from "./subschemas.ts";

export interface Located {
  schema: unknown;
  loc: string[];
  /** The URI that references in this schema are relative to. */
  base: string;
}

const UNNAMED = "schema:/root";

/** Finds what a `$ref` points to inside one schema document. Nothing outside it is ever looked at. */
export class References {
  readonly root: Located;
  private readonly byUri = new Map<string, Located>();
  private readonly bases = new Map<unknown, string>();
  private readonly dynamicAnchors = new Set<unknown>();

  constructor(schema: unknown, loc: string[]) {
    this.index(schema, loc, UNNAMED);
    this.root = { schema, loc, base: this.baseOf(schema, UNNAMED) };
    this.byUri.set(`${this.root.base}#`, this.root);
  }

  baseOf(schema: unknown, inherited: string): string {
    return this.bases.get(schema) ?? inherited;
  }

  resolve(ref: unknown, base: string, loc: string[]): Located {
    if (typeof ref !== "string") throw invalid(loc, "must be a string");
    const [uri, fragment] = split(ref, base);
    const keys = fragment.startsWith("/") ? pointerKeys(fragment) : [];
    const start = this.byUri.get(`${uri}#${keys.length > 0 ? "" : fragment}`);
    const schema = keys.reduce(childOf, start?.schema);
    if (start === undefined || schema === undefined) {
      throw invalid(loc, `${JSON.stringify(ref.slice(0, 256))} is not in this schema, and nothing is fetched`);
    }
    return { schema, loc: [...start.loc, ...keys], base: this.baseOf(schema, start.base) };
  }

  private index(schema: unknown, loc: string[], inherited: string): void {
    if (!isObject(schema)) return;
    const [base, fragment] = typeof schema.$id === "string" ? split(schema.$id, inherited) : [inherited, undefined];
    this.bases.set(schema, base);
    for (const anchor of [fragment, schema.$anchor, schema.$dynamicAnchor]) {
      const uri = `${base}#${anchor}`;
      if (typeof anchor === "string" && !this.byUri.has(uri)) this.byUri.set(uri, { schema, loc, base });
    }
    // While each dynamic anchor stands once, a dynamic reference is an ordinary one.
    const dynamic = schema.$dynamicAnchor ?? (schema.$recursiveAnchor || undefined);
    if (this.dynamicAnchors.has(dynamic)) throw invalid(loc, "overrides a dynamic anchor, which is not supported");
    if (dynamic !== undefined) this.dynamicAnchors.add(dynamic);
    mapSubschemas(schema, loc, (subschema, at) => this.index(subschema, at, base));
  }
}

function split(reference: string, base: string): [uri: string, fragment: string] {
  const [address = "", fragment = ""] = reference.split("#");
  if (address === "") return [base, percentDecode(fragment)];
  return [URL.canParse(address, base) ? new URL(address, base).href : address, percentDecode(fragment)];
}
