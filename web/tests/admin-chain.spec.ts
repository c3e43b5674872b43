import { addRules, button, field, rows, submit, toggle } from "./admin";
import { expect, inspect, test } from "./harness";

test("a callback's error is shown in its place, and a saved one decides", async ({ server, open }) => {
  const agent = await server.curator("user-a");
  const page = await open("admin", "/admin/callbacks");
  await button(page, "New callback").click();
  const dialog = page.getByRole("dialog");
  await field(dialog, "Name").fill("No forced pushes");
  const condition = field(dialog, "Condition");
  await condition.fill('resource.program == "git" &&\n"--force" in words');
  await button(dialog, "Save").click();
  await expect(dialog.getByRole("figure")).toContainText("Line 2, column 14");
  await expect(dialog.locator("figure mark")).toHaveText("w");
  await expect(condition).toBeFocused();
  expect(await condition.evaluate((area: HTMLTextAreaElement) => area.value.slice(area.selectionStart))).toBe("words");
  await inspect(page, "admin-callback-error");

  // The server must know every variable that the dialog lists.
  const listed = await dialog.locator(".variables dt").allTextContents();
  await condition.fill(`${listed.map((name) => `${name} == ${name}`).join(" && ")} && "--force" in resource.argv`);
  await submit(page, "Save");
  await expect(rows(page, "Callbacks")).toHaveCount(1);
  await inspect(page, "admin-callbacks");
  expect(await agent.check("git push --force")).toMatchObject({ result: "DENIED", decidedBy: "CALLBACK" });
  await toggle(page, "Enabled: No forced pushes").click();
  await expect.poll(async () => (await agent.check("git push --force")).result).toBe("ASK_USER");
  await button(page, "Delete: No forced pushes").click();
  await submit(page, "Delete");
  await expect(page.getByText("No callbacks of your own")).toBeVisible();
});

test("the default callback is edited and reset", async ({ server, open }) => {
  const agent = await server.curator("user-a");
  const result = async () => (await agent.check("wiki.example.com", { permissionType: "NETWORK_ACCESS" })).result;
  const page = await open("admin", "/admin/callbacks");
  const section = page.getByRole("region", { name: "Default callback" });
  const document = section.getByRole("textbox");
  const shipped = await document.inputValue();
  await document.fill("allowedHosts: [");
  await button(section, "Save").click();
  await expect(section.getByRole("alert")).toBeVisible();
  await expect(document).toHaveValue("allowedHosts: [");

  await document.fill(shipped.replace("allowScratch: true", "allowScratch: sometimes"));
  await button(section, "Save").click();
  await expect(section.getByRole("alert")).toContainText("as true or false");

  expect((await agent.check("seq 3")).result).toBe("ALLOWED");
  await document.fill(shipped.replace("allowDescribedCommands: true", "allowDescribedCommands: false"));
  await button(section, "Save").click();
  await expect(section.getByText("Edited", { exact: true })).toBeVisible();
  expect((await agent.check("seq 3")).result).toBe("ASK_USER");

  await document.fill(shipped.replace("- localhost", "- wiki.example.com"));
  await button(section, "Save").click();
  await expect.poll(result).toBe("ALLOWED");
  await button(section, "Reset").click();
  await submit(page, "Reset");
  await expect(document).toHaveValue(shipped);
  expect(await result()).toBe("ASK_USER");

  await page.goto("/admin/changes?action=defaultCallback");
  await rows(page, "Changes").first().getByRole("button", { name: "Details" }).click();
  await expect(page.locator(".diff-removed").filter({ hasText: "." })).toHaveText([/- wiki.example.com/]);
});

test("what would happen draws each part's chain, and writes nothing", async ({ server, open }) => {
  const agent = await server.curator("user-a");
  await addRules(server, [
    { resourcePrefix: "git status" },
    { resourcePrefix: "npm publish", result: "DENIED", description: "Releases go through CI" },
  ]);
  const page = await open("admin", "/admin/evaluate");
  await field(page, "Caller").selectOption(agent.id);
  await field(page, "Resource").fill("git status && make dist && npm publish");
  await button(page, "Evaluate").click();

  await expect(page.getByRole("region", { name: "Answer" })).toContainText("This would be denied");
  await expect(page.locator("[aria-current=step]")).toHaveText([
    "ACL ruleDecides: Allowed",
    "PersonDecides: Ask",
    "Enforced ruleDecides: Denied",
    "PersonDecides: Ask", // make runs the folder's code.
  ]);
  await expect(page.getByRole("region").filter({ hasText: "Decides the whole check" })).toHaveAccessibleName(
    "Part 3 of 4 npm publish",
  );
  await inspect(page, "admin-evaluate");
  expect((await server.as("admin", `{ auditEntries { nodes { id } } }`)).auditEntries.nodes).toEqual([]);

  await field(page, "Resource").fill("git status");
  await expect(page.getByRole("region", { name: "Answer" })).toHaveCount(0);
});

test("a project's members and the tool matrix change what a caller may do", async ({ server, open }) => {
  const agent = await server.curator("user-a");
  const page = await open("admin", "/admin/projects");
  await button(page, "New project").click();
  await field(page, "Name").fill("Payments");
  await submit(page, "Create");
  await button(page, "Members: Payments").click();
  await field(page, "Add a user by id").fill("user-a");
  await button(page, "Add").click();
  await toggle(page, "Approver: user-a").click();
  const project = async () =>
    (await server.as("admin", `{ projects { nodes { id members { userId approver } } } }`)).projects.nodes[0];
  await expect.poll(project).toMatchObject({ members: [{ userId: "user-a", approver: true }] });
  await inspect(page, "admin-members");
  await page.keyboard.press("Escape");
  await inspect(page, "admin-projects");

  await page.getByRole("link", { name: "Edit tools: Payments" }).click();
  await field(page.getByRole("main"), "Caller").selectOption(agent.id);
  const effective = (action: string) =>
    rows(page, "Tool permissions").filter({ hasText: action }).locator("[data-label=Effective]");
  await expect(effective("disk:write")).toHaveText("Allowed");
  await button(page.getByRole("region", { name: "Project Payments" }), "Template").click();
  await field(page.getByRole("dialog"), "Template").selectOption("readonly");
  await submit(page, "Replace");
  await expect(effective("disk:write")).toHaveText(/Denied.*project/);
  await field(page, "User: network:get").selectOption("DENIED");
  await expect(effective("network:get")).toHaveText(/Denied.*user/);
  await inspect(page, "admin-tools");

  const write = { permissionType: "FILE_ACCESS", access: "WRITE" };
  expect((await agent.check("/srv/a", { ...write, projectId: (await project()).id })).decidedBy).toBe("TOOL_POLICY");
  expect((await agent.check("/srv/a", write)).result).toBe("ASK_USER");
  expect((await agent.check("github.com", { permissionType: "NETWORK_ACCESS" })).decidedBy).toBe("TOOL_POLICY");

  await server.as(
    "user-a",
    `mutation ($input: ToolPermissionsSetInput!) { toolPermissionsSet(input: $input) { locked } }`,
    { input: { subject: { kind: "CALLER", id: agent.id }, actions: [{ name: "disk:read", allowed: false }] } },
  );
  await field(page, "Caller: disk:read").selectOption("ALLOWED");
  await expect(page.getByText("Its owner denies this")).toBeVisible();
  await expect(field(page, "Caller: disk:read")).toHaveValue("DENIED");
});
