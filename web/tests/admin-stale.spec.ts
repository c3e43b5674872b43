import { addRules, button, field, submit, toggle } from "./admin";
import { expect, inspect, test } from "./harness";

test("a policy file is not applied over a change made after its preview", async ({ server, open }) => {
  await addRules(server, [{ resourcePrefix: "make lint" }]);
  const saved = async () => (await server.as("admin", `{ aclRules { nodes { resourcePrefix } } }`)).aclRules.nodes;
  const page = await open("admin", "/admin/rules/file");
  const file = field(page, "Policy");
  await file.fill((await file.inputValue()).replace("make lint", "make test"));
  await button(page, "Preview changes").click();
  await expect(page.locator(".diff-added")).toContainText(["make test"]);

  await addRules(server, [{ resourcePrefix: "npm publish", result: "DENIED" }]);
  const refusal = page.waitForResponse(async (response) => (await response.text()).includes('"code":"conflict"'));
  await button(page, "Apply").click();
  await refusal;
  await expect(page.getByRole("alert")).toContainText("nothing was applied");
  await expect(page.locator(".diff-removed")).toContainText(["npm publish"]);
  expect(await saved()).toHaveLength(2);
  await inspect(page, "admin-policy-conflict");

  await submit(page, "Apply");
  expect(await saved()).toEqual([{ resourcePrefix: "make test" }]);
});

