import type { Page } from "@playwright/test";
import { addRules, button, field, rows, submit } from "./admin";
import { loseAnswer } from "./gestures";
import { expect, inspect, test } from "./harness";

/** The cursor of each request for that field from now on, with null for a first page. */
function recordCursors(page: Page, connection: string) {
  const cursors: (string | null)[] = [];
  page.on("request", (request) => {
    if (request.postData()?.includes(`${connection}(`)) cursors.push(request.postDataJSON().variables.after ?? null);
  });
  return cursors;
}

test("Load more asks for the next page alone, also when it is tried again", async ({ server, open }) => {
  await addRules(server, [{ resourcePrefix: "make" }]);
  const agent = await server.curator("user-a");
  for (let count = 0; count < 105; count++) await agent.check(`make part-${count}`);
  const page = await open("admin", "/admin/audit");
  const entries = rows(page, "Audit log");
  await expect(entries).toHaveCount(50);
  const cursors = recordCursors(page, "auditEntries");

  await button(page, "Load more").click();
  await expect(entries).toHaveCount(100);
  expect(cursors).toEqual([expect.any(String)]);

  await loseAnswer(page, "auditEntries");
  await button(page, "Load more").click();
  await expect(page.getByRole("alert")).toContainText("The server cannot be reached");
  await expect(entries).toHaveCount(100);
  await page.getByRole("alert").getByRole("button").click();
  await expect(entries).toHaveText(Array.from({ length: 105 }, (_, row) => new RegExp(`make part-${104 - row}`)));
  await expect(button(page, "Load more")).toHaveCount(0);
  expect(cursors).toEqual([cursors[0], cursors[1], cursors[1]]);
  expect(cursors[1]).not.toBe(cursors[0]);
});

test("a rule that someone moved past the loaded pages is listed once", async ({ server, open }) => {
  await addRules(
    server,
    Array.from({ length: 503 }, (_, index) => ({ resourcePrefix: `tool-${index + 1}` })),
  );
  const page = await open("admin", "/admin/rules");
  const prefixes = page.locator("tbody > tr .safe-code");
  await expect(prefixes).toHaveCount(500);
  const { aclRules } = await server.as("admin", `{ aclRules(first: 1) { nodes { id } } }`);
  await server.as("admin", `mutation ($id: ID!) { aclRuleMove(id: $id) { warnings } }`, aclRules.nodes[0]);
  const cursors = recordCursors(page, "aclRules");
  await page.getByText("Load more", { exact: true }).click();
  await expect(prefixes.filter({ hasText: "tool-503" })).toHaveCount(1);
  await expect(prefixes.filter({ hasText: /^tool-1$/ })).toHaveCount(1);
  await expect(prefixes).toHaveCount(503);
  expect(cursors).toEqual([expect.any(String)]);
});

test("a list that was still loading when something was saved shows it", async ({ open }) => {
  const page = await open("admin", "/settings");
  let [held, read] = [false, false];
  await page.route("**/graphql", async (route) => {
    if (held || !route.request().postData()?.includes("query AdminProjects(")) return route.fallback();
    held = true;
    await route.fetch();
    read = true;
  });
  await page.getByRole("link", { name: "Projects" }).click();
  await expect.poll(() => read).toBe(true);
  await button(page, "New project").click();
  await field(page, "Name").fill("Billing");
  await submit(page, "Create");
  await expect(rows(page, "Projects")).toHaveText([/Billing/]);
  await inspect(page, "admin-projects-loaded");
});
