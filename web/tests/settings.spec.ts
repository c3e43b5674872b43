import { button, field } from "./admin";
import { expect, inspect, test } from "./harness";

test("common settings and chat instructions are kept", async ({ open, server }) => {
  const page = await open("user-a", "/settings");
  await expect(page.getByRole("table", { name: "Granted folders" })).toContainText("Workspace");
  await expect(page.getByRole("switch", { name: "web-fetch" })).toBeChecked();
  await inspect(page, "settings-common");
  await page.getByLabel("Folder", { exact: true }).check();

  await page.getByRole("tab", { name: "Chat-only" }).click();
  await page.getByLabel("Instructions").fill("Answer briefly.");
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByText("Saved", { exact: true })).toBeVisible();
  await inspect(page, "settings-chat");
  const { viewer } = await server.as("user-a", `{ viewer { preferences { defaultContextKinds chatInstructions } } }`);
  expect(viewer.preferences).toEqual({
    defaultContextKinds: expect.arrayContaining(["FOLDER"]),
    chatInstructions: "Answer briefly.",
  });

  await page.getByLabel("Language").selectOption("zh");
  await page.getByRole("tab", { name: "通用" }).click();
  await expect(page.getByRole("heading", { name: "授权目录" })).toBeVisible();
  await inspect(page, "settings-common-zh");
});

test("a stale page keeps the context and the chat instructions that were saved elsewhere", async ({ open, server }) => {
  const saveElsewhere = (input: string) =>
    server.as("user-a", `mutation { preferencesUpdate(input: { ${input} }) { chatInstructions } }`);
  const saved = async () =>
    (await server.as("user-a", `{ viewer { preferences { defaultContextKinds chatInstructions } } }`)).viewer
      .preferences;
  await saveElsewhere("defaultContextKinds: []");
  const page = await open("user-a", "/settings");
  await field(page, "Folder").waitFor();
  await saveElsewhere("defaultContextKinds: [FILE]");
  await field(page, "Folder").check();
  await expect.poll(async () => (await saved()).defaultContextKinds.sort()).toEqual(["FILE", "FOLDER"]);
  await expect(field(page, "File")).toBeChecked();

  await page.goto("/settings/chat");
  await page.getByLabel("Instructions").waitFor();
  await saveElsewhere(`chatInstructions: "Be kind."`);
  await button(page, "Save").click();
  await expect(page.getByLabel("Instructions")).toHaveValue("Be kind.");

  await page.getByLabel("Instructions").fill("Be terse.");
  await saveElsewhere(`chatInstructions: "Be thorough."`);
  await button(page, "Save").click();
  await expect(page.getByRole("alert")).toContainText("nothing was saved");
  await expect(page.locator(".diff-added")).toHaveText([/Be thorough/]);
  await expect(page.getByLabel("Instructions")).toHaveValue("Be terse.");
  expect((await saved()).chatInstructions).toBe("Be thorough.");
  await inspect(page, "settings-chat-conflict");
  await button(page, "Let mine replace it").click();
  await button(page, "Save").click();
  await expect(page.getByText("Saved", { exact: true })).toBeVisible();
  expect((await saved()).chatInstructions).toBe("Be terse.");
});

test("a personal profile is created, configured, made the default and deleted", async ({ open, server }) => {
  const page = await open("user-a", "/settings/hermes");
  await page.getByRole("button", { name: "New profile" }).click();
  await page.getByRole("dialog").getByLabel("Name").fill("Drafting");
  await page.getByRole("button", { name: "Create" }).click();
  const row = page.getByRole("listitem").filter({ hasText: "Drafting" });
  await page.getByRole("combobox", { name: "Default profile" }).selectOption({ label: "Drafting" });
  await expect(row).toContainText("Default");
  await inspect(page, "settings-hermes");

  await row.getByRole("button", { name: "Manage" }).click();
  await page.getByRole("button", { name: "Add a skill" }).click();
  const editor = page.getByRole("dialog", { name: "Add a skill" });
  await editor.getByLabel("Name").fill("haiku");
  await editor.getByLabel("SKILL.md").fill("---\nname: haiku\ndescription: Writes haiku.\n---\nFive, seven, five.\n");
  await editor.getByRole("button", { name: "Save" }).click();
  await expect(page.getByRole("switch", { name: "haiku" })).toBeChecked();
  await inspect(page, "settings-profile-skills");

  await page.getByRole("tab", { name: "Configuration" }).click();
  await expect(page.getByText("Every run uses the server's model, scripted,")).toBeVisible();
  await expect(page.getByLabel(/^model\./)).toHaveAccessibleName("model.max_tokens");
  await page.getByLabel("SOUL.md").fill("Be terse.");
  await page.getByLabel("Key name").fill("SEARCH_API_KEY");
  await page.getByLabel("Key value").fill("not-a-real-key");
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByRole("button", { name: "Remove SEARCH_API_KEY" })).toBeVisible();
  await inspect(page, "settings-profile-config");
  const { agentProfiles } = await server.as(
    "user-a",
    `{ agentProfiles(agentId: "hermes") { displayName config { soul } } }`,
  );
  expect(agentProfiles).toContainEqual({ displayName: "Drafting", config: { soul: "Be terse." } });

  await page.keyboard.press("Escape");
  await expect(row.getByRole("button", { name: "Manage" })).toBeFocused();
  await row.getByRole("button", { name: "Delete" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Delete" }).click();
  await expect(row).toHaveCount(0);
});

test("a caller's token is shown once, works, and ends when it is revoked", async ({ open, server }) => {
  const page = await open("user-a", "/settings/callers");
  await page.getByRole("button", { name: "New caller" }).click();
  await page.getByRole("dialog").getByLabel("Name").fill("Laptop");
  await field(page, "Seconds that I have to answer").fill("30");
  await inspect(page, "settings-new-caller");
  await page.getByRole("button", { name: "Create" }).click();
  const setUp = page.getByRole("dialog", { name: "Set up Laptop" });
  await expect(setUp).toContainText("gatehouse connect claude-code");
  await inspect(page, "settings-caller-set-up");

  const token = /GATEHOUSE_TOKEN='(.+?)'/.exec(await setUp.innerText())?.[1] ?? "";
  await setUp.getByRole("tab", { name: "curl" }).click();
  const { query } = JSON.parse(/-d '(.+)'/.exec(await setUp.innerText())?.[1] ?? "");
  const check = () => server.graphql(token, query.replace("git push", "pwd"));
  expect((await check()).permissionCheck.result).toBe("ALLOWED");

  await setUp.getByRole("button", { name: "Close" }).click();
  await inspect(page, "settings-callers");
  const stored = async () => (await server.as("user-a", "{ callers { nodes { timeoutSeconds } } }")).callers.nodes;
  expect(await stored()).toEqual([{ timeoutSeconds: 30 }]);
  await button(page, "Edit").click();
  await field(page, "Seconds that I have to answer").fill("");
  await button(page, "Save").click();
  await expect.poll(stored).toEqual([{ timeoutSeconds: null }]);
  await page.getByRole("button", { name: "Set up" }).click();
  await expect(setUp).toContainText("YOUR_TOKEN");
  await page.keyboard.press("Escape");
  await page.getByRole("button", { name: "Revoke" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Revoke" }).click();
  await expect(page.getByRole("row", { name: /Laptop/ })).toContainText("Revoked");
  await expect(check()).rejects.toThrow("unauthenticated");
});
