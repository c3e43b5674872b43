/**
 * Stands in for react-style-singleton, with which GraphiQL's dialogs add a style element to stop the page scrolling.
 * The Content-Security-Policy forbids that element, and the playground does not scroll.
 */
export function styleSingleton(): () => null {
  return () => null;
}
