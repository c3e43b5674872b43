import { addRules, approve, button, field, rows, submit } from "./admin";
import { expect, inspect, test } from "./harness";

test("the audit log is charted, paged, filtered and read in detail", async ({ server, open }) => {
  await addRules(server, [
    { resourcePrefix: "make" },
    { resourcePrefix: "deploy", result: "DENIED", description: "Only from CI" },
  ]);
  const [builder, other] = [await server.curator("user-a"), await server.curator("user-b", "Research agent")];
  for (let count = 0; count < 55; count++) await builder.check(`make part-${count}`);
  await other.check("deploy '<img src=x>\u202Eprod'");
  await approve(server, "user-b", (await other.check("npm ci")).request.id);

  const page = await open("admin", "/admin/audit");
  const entries = rows(page, "Audit log");
  const totals = page.locator(".chart-totals dd");
  await expect(totals).toHaveText(["56", "1", "1"]);
  await expect(entries).toHaveCount(50);
  await button(page, "Load more").click();
  await expect(entries).toHaveCount(58);

  await field(page, "User").fill("user-b");
  await expect(entries).toHaveCount(3);
  await expect(totals).toHaveText(["1", "1", "1"]);
  await inspect(page, "admin-audit");
  await field(page, "Result").selectOption("Denied");
  await expect(page).toHaveURL(/result=DENIED/);
  await page.reload();
  await expect(entries).toHaveText([/deploy '<img src=x>U\+202Eprod'.*Enforced rule/]);
  await button(page, "Show as a table").click();
  await expect(rows(page, "Decisions over time").locator("[data-label=Denied]")).toHaveText("1");

  await entries.getByRole("button", { name: "Details" }).click();
  await expect(page.getByRole("dialog")).toContainText("Only from CI");
  await inspect(page, "admin-audit-entry");
  await page.getByRole("link", { name: "What would happen now?" }).click();
  await expect(page.getByText("This would be denied")).toBeVisible();

  await page.goto("/admin/audit?result=nonsense&period=custom&since=never&resourceContains=NPM");
  await expect(entries).toHaveCount(2);
});

test("an auditor reads both logs and reaches nothing else, and a user is refused", async ({ server, open }) => {
  await addRules(server, [{ resourcePrefix: "make" }]);
  await (await server.curator("user-a")).check("make");
  const admin = await open("admin", "/admin/rules");
  await button(admin, "Edit: make").click();
  await field(admin.getByRole("dialog"), "Result").selectOption("Denied");
  await submit(admin, "Save");

  const page = await open("auditor", "/admin");
  await expect(rows(page, "Audit log")).toHaveCount(1);
  await expect(page.getByRole("navigation").locator('a[href^="/admin"]')).toHaveText([
    "Audit log",
    "Changes",
    "Coverage",
  ]);
  await page.getByRole("link", { name: "Changes" }).click();
  await inspect(page, "admin-changes");
  await field(page, "Action starts with").fill("aclRule");
  await expect(rows(page, "Changes")).toHaveText([/aclRule\.update.*make.*result/, /aclRule\.create/]);
  await rows(page, "Changes").first().getByRole("button", { name: "Details" }).click();
  await expect(page.locator(".diff-removed")).toHaveText('- result: "ALLOWED"');
  await expect(page.locator(".diff-added")).toHaveText('+ result: "DENIED"');
  await inspect(page, "admin-change");

  await page.goto("/admin/rules");
  await expect(page.getByText("Auditors read the audit log")).toBeVisible();
  await expect(page.getByRole("main").getByRole("button")).toHaveCount(0);

  const user = await open("user-a", "/admin/audit");
  await expect(user.getByRole("heading", { name: "This page is for admins" })).toBeVisible();
  await expect(user.locator('a[href^="/admin"]')).toHaveCount(0);
  await inspect(user, "admin-refused");
});

