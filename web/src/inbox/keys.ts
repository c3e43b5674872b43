/** Whether the event is that letter alone, pressed outside anything that takes typing. */
export function isShortcut(event: KeyboardEvent, letter: string): boolean {
  const [target] = event.composedPath();
  const typing = target instanceof Element && target.closest("input, textarea, select, dialog") !== null;
  const modified = event.ctrlKey || event.metaKey || event.altKey || event.isComposing;
  return !typing && !modified && event.key.toLowerCase() === letter;
}
