// Code is in camelCase and tables in snake_case. Kysely's plugin for that copies every query's whole tree, which took
// as long as building it.

function remembering(convert: (name: string) => string): (name: string) => string {
  const known = new Map<string, string>();
  return (name) => known.get(name) ?? (known.set(name, convert(name)).get(name) as string);
}

export const sqlName = remembering((name) => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`));

const fieldName = remembering((name) => name.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase()));

export function recordOf(row: Record<string, unknown>): Record<string, unknown> {
  const record: Record<string, unknown> = {};
  for (const column in row) record[fieldName(column)] = row[column];
  return record;
}