test("every admin page reads in Chinese, and recovers once the server is back", async ({ server, open }) => {
  const page = await open("admin", "/admin/projects");
  await field(page, "Language").selectOption("zh");
  const links = await page.getByRole("navigation").locator('a[href^="/admin"]').all();
  expect(links).toHaveLength(13);
  for (const link of links) {
    await link.click();
    await expect(page.getByRole("heading", { level: 1 })).toHaveText(await link.innerText());
    await expect(page.locator(".page > .section-header .muted")).toHaveText(/\p{Script=Han}/u);
    await expect(page.locator(".loading")).toHaveCount(0);
    await expect(page.getByRole("alert")).toHaveCount(0);
  }

  await server.stop();
  await page.getByRole("link", { name: "项目" }).click();
  await expect(page.getByRole("main").getByRole("alert")).toContainText("无法连接服务器");
  await server.serve();
  await button(page, "重试").click();
  await expect(page.getByText("还没有项目")).toBeVisible();
});

test("a conversation reads as a story, and flagged calls are listed", async ({ server, open }) => {
  await addRules(server, [{ resourcePrefix: "make" }, { resourcePrefix: "deploy", result: "DENIED" }]);
  const agent = await server.curator("user-a");
  const session = { conversationId: "session-1" };
  const report = (resource: string, outcome: string) =>
    server.graphql(agent.token, `mutation ($input: ToolCallReportInput!) { toolCallReport(input: $input) { flag } }`, {
      input: { ...session, actions: [{ permissionType: "COMMAND_LINE", resource }], outcome },
    });
  await agent.check("make test", session);
  await report("make test", "FAILED");
  await approve(server, "admin", (await agent.check("npm ci", session)).request.id);
  await report("npm ci", "SUCCEEDED");
  await agent.check("deploy prod", session);
  await report("deploy prod", "SUCCEEDED");
  await report("cat '<b>notes</b>'", "UNKNOWN");
  await agent.check("make docs");

  const page = await open("auditor", "/admin/audit");
  const entries = rows(page, "Audit log");
  await expect(entries).toHaveText([
    /make docs/,
    /deploy.*Ran after a denial/,
    /npm ci.*succeeded/,
    /npm ci/,
    /failed/,
  ]);
  await inspect(page, "admin-audit-ran");
  await entries.nth(2).getByRole("button", { name: "Details" }).click();
  await expect(page.getByRole("dialog").locator('a[href*="answeredByUserId=admin"]')).toBeVisible();
  await page.keyboard.press("Escape");

  await button(page, "Show flagged calls").click();
  await expect(entries).toHaveText([/<b>notes<\/b>.*Ran with no check/, /deploy prod.*Ran after a denial/]);
  await inspect(page, "admin-audit-flagged");
  await button(entries.first(), "Read the conversation").click();
  await expect(page.locator(".story > li")).toHaveText([
    /make test.*Allowed.*Ran and failed/,
    /npm ci.*Ask.*Allowed.*Ran and succeeded/,
    /deploy prod.*Denied.*Ran after a denial/,
    /notes.*Ran with no check/,
  ]);
  await inspect(page, "admin-audit-story");
});

test("the change log tells of moves, and of what a policy file removed", async ({ server, open }) => {
  await addRules(server, [{ resourcePrefix: "make" }, { resourcePrefix: "deploy" }]);
  const { aclRules } = await server.as("admin", `{ aclRules { nodes { id } } }`);
  const { id } = aclRules.nodes[0];
  await server.as("admin", `mutation ($id: ID!) { aclRuleMove(id: $id) { __typename } }`, { id });
  await server.as("admin", `mutation ($text: String!) { policyApply(document: $text) { changed } }`, {
    text: "version: 1\nrules: []\n",
  });

  const page = await open("auditor", `/admin/changes?target=${id}`);
  await expect(rows(page, "Changes")).toHaveText([/delete.*make/, /make.*Moved from position 1 to 2/, /create.*make/]);
  await inspect(page, "admin-changes-move");
  await page.goto("/admin/changes?action=policy.apply");
  await rows(page, "Changes").getByRole("button", { name: "Details" }).click();
  await expect(page.locator(".diff-removed").filter({ hasText: "deploy" })).toHaveCount(1);
  await expect(page.locator(".diff-added").filter({ hasText: "deploy" })).toHaveCount(0);
  await inspect(page, "admin-change-file");
});
