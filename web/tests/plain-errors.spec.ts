import { button, field } from "./admin";
import { expect, test } from "./harness";
import { listen } from "./model";

test("no parser's or network's raw error reaches a page", async ({ server, open }) => {
  const page = await open("admin", "/admin/rules/file");
  for (const [text, words] of [
    ['rules: "a', "never closed"],
    ['{"rules": [', "ends too early"],
    ["callbacks:\n  - {name: a, result: DENIED, condition: true &&}", "ends too early"],
  ]) {
    await field(page, "Policy").fill(text);
    await button(page, "Preview changes").click();
    await expect(page.getByRole("alert")).toContainText(words);
  }
  await expect(server.as("admin", "{ viewer {")).rejects.toThrow("end of the query");

  const hangsUp = await listen((request) => request.socket.destroy());
  try {
    const { webhookCreate } = await server.as(
      "admin",
      `mutation ($url: String!) { webhookCreate(input: { name: "Chat", url: $url, events: [REQUEST_CREATED] }) { webhook { id } } }`,
      { url: hangsUp.url },
    );
    await server.as("admin", `mutation ($id: ID!) { webhookTest(id: $id) { id } }`, webhookCreate.webhook);
    await page.goto("/admin/webhooks");
    await expect(page.getByText("closed the connection without an answer").first()).toBeVisible();
  } finally {
    hangsUp.close();
  }

  await page.goto("/playground");
  await expect(page.getByRole("region", { name: "Query Editor" })).toContainText("WhoAmI");
  await page.route("**/graphql", (route) => route.abort());
  await page.getByRole("button", { name: /Execute query/ }).click();
  await expect(page.getByRole("region", { name: "Result Window" })).toContainText("The server cannot be reached");
});
