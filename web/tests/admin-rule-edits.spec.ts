import { addRules, button, field, rows, submit } from "./admin";
import { expect, test } from "./harness";

test("a step in a filtered list passes the rule shown next to it", async ({ server, open }) => {
  await addRules(
    server,
    ["npm a", "git a", "npm b", "git b", "npm c"].map((resourcePrefix) => ({ resourcePrefix })),
  );
  const page = await open("admin", "/admin/rules");
  const prefixes = rows(page, "Rules").locator(".safe-code");
  await field(page, "Search").fill("git");
  await expect(button(page, "Move up: git a")).toBeDisabled();
  await expect(button(page, "Move down: git b")).toBeDisabled();
  await button(page, "Move up: git b").click();
  await expect(prefixes).toHaveText(["git b", "git a"]);
  await field(page, "Search").fill("npm");
  await button(page, "Move down: npm a").click();
  await expect(prefixes).toHaveText(["npm b", "npm a", "npm c"]);
  await field(page, "Search").fill("");
  await expect(prefixes).toHaveText(["git b", "git a", "npm b", "npm a", "npm c"]);
});

test("a timed allow above an enforced deny warns, and its end cannot move into the past", async ({ server, open }) => {
  await addRules(server, [{ permissionType: "DATA_ACCESS", resourcePrefix: "crm", result: "DENIED" }]);
  const saved = async () => (await server.as("admin", `{ aclRules { nodes { access expiresAt } } }`)).aclRules.nodes;
  const page = await open("admin", "/admin/rules");
  const dialog = page.getByRole("dialog");
  await button(page, "New rule").click();
  await field(dialog, "Type").selectOption("Data");
  await field(dialog, "Access").selectOption("Read");
  await field(dialog, "Prefix").fill("crm.customers");
  await field(dialog, "Duration").selectOption("1 hour");
  await field(dialog, "Position").selectOption("FIRST");
  await submit(page, "Save");
  await expect(page.locator(".notice")).toContainText("overrides the enforced DENIED rule");
  await expect(rows(page, "Rules").first()).toContainText(/Data · Read.*overrides the enforced DENIED rule/);
  const before = await saved();
  expect(before[0].access).toBe("READ");

  await button(page, "Edit: crm.customers").click();
  await expect(field(dialog, "Access")).toHaveValue("READ");
  await field(dialog, "Ends").fill("2020-01-31T09:00");
  await button(dialog, "Save").click();
  await expect(field(dialog, "Ends").and(page.locator(":invalid"))).toBeFocused();
  expect(await saved()).toEqual(before);
  await field(dialog, "Ends").fill("2099-01-31T09:00");
  await submit(page, "Save");
  expect((await saved())[0].expiresAt).toMatch(/^2099-01-3/);
});
