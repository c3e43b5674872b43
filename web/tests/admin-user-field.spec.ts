import { button, field, rows, submit, toggle } from "./admin";
import { expect, inspect, test } from "./harness";
import type { Server } from "./server";

async function signIn(server: Server, id: string, name: string) {
  const token = await server.token(id, "--name", name, "--email", `${id}@example.com`);
  await server.graphql(token, `{ viewer { id } }`);
  return token;
}

const userIds = async (server: Server) =>
  (await server.as("admin", `{ users { nodes { id } } }`)).users.nodes.map(({ id }: { id: string }) => id);

test("a rule, a member and a grant get the user whose name or email was typed", async ({ server, open }) => {
  await signIn(server, "u-1", "Release Manager");
  await signIn(server, "u-2", "Support");
  await signIn(server, "u-3", "Support");
  const page = await open("admin", "/admin/rules");
  await button(page, "New rule").click();
  await field(page, "Prefix").fill("make");
  await field(page, "User").fill("Nobody Here");
  await button(page, "Save").click();
  const question = page.getByRole("dialog", { name: /matches no one/ });
  await expect(question).toBeVisible();
  await inspect(page, "admin-user-unknown");
  await button(question, "Cancel").click();
  await field(page, "User").fill(" release manager ");
  await submit(page, "Save");
  expect((await server.as("admin", `{ aclRules { nodes { userId } } }`)).aclRules.nodes).toEqual([{ userId: "u-1" }]);

  await server.as("admin", `mutation { projectCreate(name: "Payments") { id } }`);
  await page.goto("/admin/projects");
  await button(page, "Members: Payments").click();
  const user = field(page, "Add a user by id");
  await user.fill("U-1@Example.com");
  await user.press("Enter");
  await expect(toggle(page, "Approver: u-1")).toBeVisible();
  await user.fill("Support");
  await expect(user).toHaveAccessibleDescription(/several users: u-2, u-3/);
  await user.press("Enter");
  await expect(page.getByRole("dialog", { name: /Which user/ })).toBeVisible();
  await inspect(page, "admin-user-namesakes");
  await page.getByRole("button", { name: /u-3@example.com/ }).click();
  await expect(toggle(page, "Approver: u-3")).toBeVisible();
  await inspect(page, "admin-user-added");

  await page.goto("/admin/profiles");
  await button(page, "Grants: Lite").click();
  await user.fill("Release Manager");
  await user.press("Enter");
  await expect(toggle(page, "Change skills: u-1")).toBeVisible();
  await user.fill("newcomer");
  await user.press("Enter");
  await expect(question).toBeVisible();
  expect(await userIds(server)).toEqual(["admin", "u-1", "u-2", "u-3"]);
  await button(question, "Use it as an id").click();
  await expect(toggle(page, "Change skills: newcomer")).toBeVisible();
});

test("the tool matrix and the filters take a name", async ({ server, open }) => {
  const agent = await server.curator("u-1");
  await agent.check("make");
  await server.graphql(await signIn(server, "u-1", "Release Manager"), `{ agentProfiles { profileId } }`);
  const page = await open("admin", "/admin/tools");
  await field(page, "User").fill("Nobody Here");
  await expect(button(page, "Choose the user")).toBeVisible();
  await expect(page.getByRole("table")).toHaveCount(0);
  await inspect(page, "admin-tools-unknown-user");
  await field(page, "User").fill("Release Manager");
  await field(page, "User: network:get").selectOption("DENIED");
  const query = `{ toolPermissions(subject: { kind: USER, id: "u-1" }) { actions { name } } }`;
  await expect
    .poll(async () => (await server.as("admin", query)).toolPermissions.actions)
    .toEqual([{ name: "network:get" }]);
  expect(await userIds(server)).toEqual(["admin", "u-1"]);

  for (const [path, table, shown] of [
    ["audit?userId", "Audit log", "make"],
    ["changes?actorUserId", "Changes", "caller.create"],
    ["profiles?ownerUserId", "Profiles", "Release Manager"],
  ]) {
    await page.goto(`/admin/${path}=u-1@example.com`);
    await expect(rows(page, table).filter({ hasText: shown })).toHaveCount(1);
  }
  await page.goto("/admin/evaluate");
  await field(page, "User").fill("Release Manager");
  await expect(field(page, "User")).toHaveAccessibleDescription(/u-1@example.com/);
  await expect(field(page, "Caller").getByRole("option", { name: /Claude Code/ })).toHaveCount(1);
});
