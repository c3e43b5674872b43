import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { button, field, rows, submit, toggle } from "./admin";
import { expect, inspect, test } from "./harness";

test("a user's folders, callers and rights are changed, and the user is disabled", async ({ server, open }) => {
  const agent = await server.curator("user-a");
  const page = await open("admin", "/admin/users");
  await expect(toggle(page, "Enabled: admin")).toBeDisabled();
  await inspect(page, "admin-users");
  await field(page, "Search by id, name or email").fill("user-");
  await expect(rows(page, "Users")).toHaveCount(1);

  const folder = realpathSync(mkdtempSync(join(tmpdir(), "handbook-")));
  try {
    await button(page, "Folders: user-a").click();
    await button(page, "Grant a folder").click();
    await field(page, "Path").fill(folder);
    await submit(page, "Grant");
    await expect(rows(page, "Folders").filter({ hasText: folder })).toContainText("Read only");
    await inspect(page, "admin-folders");
    await button(page, `Revoke: ${folder}`).click();
    await submit(page, "Revoke");
    await expect(rows(page, "Folders")).toHaveText([/Workspace/]);
    await button(page, "Close").click();
  } finally {
    rmSync(folder, { recursive: true });
  }

  await toggle(page, "May make curators: user-a").click();
  await expect.poll(async () => (await agent.check("make")).decidedBy).toBe("DEFAULT_DENY");
  await button(page, "Callers: user-a").click();
  await inspect(page, "admin-callers");
  await button(page, "Revoke: Claude Code").click();
  await submit(page, "Revoke");
  await expect(agent.check("make")).rejects.toThrow("unauthenticated");
  await button(page, "Close").click();

  await toggle(page, "Enabled: user-a").click();
  await submit(page, "Disable");
  await expect(rows(page, "Users")).toContainText("Disabled");
  await expect(server.as("user-a", `{ viewer { id } }`)).rejects.toThrow(/disabled/);
});

test("a shared profile is created, granted, published and disabled", async ({ server, open }) => {
  const seenBy = async (user: string) => {
    const { agentProfiles } = await server.as(user, `{ agentProfiles { displayName canRun canManageSkills } }`);
    return agentProfiles.find((profile: { displayName: string }) => profile.displayName === "Support");
  };
  const page = await open("admin", "/admin/profiles");
  await button(page, "New shared profile").click();
  await field(page, "Name").fill("Support");
  await submit(page, "Create");
  expect(await seenBy("user-a")).toBeUndefined();

  await button(page, "Grants: Support").click();
  await field(page, "Add a user by id").fill("user-a");
  await button(page, "Add").click();
  await toggle(page, "Change skills: user-a").click();
  await expect.poll(() => seenBy("user-a")).toMatchObject({ canRun: true, canManageSkills: true });
  await inspect(page, "admin-grants");
  await button(page, "Close").click();

  await toggle(page, "Published: Support").click();
  await expect(page.getByRole("dialog")).toContainText(".env");
  expect(await seenBy("stranger")).toBeUndefined();
  await submit(page, "Publish");
  expect(await seenBy("stranger")).toMatchObject({ canRun: true, canManageSkills: false });
  await inspect(page, "admin-profiles");

  await toggle(page, "Enabled: Support").click();
  await submit(page, "Disable");
  expect((await seenBy("user-a"))?.canRun).toBeFalsy();
});

test("a built-in skill's default is changed, and another is turned off for all", async ({ server, open }) => {
  const page = await open("admin", "/admin/builtins");
  await toggle(page, "On by default: notes-write").click();
  await toggle(page, "Available: web-fetch").click();
  await submit(page, "Turn off");
  await expect(page.getByText("Off for everyone")).toBeVisible();
  await inspect(page, "admin-builtins");
  const { skills } = await server.as("user-a", `{ skills { name enabled lock } }`);
  expect(skills.filter((skill: { enabled: boolean }) => !skill.enabled)).toEqual([
    { name: "notes-write", enabled: false, lock: null },
    { name: "web-fetch", enabled: false, lock: "TURNED_OFF_FOR_ALL" },
  ]);
});
