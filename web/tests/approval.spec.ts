import { createHmac, randomUUID } from "node:crypto";
import { join } from "node:path";
import { addRules, approve, button, field, rows, submit } from "./admin";
import { expect, inspect, test } from "./harness";
import type { Server } from "./server";

const twoOfSre = { resourcePrefix: "make deploy", result: "ASK_USER", approval: { group: "sre", count: 2 } };

async function enrol(server: Server, group: string, ...users: string[]) {
  for (const user of users) {
    const token = await server.token(user, "--group", group, "--name", user.toUpperCase());
    await server.graphql(token, `{ viewer { id } }`);
  }
}

test("a rule takes a group and an approval, and replay, the list and the evaluator show them", async ({
  server,
  open,
}) => {
  await enrol(server, "dev", "owner");
  const agent = await server.curator("owner");
  await agent.check("make deploy");
  const saved = async () =>
    (await server.as("admin", `{ aclRules { nodes { group approval { group count remember } } } }`)).aclRules.nodes;
  const page = await open("admin", "/admin/rules");
  const dialog = page.getByRole("dialog");
  await button(page, "New rule").click();
  await field(dialog, "Prefix").fill("make deploy");
  await field(dialog, "Result").selectOption("Ask");
  await field(dialog, "Require a group's approval").check();
  await field(dialog, "Approving group").fill(" sre ");
  await field(dialog, "People needed").selectOption("2");
  await field(dialog, "Let the approval be remembered").check();
  await field(dialog, "Group").fill("dev");
  await button(dialog, "Replay").click();
  await expect(rows(page, "Decisions that would change")).toHaveText([/needs the approval of 2 people of sre/]);
  await inspect(page, "admin-rule-approval");
  await submit(page, "Save");
  expect(await saved()).toEqual([{ group: "dev", approval: { group: "sre", count: 2, remember: true } }]);
  await expect(rows(page, "Rules")).toHaveText([/Needs 2 people of sre · Can be remembered.*The group dev/]);
  await inspect(page, "admin-rules-approval");

  await page.goto("/admin/evaluate");
  await field(page, "Caller").selectOption(agent.id);
  await field(page, "Resource").fill("make deploy");
  await button(page, "Evaluate").click();
  await expect(page.getByRole("region", { name: "Answer" })).toContainText(
    /A group would have to approve.*2 people of sre/,
  );
  await inspect(page, "admin-evaluate-approval");

  await page.goto("/admin/rules");
  await button(page, "Edit: make deploy").click();
  await field(dialog, "Description").fill("Production");
  await button(dialog, "Replay").click();
  await expect(dialog).toContainText("0 of 1 past decisions would change.");
  await field(dialog, "Result").selectOption("Denied");
  await field(dialog, "Group").fill("");
  await submit(page, "Save");
  expect(await saved()).toEqual([{ group: null, approval: null }]);
});

test("a card follows its approvals, and offers each person what they may do", async ({ server, open }) => {
  await enrol(server, "sre", "owner", "sre-a", "sre-b");
  await addRules(server, [twoOfSre]);
  await (await server.curator("owner")).check("make deploy");
  const [owner, admin, first] = [await open("owner", "/"), await open("admin", "/"), await open("sre-a", "/")];
  for (const [page, why] of [
    [owner, "This is your own agent"],
    [admin, "Only people of sre can approve"],
  ] as const) {
    await expect(page.getByRole("article")).toContainText(why);
    await expect(button(page, "Deny")).toBeEnabled();
    await expect(button(page, "Approve")).toHaveCount(0);
    await expect(page).toHaveTitle("Gatehouse");
  }
  await expect(first).toHaveTitle("(1) Gatehouse");
  await expect(first.getByRole("article")).toContainText("0 of 2 Needs 2 people of sre.");
  await expect(field(first, "Remember")).toHaveCount(0);

  await button(first, "Approve").dblclick();
  for (const page of [first, owner])
    await expect(page.getByRole("article")).toContainText("Needs 1 more person of sre. Approved by SRE-A.");
  await expect(first.getByRole("article")).toContainText("Your approval is counted");
  await expect(button(first, "Approved")).toBeDisabled();
  await expect(first).toHaveTitle("Gatehouse");
  await inspect(first, "inbox-approved-waiting");
  await inspect(owner, "inbox-owner-waiting");

  await owner.getByRole("tab", { name: "History" }).click();
  await expect(owner.getByText("No request has ended yet")).toBeVisible();
  const second = await open("sre-b", "/");
  await button(second, "Approve").click();
  for (const page of [first, second]) {
    await expect(page.getByText("Nothing is waiting for you")).toBeVisible();
    await expect(page.locator(".miss")).toHaveCount(0);
  }
  await expect(owner.getByRole("article")).toContainText("Approved by SRE-A and SRE-B");
});

