import { readFileSync } from "node:fs";
import { addRules, approve, button, field, rows, submit } from "./admin";
import { expect, inspect, test } from "./harness";

test("a rule is replayed, saved, counted, edited and deleted", async ({ server, open }) => {
  const agent = await server.curator("user-a");
  expect((await agent.check("npm test")).result).toBe("ASK_USER");
  const page = await open("admin", "/admin");
  await expect(page.getByText("No rules yet")).toBeVisible();
  await inspect(page, "admin-rules-empty");

  await button(page, "New rule").click();
  const dialog = page.getByRole("dialog");
  await expect(field(dialog, "Decide for curators too")).toBeChecked();
  await field(dialog, "Prefix").fill("npm test");
  await field(dialog, "User").fill("user-a");
  await field(dialog, "Duration").selectOption("7 days");
  await button(dialog, "Replay").click();
  await expect(dialog).toContainText("1 of 1 past decisions would change.");
  await expect(rows(page, "Decisions that would change")).toHaveText([/npm test.*Ask.*Allowed/]);
  await inspect(page, "admin-rule-replay");
  await field(dialog, "Description").fill("Tests are safe");
  await expect(dialog).not.toContainText("past decisions would change");
  await submit(page, "Save");

  expect(await agent.check("npm test")).toMatchObject({ result: "ALLOWED", decidedBy: "ACL" });
  const saved = async () => (await server.as("admin", `{ aclRules { nodes { userId expiresAt } } }`)).aclRules.nodes;
  const [rule] = await saved();
  expect(rule.userId).toBe("user-a");
  expect((Date.parse(rule.expiresAt) - Date.now()) / 86_400_000).toBeCloseTo(7, 1);
  await page.reload();
  await expect(page.locator('[data-label="Hits and last use"] p').first()).toHaveText("1");

  await button(page, "Edit: npm test").click();
  await field(dialog, "Result").selectOption("Denied");
  await button(dialog, "Replay").click();
  await expect(dialog).toContainText("2 of 2 past decisions would change.");
  await submit(page, "Save");
  expect((await agent.check("npm test")).decidedBy).toBe("ENFORCED_RULE");
  expect(await saved()).toEqual([rule]);

  await button(page, "Delete: npm test").click();
  await button(dialog, "Cancel").click();
  expect(await saved()).toHaveLength(1);
  await button(page, "Delete: npm test").click();
  await submit(page, "Delete");
  await expect(page.getByText("No rules yet")).toBeVisible();
});

test("rules are reordered by keyboard, and a hidden or invalid one says so", async ({ server, open }) => {
  await addRules(server, [
    { resourcePrefix: "git" },
    { resourcePrefix: "make" },
    { resourcePrefix: "git push", result: "DENIED" },
  ]);
  const page = await open("admin", "/admin/rules");
  const prefixes = rows(page, "Rules").locator(".safe-code");
  await expect(rows(page, "Rules").last()).toContainText("never decides");
  await inspect(page, "admin-rules");

  const up = button(page, "Move up: git push");
  await up.press("Enter");
  await expect(prefixes).toHaveText(["git", "git push", "make"]);
  await expect(up).toBeFocused();
  await up.press("Enter");
  await expect(prefixes).toHaveText(["git push", "git", "make"]);
  await expect(page.getByText("never decides")).toHaveCount(0);

  await button(page, "New rule").click();
  const dialog = page.getByRole("dialog");
  await field(dialog, "Type").selectOption("Network");
  await field(dialog, "Prefix").fill("10.0.0.0/99");
  await button(dialog, "Save").click();
  await expect(dialog.getByRole("alert")).toBeVisible();
  await field(dialog, "Prefix").fill("example.com");
  await field(dialog, "Position").selectOption("Before the other rules");
  await submit(page, "Save");
  await expect(prefixes).toHaveText(["example.com", "git push", "git", "make"]);
});

test("a rule moved to the end of what is loaded stays ahead of the rest", async ({ server, open }) => {
  await addRules(
    server,
    Array.from({ length: 502 }, (_, index) => ({ resourcePrefix: `tool-${index + 1}` })),
  );
  const page = await open("admin", "/admin/rules");
  await page.getByLabel("1, Move to a position: tool-1", { exact: true }).click();
  await field(page, "Position").fill("500");
  await submit(page, "Move");
  await button(page, "Load more").click();
  await expect(page.locator("tbody > tr:nth-child(n + 499) .safe-code")).toHaveText([
    "tool-500",
    "tool-1",
    "tool-501",
    "tool-502",
  ]);
});

