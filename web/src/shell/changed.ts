/** The fields that an edit changed. Sending only these keeps what others have changed meanwhile. */
export function changedFrom<Fields extends object>(shown: Fields, edited: Fields): Partial<Fields> {
  const text = (value: unknown): string => JSON.stringify(value ?? null);
  const entries = Object.entries(edited).filter(([key, value]) => text(value) !== text(shown[key as keyof Fields]));
  // An undefined field would be left out of the request, and so not be cleared.
  return Object.fromEntries(entries.map(([key, value]) => [key, value ?? null])) as Partial<Fields>;
}
