import type { Locator, Page } from "@playwright/test";
import { button, field, rows, trust } from "./admin";
import { expect, inspect, test } from "./harness";

const cwd = "/srv/shop/app";
const list = (within: Page | Locator, name: string) => within.getByRole("list", { name }).getByRole("listitem");
const prefixes = (page: Page) => page.getByLabel(/^Prefix \d/);

async function choosePrefixes(page: Page) {
  await field(page, "Remember").selectOption("For 24 hours");
  await field(page, "Covers").selectOption("prefixes");
}

async function approveCard(page: Page) {
  await button(page, "Approve").click();
  await expect(page.getByRole("article")).toHaveCount(0);
}

test("a card shows the effect that asks, and folds those that are allowed", async ({ open, server }) => {
  const agent = await server.curator("owner");
  await trust(server, "owner", cwd);
  await agent.check("cp a.txt b.txt c.txt /srv/www/news", { cwd });
  const page = await open("owner", "/inbox");
  await expect(list(page, "What asks")).toHaveText([/^Writes \/srv\/www\/news/]);
  await expect(page.getByRole("article")).toContainText(/it writes \/srv\/www\/news\S*, outside your trusted folders/);
  await expect(page.getByText(`${cwd}/a.txt`)).toBeHidden();
  await inspect(page, "effects-card");
  await page.getByText(/parts are allowed/).click();
  await expect(page.getByText(`${cwd}/a.txt`)).toBeVisible();

  await page.getByLabel("Language").selectOption("zh");
  await expect(list(page, "需要询问的部分")).toHaveText([/^写入 \/srv\/www\/news/]);
});

test("an effect that asks is never folded, and hides no character", async ({ open, server }) => {
  const files = Array.from({ length: 30 }, (_, index) => `/srv/books/${index}.csv`);
  await (
    await server.curator("owner")
  ).check(`cat ${files.join(" ")} '/srv/books/a\u202Eb' > /srv/www/all.csv`, { cwd });
  const page = await open("owner", "/inbox");
  const asks = page.getByRole("list", { name: "What asks" });
  for (const file of files) await expect(asks.getByText(file, { exact: true })).toBeVisible();
  await expect(asks).toContainText("/srv/books/aU+202Eb");
  await expect(asks).toContainText("Writes /srv/www/all.csv");
});

test("a task runs a folder's code, and is remembered with that folder", async ({ open, server }) => {
  const agent = await server.curator("owner");
  await agent.check("make lint", { cwd });
  const page = await open("owner", "/inbox");
  await expect(list(page, "What asks")).toHaveText([`Runs the code in ${cwd}`]);
  await choosePrefixes(page);
  await expect(prefixes(page)).toHaveValue("make lint");
  await expect(page.getByRole("figure").getByRole("listitem")).toHaveText([`Runs the code in ${cwd}`]);
  await expect(page.getByRole("article")).not.toContainText(/write/i);
  await approveCard(page);
  expect((await agent.check("make lint", { cwd })).result).toBe("ALLOWED");
  expect((await agent.check("make lint", { cwd: "/srv/other" })).result).toBe("ASK_USER");

  await page.goto("/settings/remembered");
  await expect(rows(page, "Remembered answers")).toHaveText([new RegExp(`^make lint.*In folder ${cwd}`)]);
});

test("one prefix stands for like commands, and says what is remembered with it", async ({ open, server }) => {
  const agent = await server.curator("owner");
  const line =
    "curl -o /srv/www/feeds/a.json https://feeds.example/v1/a; curl https://feeds.example/v1/b; curl -d x=1 https://hooks.example/in";
  await agent.check(line, { cwd });
  const page = await open("owner", "/inbox");
  await choosePrefixes(page);
  await expect(prefixes(page)).toHaveValue("curl");
  const covered = [
    /^Fetches anything from feeds\.example$/,
    /^Sends to hooks\.example\/in$/,
    /^Writes \/srv\/www\/feeds\/a\.json$/,
  ];
  const shown = page.getByRole("figure").getByRole("listitem");
  await expect(shown).toHaveCount(covered.length);
  for (const hasText of covered) await expect(shown.filter({ hasText })).toBeVisible();
  await inspect(page, "effects-remember");
  await approveCard(page);
  expect((await agent.check("curl https://feeds.example/v2", { cwd })).result).toBe("ALLOWED");
  expect((await agent.check("curl -d x=1 https://feeds.example/v2", { cwd })).result).toBe("ASK_USER");

  await page.goto("/settings/remembered");
  const answers = rows(page, "Remembered answers");
  await expect(answers).toHaveCount(1 + covered.length);
  await expect(answers.filter({ hasText: "feeds.example" })).toContainText("Network · Fetching only");
  await expect(answers.filter({ hasText: "hooks.example/in" })).toContainText("Network · Sending");
  await expect(answers.filter({ hasText: "/srv/www/feeds/a.json" })).toContainText("File · Write");
  await inspect(page, "effects-remembered");
});

