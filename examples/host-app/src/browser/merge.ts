/** The one stretch of `before` that differs from `after`, and the text that takes its place. */
function change(before: string, after: string): { start: number; end: number; text: string } {
  const shorter = Math.min(before.length, after.length);
  let [start, tail] = [0, 0];
  while (start < shorter && before[start] === after[start]) start++;
  while (start + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  // An emoji is two units, which must stay together.
  if (/[\ud800-\udbff]/.test(before.charAt(start - 1))) start--;
  if (/[\udc00-\udfff]/.test(before.charAt(before.length - tail))) tail--;
  return { start, end: before.length - tail, text: after.slice(start, after.length - tail) };
}

/** Makes in a field the change from `base` to `latest`, and keeps what the user has typed since `base`, and the caret. */
export function mergeInto(field: HTMLInputElement | HTMLTextAreaElement, base: string, latest: string): void {
  if (latest === base || latest === field.value) return;
  const [mine, theirs] = [change(base, field.value), change(base, latest)];
  const typedEnd = mine.start + mine.text.length;
  const shifted = (position: number): number => Math.max(position, mine.end) - mine.end + typedEnd;
  if (theirs.start >= mine.start) return field.setRangeText(theirs.text, shifted(theirs.start), shifted(theirs.end));
  // Where both changed the same words, both new texts stay.
  if (theirs.end > mine.end) field.setRangeText("", typedEnd, shifted(theirs.end));
  field.setRangeText(theirs.text, theirs.start, Math.min(theirs.end, mine.start));
}
