import { addRules, button, field, rows, submit } from "./admin";
import { clickTwice, loseAnswer, recordPresses, recordSent } from "./gestures";
import { expect, test } from "./harness";

const unreachable = "The server cannot be reached";

test("a double click on Forget forgets one answer", async ({ open, server }) => {
  for (const prefix of ["make a", "make b", "make c", "make d"]) {
    await server.as(
      "owner",
      `mutation ($prefix: String!) {
        rememberedAnswerCreate(input: { permissionType: COMMAND_LINE, prefix: $prefix, result: DENIED, seconds: 900 }) { id }
      }`,
      { prefix },
    );
  }
  const page = await open("owner", "/settings/remembered");
  await page.clock.install();
  const forget = button(page, "Forget");
  await expect(forget).toHaveCount(4);
  const [pressed, sent] = [await recordPresses(page), recordSent(page, "ForgetMyAnswer")];
  await clickTwice(forget.first(), () => expect(forget).toHaveCount(3), 2);
  await clickTwice(forget.first(), () => expect(forget).toHaveCount(2), 1);
  expect(await pressed()).toEqual(Array(4).fill("Forget"));
  const { rememberedAnswers } = await server.as("owner", `{ rememberedAnswers { nodes { resource } } }`);
  expect(rememberedAnswers.nodes).toEqual([{ resource: "make b" }, { resource: "make a" }]);
  expect(sent).toHaveLength(2);
});

test("a double click on Send does not stop the run", async ({ open, model }) => {
  const page = await open("user-a", "/sidebar");
  await page.clock.install();
  const [pressed, sent] = [await recordPresses(page), recordSent(page, "CancelRun")];
  for (const clickCount of [1, 2] as const) {
    let finish: (text: string) => void;
    model.script.push({ text: "Once", until: new Promise((resolve) => (finish = resolve)) });
    if (clickCount === 1) await page.getByRole("combobox", { name: "Agent" }).selectOption({ label: "Chat" });
    await page.getByRole("textbox", { name: "Message" }).fill("Tell a story");
    await clickTwice(button(page, "Send"), () => expect(button(page, "Stop")).toBeVisible(), clickCount);
    finish(" upon a time");
    await expect(page.getByRole("group").filter({ hasText: /Receipt.*Completed/ })).toHaveCount(clickCount);
  }
  expect(await pressed()).toEqual(["Send", "Stop", "Send", "Stop"]);
  expect(sent).toEqual([]);
});

test("a double click on any button is one press", async ({ open, server }) => {
  await addRules(server, [{ resourcePrefix: "make a" }, { resourcePrefix: "make b" }]);
  const page = await open("admin", "/admin");
  await page.clock.install();
  const sent = recordSent(page, "");
  const moved = () => expect(rows(page, "Rules")).toHaveText([/make b/, /make a/]);
  await clickTwice(button(page, "Move down: make a"), moved, 2);
  await page.reload();
  await moved();
  expect(sent).toHaveLength(1);
});

test("a retry after a lost answer makes one rule, also if it was edited", async ({ open, server }) => {
  const page = await open("admin", "/admin");
  const dialog = page.getByRole("dialog");
  const saved = async () => (await server.as("admin", `{ aclRules { nodes { resourcePrefix } } }`)).aclRules.nodes;
  async function saveUnanswered(prefix: string) {
    await button(page, "New rule").click();
    await field(dialog, "Prefix").fill(prefix);
    await field(dialog, "Duration").selectOption("7 days");
    await loseAnswer(page, "aclRulesCreate");
    await button(dialog, "Save").click();
    await expect(dialog.getByRole("alert")).toContainText(unreachable);
  }

  await saveUnanswered("npm test");
  await submit(page, "Save");
  await saveUnanswered("npm ci");
  await field(dialog, "Description").fill("Installs");
  await button(dialog, "Save").click();
  await expect(dialog.getByRole("alert")).toContainText("Your earlier try went through");
  await button(dialog, "Cancel").click();
  await saveUnanswered("npm ls");
  await button(dialog, "Cancel").click();
  await expect(rows(page, "Rules")).toHaveText([/npm test/, /npm ci/, /npm ls/]);
  expect(await saved()).toHaveLength(3);
});

test("a retry after a lost answer makes one run", async ({ open, server }) => {
  const page = await open("user-a", "/sidebar");
  await page.getByRole("combobox", { name: "Agent" }).selectOption({ label: "Chat" });
  await page.getByRole("textbox", { name: "Message" }).fill("Hello");
  await loseAnswer(page, "runStart");
  await button(page, "Send").click();
  await expect(page.getByRole("alert")).toContainText(unreachable);
  await button(page, "Send").click();
  await expect(page.getByRole("log")).toContainText(/Hello.*Done\./);
  expect((await server.as("user-a", `{ runs { nodes { id } } }`)).runs.nodes).toHaveLength(1);
});

test("a retry after a lost answer makes one caller, and one project", async ({ open, server }) => {
  for (const [path, opener, mutation, list] of [
    ["/settings/callers", "New caller", "callerCreate", "callers"],
    ["/admin/projects", "New project", "projectCreate", "projects"],
  ]) {
    const page = await open("admin", path);
    const dialog = page.getByRole("dialog", { name: opener });
    await button(page, opener).first().click();
    await field(dialog, "Name").fill("Billing");
    await loseAnswer(page, mutation);
    await button(dialog, "Create").click();
    await expect(dialog.getByRole("alert")).toContainText(unreachable);
    await button(dialog, "Create").click();
    await expect(dialog).toHaveCount(0);
    expect((await server.as("admin", `{ ${list} { nodes { name } } }`))[list].nodes).toEqual([{ name: "Billing" }]);
  }
});