test("a request outlasts its agent's wait, and an approval is remembered where the rule allows", async ({
  server,
  open,
}) => {
  await enrol(server, "sre", "sre-a");
  await addRules(server, [{ ...twoOfSre, approval: { group: "sre", remember: true } }]);
  const agent = await server.curator("owner");
  const page = await open("sre-a", "/inbox");
  await agent.check("make deploy", { timeoutSeconds: 1 });
  await expect(page.getByRole("article")).toContainText("The agent has stopped waiting");
  await field(page, "Remember").selectOption("For 1 hour");
  await inspect(page, "inbox-late");
  await button(page, "Approve").click();
  await expect(page.getByText("Nothing is waiting for you")).toBeVisible();
  await expect(page.locator(".miss")).toHaveCount(0);
  await page.getByRole("tab", { name: "History" }).click();
  await expect(page.getByRole("article")).toContainText(/Approved by SRE-A.*let through once/);
  for (let call = 0; call < 2; call++) expect((await agent.check("make deploy")).result).toBe("ALLOWED");
});

test("someone whose groups are stale is told to sign in again", async ({ server, open }) => {
  const secret = randomUUID();
  await server.restart({ GATEHOUSE_JWT_SECRET: secret });
  const now = Math.floor(Date.now() / 1000);
  const claims = { sub: "sre-a", groups: ["sre"], iat: now - 2 * 86_400, exp: now + 3600 };
  const signed = [{ alg: "HS256" }, claims]
    .map((part) => Buffer.from(JSON.stringify(part)).toString("base64url"))
    .join(".");
  await server.graphql(
    `${signed}.${createHmac("sha256", secret).update(signed).digest("base64url")}`,
    `{ viewer { id } }`,
  );
  await addRules(server, [twoOfSre]);
  await (await server.curator("owner")).check("make deploy");
  const page = await open("sre-a", "/inbox");
  await expect(page.getByRole("article")).toContainText("sign in again");
  await expect(button(page, "Approve")).toHaveCount(0);
  await expect(page).toHaveTitle("(1) Gatehouse");
  await enrol(server, "sre", "sre-a");
  await page.reload();
  await expect(button(page, "Approve")).toBeEnabled();
});

test("an ask in the sidebar follows its approvals", async ({ server, open, model }) => {
  await enrol(server, "sre", "sre-a", "sre-b");
  const { directoryGrants } = await server.as("owner", `{ directoryGrants { path } }`);
  const path = join(directoryGrants[0].path, "prod.yaml");
  await addRules(server, [{ ...twoOfSre, permissionType: "FILE_ACCESS", access: "WRITE", resourcePrefix: path }]);
  model.script.push({ tool: "write_file", input: { path, content: "replicas: 3\n" } }, { text: "Scaled." });
  const page = await open("owner", "/sidebar");
  await page.getByRole("combobox", { name: "Agent" }).selectOption({ label: "Reasonix" });
  await page.getByRole("textbox", { name: "Message" }).fill("Scale up");
  await button(page, "Send").click();
  const ask = page.getByRole("article");
  await expect(ask).toContainText("Needs 2 people of sre.");
  await expect(button(ask, "Approve")).toHaveCount(0);
  await expect(page.getByRole("log")).not.toContainText("Waiting for your answer");

  const [{ id }] = (await server.as("owner", `{ permissionRequests { nodes { id } } }`)).permissionRequests.nodes;
  await approve(server, "sre-a", id);
  await expect(ask).toContainText("Needs 1 more person of sre.");
  await inspect(page, "sidebar-group-ask");
  await approve(server, "sre-b", id);
  await expect(ask).toContainText(/Approved by sre-a and sre-b/i);
  await expect(page.getByRole("log")).toContainText("Scaled.");
});
