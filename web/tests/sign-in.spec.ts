import { expect, inspect, test } from "./harness";

test("a pasted token signs in, however it was copied, and a bad one says why not", async ({ page, server }) => {
  await page.goto("/settings/hermes");
  const signIn = async (text: string) => {
    await page.getByLabel("Access token").fill(text);
    await page.getByRole("button", { name: "Sign in" }).click();
  };
  await signIn("not.a.token");
  await expect(page.getByRole("alert")).toContainText("malformed");
  await inspect(page, "sign-in");
  await signIn((await server.curator("owner")).token);
  await expect(page.getByRole("alert")).toContainText("use a user's token");

  await signIn(` Bearer ${await server.token("owner")} `);
  await expect(page.getByRole("heading", { name: "Personal profiles" })).toBeVisible();

  const other = await page.context().newPage();
  await other.goto("/");
  await other.getByRole("button", { name: "Sign out" }).click();
  await expect(page.getByLabel("Access token")).toBeVisible();
});

test("the printed link signs in an admin, once", async ({ page, server }) => {
  const link = /Console\s+(\S+#code=\S+)/.exec(server.output)?.[1] ?? "";
  await page.goto(link);
  await expect(page.getByRole("banner")).toContainText("Admin");
  await expect(page).toHaveURL("/inbox");

  await page.getByRole("button", { name: "Sign out" }).click();
  await page.goto(link);
  await expect(page.getByRole("alert")).toContainText("used already");
});

test("a session ends when its user is disabled", async ({ open, server }) => {
  const page = await open("user-a", "/inbox");
  await expect(page.getByText("Live", { exact: true })).toBeVisible();
  await server.as("admin", `mutation { userUpdate(input: { userId: "user-a", disabled: true }) { id } }`);
  await expect(page.getByLabel("Access token")).toBeVisible();
  await expect(page.getByRole("alert")).toContainText("disabled");
});

test.describe("the demo", () => {
  test.use({ command: "demo" });

  test("switches between its users", async ({ page }) => {
    await page.goto("/");
    await expect(page.getByText("Choose a user")).toBeVisible();
    await inspect(page, "sign-in-demo");
    await page.getByRole("button", { name: /user.a/i }).click();
    await expect(page.getByRole("article")).toHaveCount(1);
    await page.getByLabel("Demo user").selectOption("user-b");
    await expect(page.getByText("Nothing is waiting for you")).toBeVisible();
  });
});