test("a stale edit of a rule or a callback keeps another admin's change", async ({ server, open }) => {
  const admin = (query: string, variables = {}) => server.as("admin", query, variables);
  await addRules(server, [{ resourcePrefix: "git push", userId: "user-a", expiresAt: "2999-01-01T00:00:00Z" }]);
  const rule = async () =>
    (await admin(`{ aclRules { nodes { id result description userId expiresAt } } }`)).aclRules.nodes[0];
  const { id } = await rule();
  const page = await open("admin", "/admin/rules");
  await button(page, "Edit: git push").click();
  await admin(`mutation ($id: ID!) { aclRulePatch(id: $id, input: { result: DENIED }) { warnings } }`, { id });
  await field(page, "Description").fill("Reviewed");
  await submit(page, "Save");
  const kept = { id, result: "DENIED", description: "Reviewed" };
  expect(await rule()).toEqual({ ...kept, userId: "user-a", expiresAt: "2999-01-01T00:00:00Z" });
  await button(page, "Edit: git push").click();
  await field(page, "User").fill("");
  await field(page, "Duration").selectOption("No end");
  await submit(page, "Save");
  expect(await rule()).toEqual({ ...kept, userId: null, expiresAt: null });

  const { callbackCreate } = await admin(
    `mutation { callbackCreate(input: { name: "Freeze", condition: "false", result: ALLOWED }) { id } }`,
  );
  const patch = (input: object) =>
    admin(`mutation ($id: ID!, $input: CallbackPatchInput!) { callbackPatch(id: $id, input: $input) { id } }`, {
      ...callbackCreate,
      input,
    });
  const callback = async () => (await admin(`{ callbacks { name condition result enabled } }`)).callbacks[0];
  await page.goto("/admin/callbacks");
  await toggle(page, "Enabled: Freeze").waitFor();
  await patch({ condition: "true" });
  await toggle(page, "Enabled: Freeze").click();
  await expect.poll(callback).toEqual({ name: "Freeze", condition: "true", result: "ALLOWED", enabled: false });
  await button(page, "Edit: Freeze").click();
  await patch({ result: "DENIED", enabled: true });
  await field(page, "Name").fill("Thaw");
  await submit(page, "Save");
  expect(await callback()).toEqual({ name: "Thaw", condition: "true", result: "DENIED", enabled: true });

  const section = page.getByRole("region", { name: "Default callback" });
  const document = async () => (await admin(`{ defaultCallback { document } }`)).defaultCallback.document;
  const shipped = await document();
  await section.getByRole("textbox").fill(`# mine\n${shipped}`);
  await admin(`mutation ($text: String!) { defaultCallbackSet(document: $text) { edited } }`, {
    text: `# theirs\n${shipped}`,
  });
  await button(section, "Save").click();
  await expect(section.locator(".diff-added")).toHaveText([/# theirs/]);
  expect(await document()).toMatch(/^# theirs/);
  await inspect(page, "admin-default-conflict");
  await button(section, "Let mine replace it").click();
  await button(section, "Save").click();
  await expect.poll(document).toMatch(/^# mine/);
});

test("a stale edit of a webhook, a caller or tool permissions keeps another's change", async ({ server, open }) => {
  const admin = (query: string, variables = {}) => server.as("admin", query, variables);
  const { webhookCreate } = await admin(
    `mutation ($url: String!) { webhookCreate(input: { name: "Chat", url: $url, events: [RECEIPT_ISSUED] }) { webhook { id } } }`,
    { url: "https://chat.example/hook" },
  );
  const page = await open("admin", "/admin/webhooks");
  await button(page, "Edit: Chat").click();
  await admin(
    `mutation ($id: ID!) { webhookUpdate(input: { id: $id, format: SLACK, enabled: false, events: [REQUEST_ENDED] }) { id } }`,
    webhookCreate.webhook,
  );
  await field(page, "Name").fill("Team chat");
  await page.getByRole("checkbox").first().check();
  await submit(page, "Save");
  expect((await admin(`{ webhooks { name format enabled events } }`)).webhooks).toEqual([
    {
      name: "Team chat",
      format: "SLACK",
      enabled: false,
      events: expect.arrayContaining(["REQUEST_CREATED", "REQUEST_ENDED"]),
    },
  ]);

  const { id } = await server.curator("admin");
  await page.goto("/settings/callers");
  await button(page, "Edit").click();
  await admin(`mutation ($id: ID!) { callerUpdate(input: { id: $id, isCurator: false }) { id } }`, { id });
  await field(page, "Name").fill("Laptop");
  await submit(page, "Save");
  expect((await admin(`{ callers { nodes { name isCurator } } }`)).callers.nodes).toEqual([
    { name: "Laptop", isCurator: false },
  ]);

  const subject = `subject: { kind: USER, id: "admin" }`;
  await page.goto("/admin/tools?USER=admin");
  await field(page, "User: network:get").waitFor();
  await admin(
    `mutation { toolPermissionsSet(input: { ${subject}, actions: [{ name: "disk:write", allowed: false }] }) { locked } }`,
  );
  await field(page, "User: network:get").selectOption("DENIED");
  await expect
    .poll(async () => (await admin(`{ toolPermissions(${subject}) { actions { name } } }`)).toolPermissions.actions)
    .toEqual([{ name: "disk:write" }, { name: "network:get" }]);
});

test("a stale list of members or grants neither resets nor brings back anyone", async ({ server, open }) => {
  const admin = (query: string, variables = {}) => server.as("admin", query, variables);
  const project = (await admin(`mutation { projectCreate(name: "Payments") { id } }`)).projectCreate;
  const member = (mutation: string, rest: string) =>
    admin(`mutation ($id: ID!) { ${mutation}(projectId: $id, ${rest}) { id } }`, project);
  await member("projectMemberSet", `userId: "user-a"`);
  const page = await open("admin", "/admin/projects");
  await button(page, "Members: Payments").click();
  await member("projectMemberRemove", `userId: "user-a"`);
  await member("projectMemberSet", `userId: "user-b", approver: true`);
  await toggle(page, "Approver: user-a").click();
  await expect(page.getByText("is not a member")).toBeVisible();
  await field(page, "Add a user by id").fill("user-b");
  await button(page, "Add").click();
  await expect(page.getByText("is already a member")).toBeVisible();
  await expect(toggle(page, "Approver: user-b")).toBeChecked();
  await expect(toggle(page, "Approver: user-a")).toHaveCount(0);

  const who = `profileId: "shared_lite", userId: "user-a"`;
  const grants = async () =>
    (await admin(`{ agentProfile(profileId: "shared_lite") { grants { canManageSkills canManageConfig } } }`))
      .agentProfile.grants;
  await admin(`mutation { profileGrantSet(input: { ${who}, canManageConfig: true }) { role } }`);
  await page.goto("/admin/profiles");
  await button(page, "Grants: Lite").click();
  await toggle(page, "Change skills: user-a").waitFor();
  await admin(`mutation { profileGrantUpdate(input: { ${who}, canManageConfig: false }) { role } }`);
  await toggle(page, "Change skills: user-a").click();
  await expect.poll(grants).toEqual([{ canManageSkills: true, canManageConfig: false }]);
  await expect(page.getByRole("dialog").getByRole("switch").last()).not.toBeChecked();
  await admin(`mutation { profileGrantRevoke(${who}) { role } }`);
  await toggle(page, "Change skills: user-a").click();
  await expect(page.getByText("has no grant")).toBeVisible();
  expect(await grants()).toEqual([]);
});

test("a skill or a SOUL.md is not overwritten unseen", async ({ server, open }) => {
  const owner = (query: string, variables = {}) => server.as("user-a", query, variables);
  const skill = `profileId: "user-a_default", skillName: "writer"`;
  const content = async () => (await owner(`{ profileSkillContent(${skill}) }`)).profileSkillContent;
  const page = await open("user-a", "/settings/hermes");
  await button(page, "Manage").click();
  const shipped = await content();
  await button(page, "Add a skill").click();
  const editor = page.getByRole("dialog").last();
  await field(editor, "Name").fill("writer");
  await button(editor, "Save").click();
  await expect(editor.getByRole("alert")).toContainText('already has a skill named "writer"');
  expect(await content()).toBe(shipped);
  await field(editor, "Name").fill("poet");
  await submit(page, "Save");

  await page.getByRole("button", { name: /^Edit.*writer/ }).click();
  await field(editor, "SKILL.md").fill(`${shipped}Mine.\n`);
  await owner(`mutation ($text: String!) { profileSkillSave(input: { ${skill}, content: $text }) { name } }`, {
    text: `${shipped}Theirs.\n`,
  });
  await button(editor, "Save").click();
  await expect(editor.locator(".diff-added")).toHaveText([/Theirs/]);
  expect(await content()).toContain("Theirs.");
  await button(editor, "Let mine replace it").click();
  await submit(page, "Save");
  expect(await content()).toContain("Mine.");

  await page.getByRole("tab", { name: "Configuration" }).click();
  await page.getByLabel("SOUL.md").fill("Be terse.");
  await owner(`mutation { profileConfigUpdate(input: { profileId: "user-a_default", soul: "Be kind." }) { soul } }`);
  await button(page, "Save").click();
  await expect(page.locator(".diff-added")).toHaveText([/Be kind/]);
  await expect(page.getByLabel("SOUL.md")).toHaveValue("Be terse.");
  await inspect(page, "settings-soul-conflict");
});
