import { join } from "node:path";
import { expect, inspect, test as base } from "./harness";
import { binary, Program, repository } from "./server";

const test = base.extend<{ host: string }>({
  host: async ({ server }, use) => {
    const app = new Program();
    const env = { ...server.env, GATEHOUSE_URL: server.url, GATEHOUSE_BINARY: binary, PORT: "0", TOKEN_TTL: "10s" };
    await use(
      await app.start(process.execPath, [join(repository, "examples/host-app/server.mjs")], env, /is at (\S+)\n/),
    );
    await app.stop();
  },
});

test("the element works in the example host app, on another origin, and outlives its token", async ({
  page,
  server,
  model,
  host,
}) => {
  await page.goto(host);
  await expect(page.getByRole("alert")).toContainText("cannot be reached"); // Its origin is not allowed yet.
  await server.restart({ GATEHOUSE_ALLOWED_ORIGINS: host });
  await page.getByRole("button", { name: "Try again" }).click();

  let finish: (text: string) => void = () => {};
  model.script.push({ text: "Begun under one token", until: new Promise((resolve) => (finish = resolve)) });
  await page.getByRole("combobox", { name: "Agent" }).selectOption({ label: "Chat" });
  await page.getByText("Write the release notes.").selectText();
  await page.getByRole("checkbox", { name: /Page Release plan/ }).uncheck();
  await page.getByRole("checkbox", { name: /Selection Write the release/ }).check();
  await page.getByRole("textbox", { name: "Message" }).fill("Do this");
  const started = page.waitForRequest((request) => Boolean(request.postData()?.includes("runStart")));
  await page.keyboard.press("Enter");
  await expect(page.getByRole("log")).toContainText("Begun under one token");
  expect((await started).postDataJSON().variables.input.contextRefs).toMatchObject([
    { kind: "SELECTION", content: "Write the release notes." },
  ]);

  // Any token that the page has had by now ends no later than this one.
  const latest = await server.token("user-a", "--ttl", "11s");
  await expect(() => expect(server.graphql(latest, `{ viewer { id } }`)).rejects.toThrow("expired")).toPass();
  finish(" and ended under another.");
  await expect(page.getByRole("log").getByRole("paragraph").last()).toHaveText(
    "Begun under one token and ended under another.",
  );
  await expect(page.getByRole("log")).toContainText("Completed");
  await inspect(page, "host-app");

  await page.getByRole("tab", { name: "Chat" }).press("ArrowRight");
  await expect(page.getByRole("tab", { name: "Skills" })).toBeFocused();
  await expect(page.getByRole("switch", { name: "page-context" })).toBeChecked();
});

test("a new getToken leaves nothing of the last user", async ({ page, server, host }) => {
  await server.restart({ GATEHOUSE_ALLOWED_ORIGINS: host });
  await page.goto(host);
  const profilesOf = (user: string) => page.locator(`option[value="${user}_default"]`);
  await expect(profilesOf("user-a")).toHaveCount(1);
  await page.getByRole("textbox", { name: "Message" }).fill("A private draft");

  const token = await server.token("user-b");
  await page.locator("gatehouse-sidebar").evaluate((sidebar, token) => (sidebar["getToken"] = () => token), token);
  await expect(profilesOf("user-b")).toHaveCount(1);
  await expect(profilesOf("user-a")).toHaveCount(0);
  await expect(page.getByRole("textbox", { name: "Message" })).toHaveValue("");
});
