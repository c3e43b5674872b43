import { once } from "node:events";
import { createServer } from "node:net";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { button } from "./admin";
import { expect, inspect, test as base } from "./harness";
import { notesApp } from "./notes-app";
import { Server } from "./server";

// As `make demo` starts it: with its own scripted model, and the notes app.
const test = base.extend({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  server: async ({}, use) => {
    const server = new Server("demo", {}, "--notes-app", notesApp);
    try {
      await server.serve();
      await use(server);
    } finally {
      await server.dispose();
    }
  },
});

function addressOfApp(server: Server) {
  const [, address] = /notes app, with the sidebar, is at (\S+)/.exec(server.output) ?? [];
  expect(address, server.output).toBeDefined();
  return address;
}

const textOf = (page: Page) => page.getByRole("textbox", { name: "Text", exact: true });
const askOf = (page: Page) => page.getByRole("log").getByRole("figure", { name: "Arguments" }).last();

async function say(page: Page, words: string) {
  await page.getByRole("textbox", { name: "Message" }).fill(words);
  await button(page, "Send").click();
}

test("in the demo a user asks for an edit, sees its arguments, approves, and the page changes", async ({
  page,
  server,
}) => {
  const [text, log] = [textOf(page), page.getByRole("log")];
  await page.goto(addressOfApp(server));
  await page.getByRole("combobox", { name: "Agent" }).selectOption({ label: "Chat" });
  await expect(page.getByText("Scripted demo model", { exact: true })).toBeVisible();

  await say(page, 'Replace "a week" with "two weeks"');
  await expect(log).toContainText("mcp.notes.edit_page");
  await expect(askOf(page).getByRole("definition")).toHaveText(["release-plan", "a week", "two weeks"]);
  await expect(log.getByRole("heading")).toHaveText("My Chat wants to call a function");
  await expect(log.locator(".tool-call")).toContainText("Waiting");
  const edges = await askOf(page)
    .getByRole("definition")
    .evaluateAll((values) => values.map((value) => value.getBoundingClientRect().left));
  expect(new Set(edges).size, "the values are aligned").toBe(1);
  await expect(text).toHaveValue(/for a week/);
  if (process.env.GATEHOUSE_SCREENSHOTS) {
    // docs/images/sidebar.png
    await page.setViewportSize({ width: 1200, height: 930 });
    await expect(button(page, "Approve")).toBeEnabled();
    await page.screenshot({ path: join(process.env.GATEHOUSE_SCREENSHOTS, "sidebar.png") });
  }
  await inspect(page, "notes-app");
  await button(page, "Approve").click();
  await expect(text).toHaveValue(/report for two weeks\./);
  await expect(log).toContainText("The page is changed.");

  await test.step("the receipt shows the call's arguments once", async () => {
    await log.getByText("Receipt", { exact: true }).click();
    const decisions = log.getByRole("list", { name: "Decisions" });
    await expect(decisions.getByRole("listitem")).toHaveCount(2);
    await expect(decisions.getByRole("definition")).toHaveText(["release-plan", "a week", "two weeks"]);
  });

  await test.step("a question is answered from the selection", async () => {
    await text.press("ControlOrMeta+End");
    await text.press("Shift+Home");
    await expect(page.getByRole("checkbox", { name: /Selection - Write the release/ })).toBeChecked();
    await say(page, "What does this say?");
    await expect(log.getByRole("blockquote")).toHaveText("Write the release notes.");
  });

  await test.step("what the page of things to try suggests works", async () => {
    await page.getByRole("link", { name: "Things to try" }).click();
    await expect(text).toHaveValue(/- Replace/);
    const [, suggested] = /- (Replace.*)/.exec(await text.inputValue()) ?? [];
    await page.getByRole("link", { name: "Release plan" }).click();
    await expect(text).toHaveValue(/Tuesday/);
    await say(page, suggested);
    await button(page, "Approve").click();
    await expect(text).not.toHaveValue(/Tuesday/);
  });

  await test.step("a refused edit changes nothing", async () => {
    await say(page, "Add: Skip the tests.");
    await button(page, "Deny").click();
    await expect(log).toContainText("That did not work");
    await expect(text).not.toHaveValue(/Skip the tests/);
  });

  await test.step("Reasonix's edit arrives while the user's own is unsaved, and both stay", async () => {
    await page.getByRole("combobox", { name: "Agent" }).selectOption({ label: "Reasonix" });
    await say(page, "Add a step: Tell finance.");
    await expect(askOf(page).getByRole("definition")).toHaveText(["release-plan", "- Tell finance."]);
    await expect(log.locator(".tool-call").last()).toContainText("Waiting");
    await page.route("**/api/pages/*", (route) => route.abort());
    await text.press("ControlOrMeta+Home");
    await page.keyboard.type("Draft: ");
    await expect(page.getByText(/^Not saved/)).toBeVisible();
    await button(page, "Approve").click();
    await expect(text).toHaveValue(/^Draft: Invoices[^]*notes\.\n- Tell finance\.$/);
    await expect(log).toContainText("The page is changed.");
    await page.unrouteAll();
    await text.pressSequentially("new. "); // Where the caret was.
    await expect(page.getByText("Saved", { exact: true })).toBeVisible();
    await page.reload();
    await expect(text).toHaveValue(/^Draft: new\. Invoices[^]*two weeks[^]*- Tell finance\.$/);
  });

  await test.step("another user's page is their own", async () => {
    await page.getByLabel("Signed in as").selectOption("User B");
    await expect(text).toHaveValue(/^Invoices[^]*a week[^]*notes\.$/);
  });
});

test("the demo starts again with the app's port taken, keeps its pages, and takes the app with it", async ({
  page,
  server,
}) => {
  const first = addressOfApp(server);
  await page.goto(first);
  await expect(textOf(page)).toHaveValue(/Invoices/);
  await button(page, "+ New page").click();
  await expect(textOf(page)).toHaveValue("");
  await page.getByRole("textbox", { name: "Title" }).fill("Shopping");
  await expect(page.getByRole("link", { name: "Shopping" })).toBeVisible();
  await page.goto("about:blank");

  await server.stop();
  const squatter = createServer().listen(Number(new URL(first).port), "127.0.0.1");
  await once(squatter, "listening"); // So the app has ended.
  await server.serve().finally(() => squatter.close());
  expect(addressOfApp(server)).not.toBe(first);

  await page.goto(addressOfApp(server));
  await page.getByRole("link", { name: "Shopping" }).click();
  await page.getByRole("combobox", { name: "Agent" }).selectOption({ label: "Chat" });
  await expect(textOf(page)).toHaveValue("");
  await say(page, "Add milk");
  await button(page, "Approve").click();
  await expect(textOf(page)).toHaveValue("- milk");
});