test("a whole folder is covered only when it is chosen", async ({ open, server }) => {
  const agent = await server.curator("owner");
  await agent.check("cat /srv/books/2026/a.csv /srv/books/2026/b.csv", { cwd });
  const page = await open("owner", "/inbox");
  await choosePrefixes(page);
  const folder = page.getByRole("checkbox");
  await expect(folder).toHaveAccessibleName("Cover all files in /srv/books/2026");
  await expect(folder).not.toBeChecked();
  await folder.check();
  await approveCard(page);
  expect((await agent.check("cat /srv/books/2026/c.csv", { cwd })).result).toBe("ALLOWED");
  expect((await agent.check("touch /srv/books/2026/c.csv", { cwd })).result).toBe("ASK_USER");
});

test("a command that no prefix can allow says so, and is remembered exactly", async ({ open, server }) => {
  const agent = await server.curator("owner");
  await agent.check("git push origin main", { cwd });
  const page = await open("owner", "/inbox");
  await choosePrefixes(page);
  await expect(prefixes(page)).toHaveValue("");
  await expect(page.getByText("only “Exactly this” can allow it")).toContainText("git push origin main");
  await expect(page.getByRole("figure")).toHaveCount(0);
  await approveCard(page);
  expect((await agent.check("git push origin main", { cwd })).result).toBe("ALLOWED");
  expect((await agent.check("git push origin other", { cwd })).result).toBe("ASK_USER");
});

test("the sidebar's ask speaks in effects", async ({ open, model }) => {
  model.script.push({ tool: "bash", input: { command: "curl -d x=1 https://hooks.example/in" } });
  const page = await open("owner", "/sidebar");
  await page.getByRole("combobox", { name: "Agent" }).selectOption({ label: "Reasonix" });
  await page.getByRole("textbox", { name: "Message" }).fill("Tell the others");
  await button(page, "Send").click();
  await expect(list(page, "What asks")).toHaveText([/^Sends to \S*hooks\.example\/in$/]);
  await choosePrefixes(page);
  await inspect(page, "effects-sidebar");
  await button(page, "Deny").click();
  await expect(page.getByRole("article")).toContainText("Denied by owner");
});

test("the Evaluate page names each effect, and calls no run of code a write", async ({ open, server }) => {
  const agent = await server.curator("owner");
  await trust(server, "owner", "/srv/books");
  const page = await open("admin", "/admin/evaluate");
  await field(page, "Caller").selectOption(agent.id);
  await field(page, "Resource").fill("cat /srv/books/a.csv && make lint");
  await field(page, "Working directory").fill(cwd);
  await button(page, "Evaluate").click();

  const answer = page.getByRole("region", { name: "Answer" });
  await expect(list(answer, "What asks")).toHaveText([`Runs the code in ${cwd}`, "Runs make lint"]);
  const [read, run] = ["/srv/books/a.csv", cwd].map((path) =>
    page.getByRole("region", { name: new RegExp(`of \\d ${path}$`) }),
  );
  await expect(read).toContainText("Reads /srv/books/a.csv");
  await expect(read.getByRole("list")).toBeHidden();
  await expect(run).toContainText(`Runs the code in ${cwd}`);
  await expect(run.locator("[aria-current=step]")).toHaveText("PersonDecides: Ask");
  await expect(run).not.toContainText(/write/i);
  await inspect(page, "effects-evaluate");
});

test.describe("the demo", () => {
  test.use({ command: "demo" });

  test("leads to an approved request, whose card speaks in effects", async ({ page }) => {
    await page.goto("/");
    await page.getByRole("button", { name: "User A" }).click();
    await expect(list(page, "What asks")).toContainText(["Publishes git push origin main", "Writes /srv/www/news.md"]);
    await expect(page.getByText(/parts are allowed/)).toBeVisible();
    await inspect(page, "effects-demo");
    await approveCard(page);
    await page.getByRole("tab", { name: "History" }).click();
    await expect(page.getByRole("article")).toContainText("Approved by User A");
  });
});
