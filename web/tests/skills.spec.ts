import { readFile, readdir } from "node:fs/promises";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import type { Page } from "@playwright/test";
import { expect, inspect, test } from "./harness";
import { listen } from "./model";

const group = (page: Page, name: string) => page.getByRole("group", { name });
const skill = (page: Page, name: string) => page.getByRole("switch", { name, exact: true });
const choose = (page: Page, value: string) => page.getByRole("combobox", { name: "Agent" }).selectOption(value);

async function showSkills(page: Page, profileId?: string) {
  if (profileId) await choose(page, profileId);
  await page.getByRole("tab", { name: "Skills" }).click();
  return page;
}

/** Flips a switch, and waits until the server has it. */
async function flip(page: Page, name: string) {
  const saved = page.waitForResponse((response) => Boolean(response.request().postData()?.includes("mutation")));
  await page.getByRole("switch", { name, exact: true }).click();
  expect(await (await saved).json()).not.toHaveProperty("errors");
}

/** An MCP server with one tool. */
const startWiki = () =>
  listen(async (request, response) => {
    if (request.method !== "POST") return response.writeHead(405).end();
    const { id, method } = (await json(request)) as { id?: number; method: string };
    if (id === undefined) return response.writeHead(202).end();
    const serverInfo = { name: "wiki", version: "1" };
    const result = {
      initialize: { protocolVersion: "2025-06-18", capabilities: { tools: {} }, serverInfo },
      "tools/list": { tools: [{ name: "edit", inputSchema: { type: "object" } }] },
    }[method];
    const answer = result ? { result } : { error: { code: -32601, message: "Method not found" } };
    response.setHeader("content-type", "application/json").end(JSON.stringify({ jsonrpc: "2.0", id, ...answer }));
  });

test("a built-in switch is one user's own, and hiding the group turns nothing off", async ({ open, server }) => {
  const page = await showSkills(await open("user-a", "/sidebar"));
  await expect(group(page, "Built-in skills")).toContainText("Saved for you");
  const wiki = await startWiki();
  const input = { name: "wiki", url: wiki.url, description: "Edits the team's wiki." };
  await server
    .as("admin", `mutation ($input: ToolServerCreateInput!) { toolServerCreate(input: $input) { id } }`, { input })
    .finally(wiki.close);
  await expect(group(page, "Built-in skills").getByRole("switch", { name: "wiki" })).toBeChecked();
  await expect(skill(page, "wiki")).toHaveAccessibleDescription(input.description);
  await flip(page, "wiki");
  await flip(page, "web-fetch");
  await page.reload();
  await showSkills(page, "shared_lite");
  await expect(skill(page, "web-fetch")).not.toBeChecked();
  await expect(skill(await showSkills(await open("user-b", "/sidebar")), "web-fetch")).toBeChecked();

  await page.getByRole("button", { name: "Hide" }).click();
  await expect(skill(page, "notes-read")).toHaveCount(0);
  const { skills } = await server.as("user-a", `{ skills { name enabled } }`);
  expect(skills.filter(({ enabled }) => !enabled)).toEqual([
    { name: "web-fetch", enabled: false },
    { name: "wiki", enabled: false },
  ]);

  await server.as(
    "admin",
    `mutation { builtinSkillPolicySet(input: { skillName: "notes-write", turnedOffForAll: true }) { skillName } }`,
  );
  await page.getByRole("button", { name: "Show" }).click();
  await expect(skill(page, "notes-write")).toBeDisabled();
  await expect(skill(page, "notes-write")).toHaveAccessibleDescription(/An admin turned this off for everyone/);
});

test("a personal skill's switch is written to that profile's config.yaml alone", async ({ open, server }) => {
  const page = await showSkills(await open("user-a", "/sidebar"), "user-a_default");
  await expect(page.getByRole("option", { name: /Personal · Configurable/, selected: true })).toHaveCount(1);
  await flip(page, "writer");
  await expect(skill(page, "writer")).not.toBeChecked();
  await expect(group(page, "Reasonix skills").getByRole("switch").first()).toBeDisabled();
  await inspect(page, "sidebar-skills");

  const files = await readdir(String(server.env.GATEHOUSE_DATA_DIR), { recursive: true, withFileTypes: true });
  const switchedOff = [];
  for (const { parentPath } of files.filter(({ name }) => name === "config.yaml")) {
    if (/disabled:[^]*writer/.test(await readFile(join(parentPath, "config.yaml"), "utf8")))
      switchedOff.push(parentPath);
  }
  expect(switchedOff).toEqual([expect.stringContaining("mnote-u-user-a-default")]);
});

test("a shared skill is locked for a user and open for an admin", async ({ open }) => {
  const user = await showSkills(await open("user-a", "/sidebar"), "shared_lite");
  await expect(user.getByRole("option", { name: "Lite · Shared · Read-only" })).toHaveCount(1);
  await expect(skill(user, "writer")).toBeChecked();
  await expect(skill(user, "writer")).toBeDisabled();
  await expect(skill(user, "writer")).toHaveAccessibleDescription(/read-only for you/);
  await expect(user.getByText("Changes affect everyone")).toHaveCount(0);

  const admin = await showSkills(await open("admin", "/sidebar"), "shared_lite");
  await expect(admin.getByText("Changes affect everyone")).toBeVisible();
  await flip(admin, "writer");
  await admin.getByLabel("Language").selectOption("zh");
  await group(admin, "内置技能").getByText("内置技能", { exact: true }).click();
  await expect(skill(admin, "web-fetch")).toBeHidden();
  await inspect(admin, "sidebar-shared-zh");

  await user.reload();
  await showSkills(user, "shared_lite");
  await expect(skill(user, "writer")).not.toBeChecked();
});

test("a change of profile never shows the old catalog, however late a reply comes", async ({ open, server }) => {
  const input = {
    profileId: "shared_lite",
    skillName: "only-shared",
    content: "---\nname: only-shared\ndescription: Shared.\n---\n",
  };
  await server.as("admin", `mutation ($input: ProfileSkillSaveInput!) { profileSkillSave(input: $input) { name } }`, {
    input,
  });
  const page = await showSkills(await open("user-a", "/sidebar"), "user-a_default");
  const hermes = group(page, "Hermes skills");
  await expect(skill(page, "writer")).toBeEnabled();

  let release = () => {};
  const released = new Promise<void>((resolve) => (release = resolve));
  await page.route("**/graphql", async (route) => {
    if (route.request().postDataJSON().variables?.profileId === "shared_lite") await released;
    await route.continue();
  });
  await choose(page, "shared_lite");
  await expect(hermes).toContainText("Loading");
  await expect(hermes.getByRole("switch")).toHaveCount(0);

  await choose(page, "user-a_default");
  await expect(skill(page, "writer")).toBeEnabled();
  release();
  await flip(page, "writer");
  await expect(skill(page, "only-shared")).toHaveCount(0);

  await choose(page, "shared_lite");
  await expect(skill(page, "only-shared")).toBeDisabled();
  await expect(skill(page, "writer")).toBeChecked();
});
