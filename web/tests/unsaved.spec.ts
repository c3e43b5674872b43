import type { Locator, Page } from "@playwright/test";
import { button, field } from "./admin";
import { expect, inspect, test } from "./harness";

const question = (page: Page) => page.getByRole("dialog", { name: "Leave without saving?" });

/** Each way to leave must ask, and staying must keep the text. */
async function expectHeld(page: Page, editor: Locator, ways: (() => Promise<unknown>)[]) {
  const [text, address] = [await editor.inputValue(), page.url()];
  for (const leave of ways) {
    await leave();
    await button(question(page), "Keep editing").click();
    await expect(question(page)).toHaveCount(0);
    await expect(editor).toBeVisible();
    await expect(editor).toHaveValue(text);
    await expect(page).toHaveURL(address);
  }
  const asked = page.waitForEvent("dialog");
  await page.evaluate(() => void setTimeout(() => location.reload()));
  expect((await asked).type()).toBe("beforeunload");
  await (await asked).dismiss();
  await expect(editor).toHaveValue(text);
}

test("leaving an edited policy file or default callback asks first", async ({ open }) => {
  const page = await open("admin", "/admin/rules");
  const follow = (name: string) => page.getByRole("link", { name, exact: true }).click();
  const back = () => page.evaluate(() => history.back());
  await page.getByRole("tab", { name: "Policy file" }).click();
  await field(page, "Policy").fill("rules: []");
  await expectHeld(page, field(page, "Policy"), [
    () => follow("Users"),
    () => page.getByRole("tab", { name: "Presets" }).click(),
    back,
    () => button(page, "Sign out").click(),
  ]);
  await follow("Callbacks");
  await inspect(page, "unsaved-question");
  await button(question(page), "Discard and leave").click();

  const section = page.getByRole("region", { name: "Default callback" });
  await section.getByRole("textbox").fill("allowedHosts: [example.com]");
  await expectHeld(page, section.getByRole("textbox"), [() => follow("Users"), back]);
  await button(section, "Save").click();
  await expect(button(section, "Save")).toBeDisabled();
  await expect(section.getByText("Edited", { exact: true })).toBeVisible();
  await follow("Users");
  await expect(page).toHaveURL(/users$/);
});

test("leaving an edited profile or skill asks first", async ({ open }) => {
  const page = await open("user-a", "/settings");
  const escape = () => page.keyboard.press("Escape");
  await page.getByRole("tab", { name: "Hermes" }).click();
  await button(page, "Manage").click();
  await button(page, "Add a skill").click();
  await field(page, "SKILL.md").fill("Half a thought");
  await expectHeld(page, field(page, "SKILL.md"), [escape, () => button(page, "Cancel").click()]);
  await escape();
  await button(question(page), "Discard and leave").click();
  await expect(page.getByRole("dialog")).toHaveCount(1);

  await page.getByRole("tab", { name: "Configuration" }).click();
  await page.getByLabel("SOUL.md").fill("Be terse.");
  await expectHeld(page, page.getByLabel("SOUL.md"), [
    escape,
    escape,
    () => button(page, "Close").click(),
    () => page.getByRole("tab", { name: "Skills" }).click(),
    () => page.evaluate(() => history.back()),
  ]);
  await button(page, "Close").click();
  await button(question(page), "Discard and leave").click();
  await expect(page.getByRole("dialog")).toHaveCount(0);
});
