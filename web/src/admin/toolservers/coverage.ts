const folded = (name: string): string => name.toLowerCase().replace(/[-.:/]/g, "_");

/**
 * Whether a rule on one tool's name could match another tool's. A rule matches up to any `.`, `:` or `/`, and takes
 * other spellings of a name for the same. This errs towards yes.
 */
export function couldCover(name: string, other: string): boolean {
  const prefix = name.replace(/[.:/*]+$/, "");
  if (prefix === "") return true;
  return folded(other.slice(0, prefix.length)) === folded(prefix) && /^([.:/]|$)/.test(other.slice(prefix.length));
}
