import type { Page } from "@playwright/test";
import { approve, button } from "./admin";
import { expect, inspect, test as base } from "./harness";
import { listen } from "./model";

const contextRefs = [
  { kind: "PAGE", ref: "42", title: "Release plan", content: "Totals are rounded once." },
  { kind: "SELECTION", ref: "42", title: "Write the release notes.", content: "Write the release notes." },
];

const hostPage = (url: string) => `<!doctype html>
  <html lang="en"><title>Notes</title><meta name="viewport" content="width=device-width">
  <script defer src="${url}/embed/gatehouse-sidebar.js"></script>
  <gatehouse-sidebar url="${url}" style="height: 95vh; max-width: 400px"></gatehouse-sidebar>
  <script>
    const sidebar = document.querySelector("gatehouse-sidebar");
    sidebar.getToken = async () => (await fetch("/token")).text();
    sidebar.contextRefs = ${JSON.stringify(contextRefs)};
    window.heard = [];
    for (const name of ["gatehouse-tool-call-ended", "gatehouse-run-ended"])
      document.addEventListener(name, ({ detail }) => heard.push({ name, ...detail }));
  </script>`;

/** `host` is a page on another origin, whose tokens are user-a's and soon expire. */
const test = base.extend<{ host: string }>({
  host: async ({ server }, use) => {
    const app = await listen(async (request, response) => {
      if (request.url === "/token") return response.end(await server.token("user-a", "--ttl", "10s"));
      response.setHeader("content-type", "text/html").end(hostPage(server.url));
    });
    await use(app.url);
    app.close();
  },
});

async function chat(page: Page, prompt: string) {
  await page.getByRole("combobox", { name: "Agent" }).selectOption({ label: "Chat" });
  await page.getByRole("textbox", { name: "Message" }).fill(prompt);
  await button(page, "Send").click();
}

test("the element works on another origin, and outlives its token", async ({ page, server, model, host }) => {
  await page.goto(host);
  await expect(page.getByRole("alert")).toContainText("cannot be reached"); // Its origin is not allowed yet.
  await server.restart({ GATEHOUSE_ALLOWED_ORIGINS: host });
  await page.getByRole("button", { name: "Try again" }).click();

  let finish: (text: string) => void = () => {};
  model.script.push({ text: "Begun under one token", until: new Promise((resolve) => (finish = resolve)) });
  await page.getByRole("combobox", { name: "Agent" }).selectOption({ label: "Chat" });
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

test("the host hears once of each end, and the conversation comes back for its user alone", async ({
  page,
  server,
  model,
  host,
}) => {
  await server.restart({ GATEHOUSE_ALLOWED_ORIGINS: host });
  const { directoryGrants } = await server.as("user-a", `{ directoryGrants { path } }`);
  const path = `${directoryGrants[0].path}/notes.md`;
  model.script.push(
    { tool: "page_read", input: { ref: "42" } },
    { tool: "notes_create", input: { path, content: "Text\n" } },
    { text: "The note is written." },
  );
  const log = page.getByRole("log");
  const heard = () => page.evaluate(() => Reflect.get(window, "heard"));
  const latestRun = async () =>
    (await server.as("user-a", `{ runs { nodes { id conversationId status } } }`)).runs.nodes[0];

  await page.goto(host);
  await page.getByRole("checkbox", { name: /Page Release plan/ }).check();
  await chat(page, "Write it down");
  await expect(page.getByRole("article")).toContainText(path);
  expect(JSON.stringify(model.requests.at(-1))).toContain("Totals are rounded once.");
  const { id: runId, conversationId } = await latestRun();
  const callEnded = (title: string) => ({
    name: "gatehouse-tool-call-ended",
    runId,
    conversationId,
    toolCall: { id: expect.any(String), title: expect.stringContaining(title), status: "COMPLETED" },
  });
  await expect.poll(heard).toEqual([callEnded("42")]);

  // The first call is history after a reload. The second ends offline, behind another conversation and tab.
  await page.reload();
  await expect(page.getByRole("article")).toContainText(path);
  await button(page, "New conversation").click();
  await page.getByRole("tab", { name: "History" }).click();
  await expect(button(page, "Delete this conversation")).toBeVisible();
  await page.context().setOffline(true);
  const { permissionRequests } = await server.as("user-a", `{ permissionRequests(status: PENDING) { nodes { id } } }`);
  await approve(server, "user-a", permissionRequests.nodes[0].id);
  await expect.poll(latestRun).toMatchObject({ status: "COMPLETED" });
  await page.context().setOffline(false);
  const runEnded = { name: "gatehouse-run-ended", runId, conversationId, status: "COMPLETED", stopReason: "end_turn" };
  await expect.poll(heard).toEqual([callEnded("notes.md"), runEnded]);

  await page.getByRole("button", { name: /Write it down/ }).click();
  await expect(log).toContainText("Approved by user-a");
  await page.getByRole("textbox", { name: "Message" }).fill("Thank you");
  await button(page, "Send").click();
  await expect(log).toContainText("Done.");
  await expect.poll(heard).toEqual([callEnded("notes.md"), runEnded, { ...runEnded, runId: (await latestRun()).id }]);

  const profilesOf = (user: string) => page.locator(`option[value="${user}_default"]`);
  await page.getByRole("textbox", { name: "Message" }).fill("A private draft");
  const token = await server.token("user-b");
  await page
    .locator("gatehouse-sidebar")
    .evaluate((sidebar, token) => Reflect.set(sidebar, "getToken", () => token), token);
  await expect(profilesOf("user-b")).toHaveCount(1);
  await expect(profilesOf("user-a")).toHaveCount(0);
  await expect(log).toContainText("What shall we work on?");
  await expect(page.getByRole("textbox", { name: "Message" })).toHaveValue("");
  await page.reload();
  await expect(log).toContainText("Thank you");

  await page.addInitScript(() => {
    const refuse = () => {
      throw new DOMException("Blocked", "SecurityError");
    };
    for (const name of ["localStorage", "sessionStorage", "BroadcastChannel"])
      Object.defineProperty(window, name, { get: refuse });
  });
  await page.reload();
  await chat(page, "With no storage");
  await expect(log).toContainText(/^With no storage.*Completed$/);
});
