import type { AdminEvent } from "../../gql/graphql";

type Values = Pick<AdminEvent, "before" | "after">;
type Event = Values & Pick<AdminEvent, "action">;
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
  return [fields.resourcePrefix, fields.displayName, fields.name, fields.path, fields.resource].find(
    (value): value is string => typeof value === "string" && value !== "",
  );
}

/** Nothing for something new or removed, where every field would be listed. */
export function changedFields({ action, before, after }: Event): string[] {
  if (before == null || after == null || action === "policy.apply") return [];
  const [was, is] = [fieldsOf(before), fieldsOf(after)];
  return Object.keys({ ...was, ...is }).filter((key) => !same(was[key], is[key]));
}

/** Where a move took an item. Events that name no item hold sort keys, which tell only the direction. */
export function moveOf({ action, before, after }: Event): { from: number; to: number; exact: boolean } | undefined {
  if (!action.endsWith(".move")) return undefined;
  const [was, is] = [fieldsOf(before), fieldsOf(after)];
  return { from: Number(was.position ?? was.Position), to: Number(is.position ?? is.Position), exact: "name" in is };
}

function linesOf(key: string, value: unknown): string[] {
  if (value === undefined) return [];
  const text = typeof value === "string" && value.includes("\n") ? `\n${value}` : JSON.stringify(value, null, 2);
  return `${key}: ${text}`.split("\n").map((line, index) => (index > 0 ? `  ${line}` : line));
}

const contextLines = 3;

/** Sets aside the lines that both start and end with, so that a small edit of a long document stays small. */
function compare(was: string[], is: string[]): string[] {
  const shorter = Math.min(was.length, is.length);
  let head = 0;
  while (head < shorter && was[head] === is[head]) head++;
  let tail = 0;
  while (head + tail < shorter && was.at(-1 - tail) === is.at(-1 - tail)) tail++;
  // Every line gets its sign, so that a value cannot pass for a line of the diff.
  const signed = (sign: string, lines: string[]): string[] => lines.map((line) => `${sign} ${line}`);
  if (head === was.length && head === is.length) return signed(" ", is);
  const start = signed(" ", is.slice(0, head));
  const end = signed(" ", is.slice(is.length - tail));
  return [
    ...(head > contextLines + 1 ? [...start.slice(0, 1), "@@ … @@", ...start.slice(-contextLines)] : start),
    ...signed("-", was.slice(head, was.length - tail)),
    ...signed("+", is.slice(head, is.length - tail)),
    ...(tail > contextLines ? [...end.slice(0, contextLines), "@@ … @@"] : end),
  ];
}

export function diffOfTexts(was: string, is: string): string {
  return compare(was.split("\n"), is.split("\n")).join("\n");
}

/** Each field, as it was and as it is, in the form of a unified diff. */
export function diffOf({ action, before, after }: Event): string {
  const [was, is] = [fieldsOf(before), fieldsOf(after)];
  if (action === "policy.apply" && typeof is.diff === "string") return is.diff; // It has its signs already.
  return Object.keys({ ...was, ...is })
    .flatMap((key) => compare(linesOf(key, was[key]), linesOf(key, is[key])))
    .join("\n");
}