test("a suggestion becomes a rule", async ({ server, open }) => {
  const agent = await server.curator("user-a");
  for (let count = 0; count < 3; count++) await approve(server, "user-a", (await agent.check("bazel test")).request.id);
  const page = await open("admin", "/admin/rules/suggestions");
  await expect(rows(page, "Suggestions")).toHaveText([/bazel test.*3 answers from 1 user/]);
  await inspect(page, "admin-suggestions");
  await button(page, "Review: bazel test").click();
  await submit(page, "Save");
  expect((await agent.check("bazel test")).result).toBe("ALLOWED");
});

test("a preset is applied after its difference and its replay are shown", async ({ server, open }) => {
  const agent = await server.curator("user-a");
  expect((await agent.check("kubectl get pods")).result).toBe("ASK_USER");
  const page = await open("admin", "/admin/rules/presets");
  await inspect(page, "admin-presets");
  const review = button(page.getByRole("region", { name: "services" }), "Review");
  await review.click();
  await expect(rows(page, "Adds")).toContainText(["@services"]);
  await button(page, "Replay").click();
  await expect(rows(page, "Decisions that would change")).toContainText(["kubectl get pods"]);
  await inspect(page, "admin-preset-replay");
  await submit(page, "Apply");
  await expect(page.getByText(/Added \d+ rules\./)).toBeVisible();
  expect((await agent.check("kubectl get pods")).result).toBe("ALLOWED");
  await review.click();
  await expect(page.getByText("You already have this preset")).toBeVisible();
});

test("a preset replaces its released rules, but not after a stale preview", async ({ server, open }) => {
  const released = readFileSync(new URL("../../e2e/testdata/coding-v0.1.0.yaml", import.meta.url), "utf8");
  const applyFile = (document: string) =>
    server.as("admin", `mutation ($document: String!) { policyApply(document: $document) { changed } }`, { document });
  const saved = async () => (await server.as("admin", `{ policyExport }`)).policyExport;
  await applyFile(released);
  const page = await open("admin", "/admin/rules/presets");
  await button(page.getByRole("region", { name: "coding" }), "Review").click();
  await expect(rows(page, "Removes").first()).toContainText("find -delete");

  await applyFile(released.replace("git log\n    result: ALLOWED", "git log\n    result: DENIED"));
  await button(page, "Apply").click();
  await expect(page.getByText("someone changed the policy")).toBeInViewport();
  await expect(rows(page, "Keeps 1 edited rule")).toContainText(["git log"]);
  expect(await saved()).not.toMatch(/@coding|preset: coding\n/);
  await expect(button(page, "Apply")).toBeEnabled();
  await inspect(page, "admin-preset-difference");
  await submit(page, "Apply");
  await expect(page.getByText(/Added \d+ rules and removed \d+/)).toBeVisible();
  expect(await saved()).toMatch(/git log[^]*preset: coding\n/);
  expect(await saved()).not.toContain("find -delete");
});

test("a network rule is limited to sending", async ({ server, open }) => {
  const agent = await server.curator("user-a");
  const page = await open("admin", "/admin");
  await button(page, "New rule").click();
  const form = page.getByRole("dialog");
  await field(form, "Type").selectOption("NETWORK_ACCESS");
  await field(form, "Access").selectOption("WRITE");
  await field(form, "Prefix").fill("hooks.example.com");
  await inspect(page, "admin-rule-network");
  await submit(page, "Save");
  await expect(rows(page, "Rules")).toHaveText([/hooks.example.com.*Write/]);
  expect((await agent.check("curl -d x https://hooks.example.com")).result).toBe("ALLOWED");
  expect((await agent.check("curl https://hooks.example.com")).result).toBe("ASK_USER");
});

test("the policy file is exported, and applied only after its diff is shown", async ({ server, open }) => {
  await addRules(server, [{ resourcePrefix: "make lint" }]);
  const page = await open("admin", "/admin/rules/file");
  await inspect(page, "admin-policy-file");
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Export").click()]);
  const exported = readFileSync(await download.path(), "utf8");
  expect(exported).toContain("make lint");
  await button(page, "Preview changes").click();
  await expect(page.getByText("already matches this file")).toBeVisible();

  const buffer = Buffer.from(`\uFEFF${exported.replace("make lint", "make test").replaceAll("\n", "\r\n")}`);
  await page.locator("input[type=file]").setInputFiles({ name: "policy.yaml", mimeType: "text/yaml", buffer });
  await expect(field(page, "Policy")).toHaveValue(/make test/);
  await button(page, "Preview changes").click();
  await expect(page.locator(".diff-removed")).toContainText(["make lint"]);
  await expect(page.locator(".diff-added")).toContainText(["make test"]);
  await inspect(page, "admin-policy-diff");
  const saved = async () => (await server.as("admin", `{ aclRules { nodes { resourcePrefix } } }`)).aclRules.nodes;
  expect(await saved()).toEqual([{ resourcePrefix: "make lint" }]);
  await submit(page, "Apply");
  expect(await saved()).toEqual([{ resourcePrefix: "make test" }]);
});
