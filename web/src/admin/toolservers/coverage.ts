const folded = (name: string): string => name.toLowerCase().replace(/[-.]/g, "_");

/** Whether a rule on one tool could match another: it matches up to any dot, and takes `-`, `.` and `_` for the same. */
export function couldCover(name: string, other: string): boolean {
  return folded(other.slice(0, name.length)) === folded(name) && ["", "."].includes(other.charAt(name.length));
}
