import type { AdminEvent } from "../../gql/graphql";

type Values = Pick<AdminEvent, "before" | "after">;
type Fields = Record<string, unknown>;

function fieldsOf(json: string | null | undefined): Fields {
  if (json == null) return {};
  const value: unknown = JSON.parse(json);
  return typeof value === "object" && value !== null && !Array.isArray(value) ? (value as Fields) : { value };
}

function same(one: unknown, other: unknown): boolean {
  return JSON.stringify(one) === JSON.stringify(other);
}

/** What people call the thing that changed, if the event holds it. */
export function subjectOf({ before, after }: Values): string | undefined {
  const fields = { ...fieldsOf(before), ...fieldsOf(after) };
  return [fields.resourcePrefix, fields.displayName, fields.name, fields.path].find(
    (value): value is string => typeof value === "string" && value !== "",
  );
}

/** Nothing for something new or removed, where every field would be listed. */
export function changedFields({ before, after }: Values): string[] {
  if (before == null || after == null) return [];
  const [was, is] = [fieldsOf(before), fieldsOf(after)];
  return Object.keys({ ...was, ...is }).filter((key) => !same(was[key], is[key]));
}

function linesOf(sign: string, key: string, value: unknown): string[] {
  if (value === undefined) return [];
  const text = typeof value === "string" && value.includes("\n") ? `\n${value}` : JSON.stringify(value, null, 2);
  // Every line gets its sign, so that a value cannot pass for a line of the diff.
  return `${key}: ${text}`.split("\n").map((line, index) => `${sign} ${index > 0 ? "  " : ""}${line}`);
}

/** Each field, as it was and as it is, in the form of a unified diff. */
export function diffOf({ before, after }: Values): string {
  const [was, is] = [fieldsOf(before), fieldsOf(after)];
  return Object.keys({ ...was, ...is })
    .flatMap((key) =>
      same(was[key], is[key])
        ? linesOf(" ", key, is[key])
        : [...linesOf("-", key, was[key]), ...linesOf("+", key, is[key])],
    )
    .join("\n");
}
