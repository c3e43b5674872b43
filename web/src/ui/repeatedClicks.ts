const controls = "button, a, summary, label, input[type=checkbox]";

/**
 * Makes a double click on a control one press. By the second click another control may lie under the pointer:
 * the next row's, one in a dialog that has just opened, or one behind a dialog that has just closed.
 */
export function ignoreRepeatedClicks(root: Document | ShadowRoot): void {
  function drop(event: Event): void {
    const repeated = event instanceof MouseEvent && event.detail > 1;
    if (!repeated || !(event.target instanceof Element) || !event.target.closest(controls)) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }
  // The press would move the focus, and so choose another card.
  for (const type of ["mousedown", "click"]) root.addEventListener(type, drop, true);
}
