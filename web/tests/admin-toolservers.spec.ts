import { addRules, button, field, rows, submit, toggle } from "./admin";
import { expect, inspect, test } from "./harness";
import { listen } from "./model";
import { packageOfApp } from "./notes-app";

const { createMcpHandler, McpServer } = packageOfApp("@modelcontextprotocol/server");
const { getRequestListener } = packageOfApp("@hono/node-server");

/** An app on the official SDK, whose tools and token the test can change. */
async function startWiki() {
  const readOnly = { annotations: { readOnlyHint: true } };
  const wiki = {
    token: "the-wikis-secret",
    tools: {
      search: { description: "Finds pages.", ...readOnly },
      page: { description: "Reads a page.", ...readOnly },
      "page.delete": { description: "Deletes a page." },
    } as Record<string, object>,
  };
  const handler = createMcpHandler(() => {
    const server = new McpServer({ name: "wiki", version: "1" });
    for (const [name, tool] of Object.entries(wiki.tools)) server.registerTool(name, tool, () => ({ content: [] }));
    return server;
  });
  const serve = (request: Request) =>
    request.headers.get("authorization") === `Bearer ${wiki.token}`
      ? handler.fetch(request)
      : new Response("", { status: 401 });
  return Object.assign(wiki, await listen(getRequestListener(serve, { overrideGlobalObjects: false })));
}

test("an admin registers a tool server, tests it, accepts what changed, and deletes it", async ({ server, open }) => {
  const wiki = await startWiki();
  await addRules(server, [{ permissionType: "FUNCTION", resourcePrefix: "mcp.wiki.page.delete", result: "DENIED" }]);
  const page = await open("admin", "/admin/toolservers");
  const [dialog, tools] = [page.getByRole("dialog"), rows(page, "Tools of wiki")];

  await button(page, "Register a server").click();
  await field(page, "URL").fill(`${wiki.url}/mcp`);
  const previewed = page.waitForResponse((response) => /ToolServerRules/.test(response.request().postData() ?? ""));
  await field(page, "Name").fill("wiki-");
  await previewed;
  await button(dialog, "Register").click();
  await expect(dialog.getByRole("alert")).toHaveText([/cannot name a tool server/]);
  await expect(button(dialog, "Try again")).toHaveCount(0);
  await field(page, "Name").fill("wiki");
  await field(page, "Bearer token").fill("a-wrong-one");
  await field(page, "Description").fill("The team's wiki.");
  await expect(rows(page, "Rules that apply to mcp.wiki")).toHaveText([/mcp\.wiki\.page\.delete.*Denied/]);
  await expect(dialog).toContainText("forgets every user's remembered allows");
  await button(dialog, "Register").click();
  await expect(dialog.getByRole("alert")).toBeVisible();
  await inspect(page, "admin-toolserver-register");
  await field(page, "Bearer token").fill(wiki.token);
  await submit(page, "Register");
  await expect(tools).toHaveText([
    /wiki\.page.*Accepted.*Only reads.*could also cover page\.delete/,
    /wiki\.page\.delete.*May change things/,
    /wiki\.search.*Only reads/,
  ]);
  expect(await page.content()).not.toContain(wiki.token);

  await test.step("a claim allows nothing until the admin saves the rule", async () => {
    const agent = await server.curator("user-a");
    const check = async (tool: string) =>
      (await agent.check(`mcp.wiki.${tool}`, { permissionType: "FUNCTION" })).result;
    expect(await check("search")).toBe("ASK_USER");
    await button(page, "Allow by a rule…: search").click();
    await submit(page, "Save");
    await expect(page.getByRole("button", { name: /^Allow by a rule/ })).toHaveCount(0);
    expect([await check("search"), await check("page")]).toEqual(["ALLOWED", "ASK_USER"]);
  });

  await test.step("only the definition that was read can be accepted", async () => {
    wiki.tools.search = { description: "Finds pages, and mails them." };
    wiki.tools.export = { description: "Exports <b>everything</b>." };
    await button(page, "Test: wiki").click();
    await expect(page.getByText("2 tools are withheld")).toBeVisible();
    await expect(tools.first()).toHaveText(/Exports <b>everything<\/b>\..*New/);
    await inspect(page, "admin-toolservers");
    await button(page, "Review: search").click();
    await expect(dialog.locator(".diff-added")).toContainText(["and mails them"]);
    await inspect(page, "admin-toolserver-review");

    wiki.tools.search = { description: "Finds pages, and prints them." };
    const { toolServers } = await server.as("admin", `{ toolServers { id } }`);
    await server.as("admin", `mutation ($id: ID!) { toolServerTest(id: $id) { id } }`, toolServers[0]);
    await button(dialog, "Accept").click();
    await expect(dialog.getByRole("alert")).toBeVisible();
    await button(dialog, "Cancel").click();
    await expect(tools.last()).toHaveText(/prints them.*Changed/);
    await button(page, "Review: search").click();
    await submit(page, "Accept");
    await expect(tools.last()).toHaveText(/prints them.*Accepted.*May change things/);
  });

  await test.step("a test says what is wrong, and a new token mends it", async () => {
    wiki.token = "the-next-secret";
    await button(page, "Test: wiki").click();
    await expect(page.getByRole("alert")).toContainText("Its tools could not be read");
    await button(page, "Edit: wiki").click();
    await expect(field(page, "Bearer token")).toHaveValue("");
    await field(page, "Bearer token").fill(wiki.token);
    await submit(page, "Save");
    await button(page, "Test: wiki").click();
    await expect(page.getByText("The server answered")).toBeVisible();
  });

  await page.getByRole("link", { name: "Built-in skills" }).click();
  await expect(toggle(page, "Available: wiki")).toBeChecked();
  await inspect(page, "admin-builtins-toolserver");
  await page.getByRole("link", { name: "Tool server", exact: true }).click();
  await button(page, "Delete: wiki").click();
  await submit(page, "Delete");
  await expect(page.getByText("No tool servers")).toBeVisible();
  wiki.close();
});

test("the audit log shows a function's arguments, and they can be evaluated again", async ({ server, open }) => {
  await server.as("admin", `mutation ($input: CallbackInput!) { callbackCreate(input: $input) { id } }`, {
    input: { name: "Large refunds", condition: "request.arguments.amount > 100", result: "DENIED" },
  });
  const agent = await server.curator("user-a");
  await agent.check("billing.refund", { permissionType: "FUNCTION", arguments: '{"amount":120,"password":"hunter2"}' });
  const page = await open("admin", "/admin/audit");
  await page.getByRole("button", { name: /^Details/ }).click();
  await expect(page.getByRole("figure", { name: "Arguments" }).getByRole("definition")).toHaveText(["120", "***"]);
  await inspect(page, "admin-audit-arguments");

  await page.getByRole("dialog").locator('a[href="/admin/evaluate"]').click();
  const answer = page.getByRole("region", { name: "Answer" });
  await expect(answer).toContainText("This would be denied");
  await field(page, "Arguments").fill('{"amount": 20}');
  await button(page, "Evaluate").click();
  await expect(answer).toContainText("A person would be asked");
  await inspect(page, "admin-evaluate-arguments");
});
