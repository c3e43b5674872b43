import { addRules, button, field, submit } from "./admin";
import { expect, inspect, test } from "./harness";

const team = `rules:
  - {permissionType: COMMAND_LINE, resourcePrefix: terraform apply, result: ASK_USER, approval: {group: sre, count: 2}}
  - preset: services
projects:
  - {name: Shop, approverGroups: [leads], tools: readonly}
  - {name: <b>Docs</b>}
requireProject: {groups: [contractors]}
`;

test("a team's file, as PowerShell saves it, is summed up before it is applied", async ({ server, open }) => {
  await addRules(server, [{ resourcePrefix: "make lint" }]);
  await server.as("admin", `mutation { shop: projectCreate(name: "Shop") { id } projectCreate(name: "Old") { id } }`);
  const page = await open("admin", "/admin/rules/file");
  await expect(field(page, "Policy")).toHaveValue(/name: Shop/);
  const buffer = Buffer.from(`\uFEFF${team.replaceAll("\n", "\r\n")}`, "utf16le");
  await page.locator("input[type=file]").setInputFiles({ name: "policy.yaml", mimeType: "text/yaml", buffer });
  await expect(field(page, "Policy")).toHaveValue(team);

  await button(page, "Preview changes").click();
  const dialog = page.getByRole("dialog");
  await expect(dialog.locator(".facts > div")).toHaveText([
    /^RulesRemoved make lintAdded terraform apply, @services, .* and 5 more$/,
    "Projects’ groupsChanged Shop",
    "Projects’ tool permissionsChanged Shop",
    "ProjectsAdded <b>Docs</b>",
    "Groups that need a projectAdded contractors",
  ]);
  await expect(dialog).toContainText('the project "Old" is not in the file');
  await inspect(page, "admin-policy-changes");
  await submit(page, "Apply");
  await expect(field(page, "Policy")).toHaveValue(/- preset: services\n.*name: Old.*approverGroups: \[leads\]/s);
});
