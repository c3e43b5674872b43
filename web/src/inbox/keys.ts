export function takesTyping(target: EventTarget | null | undefined): boolean {
  return target instanceof Element && target.closest("input, textarea, select, dialog") !== null;
}

/** Whether the event is that letter alone, pressed outside anything that takes typing. */
export function isShortcut(event: KeyboardEvent, letter: string): boolean {
  const modified = event.ctrlKey || event.metaKey || event.altKey || event.isComposing;
  return !takesTyping(event.composedPath()[0]) && !modified && event.key.toLowerCase() === letter;
}
