import { button, field, rows, submit, toggle } from "./admin";
import { expect, inspect, test } from "./harness";

test("a group approves in a project, and its callers must be bound to one", async ({ server, open }) => {
  await server.graphql(await server.token("user-a", "--group", "sre", "--group", "dev"), `{ viewer { id } }`);
  await server.as("admin", `mutation { projectCreate(name: "Payments") { id } }`);
  const agent = await server.curator("user-a");

  const page = await open("admin", "/admin/users");
  await expect(rows(page, "Users").filter({ hasText: "user-a" })).toContainText("dev, sre");
  await inspect(page, "admin-users-groups");

  await page.goto("/admin/projects");
  await button(page, "New project").click();
  await field(page, "Name").fill("PAYMENTS");
  await button(page, "Create").click();
  await expect(page.getByRole("alert")).toContainText("already a project named");
  await page.reload();

  await button(page, "Groups: Payments").click();
  await field(page, "Group to add").fill(" sre ");
  await button(page, "Add group").click();
  await toggle(page, "Approvers: sre").click();
  await expect(toggle(page, "Approvers: sre")).toBeChecked();
  await inspect(page, "admin-project-groups");
  await button(page, "Close").click();
  await expect(rows(page, "Projects")).toContainText("sresre");
  await inspect(page, "admin-projects-groups");

  await button(page, "Require a project").click();
  await field(page, "Group to add").fill("dev");
  await button(page, "Add group").click();
  await expect(rows(page, "Require a project")).toHaveText([/devGroup/]);
  await inspect(page, "admin-project-required");
  expect((await agent.check("deploy")).result).toBe("DENIED");

  const own = await open("user-a", "/settings/callers");
  await button(own, "Edit").click();
  await field(own, "Project").selectOption({ label: "Payments" });
  await submit(own, "Save");
  expect((await agent.check("deploy")).result).toBe("ASK_USER");

  await own.goto("/sidebar");
  await field(own, "Project").selectOption({ label: "Payments" });
  await inspect(own, "sidebar-project");

  await button(page, "Remove: dev").click();
  await submit(page, "Remove");
  await expect(page.getByText("Nobody needs a project yet")).toBeVisible();
});
