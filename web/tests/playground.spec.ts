import { expect, inspect, test } from "./harness";

test("the playground is signed in, runs its examples and subscribes", async ({ open, server }) => {
  const page = await open("admin", "/playground");
  const result = page.getByRole("region", { name: "Result Window" });
  const run = async (example: string) => {
    await page.getByLabel("Examples").selectOption({ label: example });
    await expect(page.getByRole("tab", { selected: true })).toContainText(example);
    await page.getByRole("button", { name: /Execute query/ }).click();
  };
  await expect(page.getByRole("region", { name: "Query Editor" })).toContainText("WhoAmI");
  await page.getByRole("button", { name: /Execute query/ }).click();
  await expect(result).toContainText(`"role": "ADMIN"`);
  // GraphiQL's own markup, which it offers no way to change: a button inside each tab, and its editors' scrollers.
  await inspect(
    page,
    "playground",
    /^nested-interactive: .*graphiql-tab|^scrollable-region-focusable: .*CodeMirror-scroll/,
  );

  await run("AddRules");
  await expect(result).toContainText(`"resourcePrefix": "terraform destroy"`);
  await run("WatchRequests");
  await (await server.curator("owner")).check("make deploy");
  await expect(result).toContainText(`"resource": "make deploy"`);

  await page.getByRole("button", { name: "Show Documentation Explorer" }).click();
  await expect(page.getByRole("region", { name: "Documentation Explorer" })).toContainText("Subscription");
  await page.getByRole("button", { name: "Open settings dialog" }).click();
  await expect(page.getByRole("dialog")).toBeVisible();
});

test("nothing of the playground outlives a sign-out", async ({ open, server }) => {
  const page = await open("admin", "/playground");
  await page.getByLabel("Examples").selectOption({ label: "WatchRequests" });
  await expect(page.getByRole("tab", { selected: true })).toContainText("WatchRequests");
  const opened = page.waitForEvent("websocket");
  await page.getByRole("button", { name: /Execute query/ }).click();
  const socket = await opened;
  await (await server.curator("owner")).check("make deploy");
  await expect(page.getByRole("region", { name: "Result Window" })).toContainText("make deploy");

  await page.getByRole("button", { name: "Sign out" }).click();
  await expect.poll(() => socket.isClosed()).toBe(true);
  expect(await page.evaluate(() => Object.keys({ ...localStorage, ...sessionStorage }))).toEqual([]);
  await page.getByLabel("Access token").fill(await server.token("user-b"));
  await page.getByRole("button", { name: "Sign in" }).click();
  await expect(page.getByRole("tab")).toHaveText([/WhoAmI/]);
});

test("a subscription ends when its tab is left, and writes into no other", async ({ open, server }) => {
  const page = await open("admin", "/playground");
  const agent = await server.curator("owner");
  const result = page.getByRole("region", { name: "Result Window" });
  const ways = [page.getByRole("button", { name: "New tab" }), page.getByRole("tab").first()];
  for (const [index, way] of ways.entries()) {
    await page.getByLabel("Examples").selectOption({ label: "WatchRequests" });
    await expect(page.getByRole("tab", { selected: true })).toContainText("WatchRequests");
    const opened = page.waitForEvent("websocket");
    await page.getByRole("button", { name: /Execute query/ }).click();
    const socket = await opened;
    await agent.check(`make before-${index}`);
    await expect(result).toContainText(`make before-${index}`);
    await way.click();
    await expect.poll(() => socket.isClosed()).toBe(true);
    await agent.check(`make after-${index}`);
    await expect(result).not.toContainText("make");
  }
});
