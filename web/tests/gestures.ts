import type { Locator, Page } from "@playwright/test";
import { expect } from "./harness";

/**
 * Clicks twice at one spot, with `between` in between. The browser counts the second as part of a double click,
 * or, if it comes late, as a first click. A paused clock keeps the page from seeing how slow the test is.
 */
export async function clickTwice(target: Locator, between: () => Promise<unknown>, clickCount: 1 | 2) {
  const page = target.page();
  await expect(target).toBeEnabled();
  await target.hover();
  await page.clock.pauseAt((await page.evaluate(() => Date.now())) + 5000);
  await press(page, 1);
  await between();
  if (clickCount === 2) await page.clock.runFor(1000); // Then only the count can tell.
  await press(page, clickCount);
  await page.clock.resume();
}

export async function press(page: Page, clickCount: number) {
  await page.mouse.down({ clickCount });
  await page.mouse.up({ clickCount });
}

/** The text of each control under the pointer at a press, whether or not it acted. */
export async function recordPresses(page: Page) {
  await page.evaluate(() => {
    const pressed = (window["pressed"] = []);
    addEventListener("pointerdown", ({ target }) => pressed.push((target as Element).closest("button")?.textContent));
  });
  return () => page.evaluate(() => window["pressed"]);
}

/** The operations of this name that the page sends from now on. */
export function recordSent(page: Page, operation: string) {
  const sent: unknown[] = [];
  page.on("request", (request) => request.postData()?.includes(`mutation ${operation}`) && sent.push(request));
  return sent;
}

/** Lets the server do the next such mutation, and loses its answer. */
export async function loseAnswer(page: Page, field: string) {
  let lost = false;
  await page.route("**/graphql", async (route) => {
    if (lost || !route.request().postData()?.includes(`${field}(`)) return route.fallback();
    lost = true;
    await route.fetch();
    await route.abort();
  });
}
