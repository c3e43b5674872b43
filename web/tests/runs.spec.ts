import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { addRules, button } from "./admin";
import { expect, inspect, test } from "./harness";

async function send(page: Page, prompt: string, agent?: string) {
  if (agent) await page.getByRole("combobox", { name: "Agent" }).selectOption({ label: agent });
  await page.getByRole("textbox", { name: "Message" }).fill(prompt);
  await page.getByRole("button", { name: "Send" }).click();
}

const receipt = (page: Page) => page.getByRole("group").filter({ hasText: "Receipt" }).last();

test("a run of the real Reasonix goes through a question and an ask to its receipt", async ({
  open,
  server,
  model,
}) => {
  const { directoryGrants } = await server.as("user-a", `{ directoryGrants { path } }`);
  const note = join(directoryGrants[0].path, "notes.md");
  const options = [{ label: "Customers" }, { label: "The team" }];
  model.script.push(
    { tool: "ask", input: { questions: [{ header: "Readers", question: "Who are the notes for?", options }] } },
    { tool: "write_file", input: { path: note, content: "Totals are now rounded once.\n" } },
    { text: "I wrote the **release notes**." },
  );
  const page = await open("user-a", "/sidebar");
  await expect(page.getByText("What shall we work on?")).toBeVisible();
  await inspect(page, "sidebar-empty");
  await send(page, "Write the release notes", "Reasonix");

  await page.getByRole("button", { name: "Customers" }).click();
  await expect(page.getByRole("button", { name: "Customers" })).toHaveAttribute("aria-pressed", "true");
  const ask = page.getByRole("article");
  await expect(ask).toContainText(note);
  await expect(ask.getByRole("button", { name: "Approve" })).toBeEnabled();
  await expect(page.getByRole("log")).toContainText("Waiting for your answer");
  await inspect(page, "sidebar-ask");
  await ask.getByRole("button", { name: "Approve" }).click();

  await expect(page.getByRole("strong")).toHaveText("release notes");
  await expect(ask).toContainText("Approved by user-a");
  await expect(receipt(page)).toContainText("Completed");
  await receipt(page).click();
  await expect(receipt(page)).toContainText(/Files changed.*notes\.md/);
  await expect(receipt(page).getByRole("listitem").filter({ hasText: "Person · user-a" })).toContainText("Allowed");
  await inspect(page, "sidebar-receipt");
  expect(await readFile(note, "utf8")).toBe("Totals are now rounded once.\n");
});

test("Reasonix memory is off until its user turns it on, and then it is labelled", async ({ open }) => {
  const page = await open("user-a", "/sidebar");
  const label = page.getByText("Reasonix will use global and project memory");
  await send(page, "Hello", "Reasonix");
  await expect(page.getByText("Memory off")).toBeVisible();
  await expect(label).toHaveCount(0);
  await receipt(page).click();
  await expect(receipt(page)).toContainText("MemoryOff");

  await page.goto("/settings/reasonix");
  await page.getByRole("switch", { name: "Let Reasonix use memory" }).click();
  await expect(label).toBeVisible();
  await inspect(page, "settings-reasonix");
  await page.getByRole("link", { name: "Page AI" }).click();
  await send(page, "Hello again", "Reasonix");
  await expect(label).toBeVisible();
  await receipt(page).click();
  await expect(receipt(page)).toContainText("MemoryOn");
});

test("a reply streams, can be stopped, and its conversation can be taken up again or deleted", async ({
  open,
  model,
}) => {
  model.script.push({ text: "The first words", until: new Promise(() => {}) }, { text: "A second reply" });
  const page = await open("user-a", "/sidebar");
  await send(page, "Tell a long story", "Chat");
  await expect(page.getByRole("log")).toContainText("The first words");
  await page.getByRole("button", { name: "Stop" }).click();
  await expect(receipt(page)).toContainText("Cancelled");

  await page.reload();
  await expect(page.getByRole("log")).toContainText("The first words");
  await button(page, "New conversation").click();
  await page.getByRole("tab", { name: "History" }).click();
  await inspect(page, "sidebar-history");
  await page.getByRole("button", { name: /Tell a long story/ }).click();
  await send(page, "Go on");
  await expect(page.getByRole("log")).toContainText(/The first words.*Go on.*A second reply/);

  await expect(receipt(page)).toContainText("Completed");
  await page.getByRole("tab", { name: "History" }).click();
  await page.getByRole("button", { name: "Delete this conversation" }).click();
  await page.getByRole("button", { name: "Delete", exact: true }).click();
  await expect(page.getByText("No conversations yet")).toBeVisible();
  await page.getByRole("tab", { name: "Chat" }).click();
  await expect(page.getByText("What shall we work on?")).toBeVisible();
});

test("a second tab follows a run through its troubles, an ask on a small phone, and a reply that is cut off", async ({
  open,
  server,
  model,
}) => {
  const { directoryGrants } = await server.as("user-a", `{ directoryGrants { path } }`);
  const [secret, path] = ["secret.md", "plan.md"].map((name) => `${directoryGrants[0].path}/${name}`);
  await addRules(server, [{ permissionType: "FILE_ACCESS", resourcePrefix: secret, result: "DENIED" }]);
  const first = await open("user-a", "/sidebar");
  await send(first, "Hello", "Chat");
  await expect(receipt(first)).toContainText("Completed");
  const page = await open("user-a", "/sidebar");
  await page.setViewportSize({ width: 320, height: 568 });
  const log = page.getByRole("log");
  await expect(log).toContainText("Hello");

  let recover: (text: string) => void = () => {};
  const until = new Promise<string>((resolve) => (recover = resolve));
  model.script.push(
    { status: 503 },
    { until },
    { text: "First paragraph.", tool: "notes_create", input: { path: secret, content: "" } },
    { text: "Second paragraph.", tool: "notes_create", input: { path, content: "A line of the plan.\n".repeat(40) } },
    { text: "Third para", finish: "length" },
    { text: "graph." },
  );
  await send(first, "Are you there?");
  await expect(log).toContainText(/Trying again.*503/);
  recover("Yes.");
  await expect(log).toContainText("Yes.");
  await expect(log).not.toContainText("Trying again");

  // As from another device, which no tab hears of.
  const { conversations } = await server.as("user-a", `{ conversations { nodes { id } } }`);
  await expect(button(page, "Send")).toBeVisible();
  await server.as(
    "user-a",
    `mutation ($id: ID!) { runStart(input: { agentId: "chat", conversationId: $id, prompt: "Plan it" }) { id } }`,
    conversations.nodes[0],
  );
  await expect(log).toContainText(/Refused:.*secret\.md.*rule/);
  const ask = page.getByRole("article");
  const subject = ask.getByText(path, { exact: true }).first();
  await expect(ask.getByRole("heading")).toBeInViewport({ ratio: 1 });
  await expect(subject).toBeInViewport({ ratio: 1 });
  await button(ask, "Approve").scrollIntoViewIfNeeded();
  await expect(subject).toBeInViewport({ ratio: 1 });
  expect(await log.evaluate((frame) => frame.scrollWidth - frame.clientWidth)).toBe(0);
  await first.getByLabel("Comment").fill("Not this week");
  await button(first, "Deny").click();
  await expect(ask).toContainText("Denied by user-a: Not this week");
  await expect(log.getByText("The reply was cut off")).toBeInViewport();

  await expect(button(page, "Continue")).toBeEnabled();
  const live = await page.locator(".turn").last().innerText();
  expect(live).toMatch(/First paragraph\.\n[^]*\nSecond paragraph\.\n[^]*\nThird para\n/);
  await page.reload();
  await expect.poll(() => page.locator(".turn").last().innerText()).toBe(live);
  await inspect(page, "sidebar-cut-off");
  await button(page, "Continue").click();
  await expect(first.getByRole("log")).toContainText(/Continue from where you stopped.*graph\..*Completed/);
  await expect(button(first, "Continue")).toHaveCount(0);

  await page.getByRole("tab", { name: "Skills" }).click();
  await expect(page.getByRole("switch", { name: "web-fetch" })).toBeChecked();
  await server.as("user-a", `mutation { builtinSkillSet(input: { skillName: "web-fetch", enabled: false }) { name } }`);
  await expect(page.getByRole("switch", { name: "web-fetch" })).not.toBeChecked();
  await server.as("user-a", `mutation { preferencesUpdate(input: { hideBuiltinSkills: true }) { hideBuiltinSkills } }`);
  await expect(page.getByText("Built-in skills are hidden")).toBeVisible();
  await server.as("user-a", `mutation ($id: ID!) { conversationDelete(id: $id) { id } }`, conversations.nodes[0]);
  await expect(first.getByText("What shall we work on?")).toBeVisible();
});

test("Markdown is sanitised, and loads no image", async ({ open, model }) => {
  const text = [
    "![chart](https://images.example/chart.png) <img src=x> <script>document.title = 'changed'</script>",
    "[a script](javascript:void(0)) and [a page](https://docs.example/page)",
    "[https://docs.example](https://other.example/x), https://plain.example/y and `cat a\u200Bb`",
    "```sh\nrm report\u202Etxt.sh\n```",
    "| a | b |\n|---|--:|\n| 1 | 2 |",
  ].join("\n\n");
  model.script.push({ text });
  const page = await open("user-a", "/sidebar");
  await send(page, "Show me", "Chat");
  const log = page.getByRole("log");
  await expect(log.getByRole("table")).toBeVisible();
  await expect(log).toContainText("Image not loaded: chart <img src=x> <script>");
  await expect(log).toContainText("rm reportU+202Etxt.sh");
  await expect(log.locator("img, script")).toHaveCount(0);
  await expect(log.locator("a")).toHaveText(["a page", "https://docs.example", "https://plain.example/y"]);
  await expect(log).toContainText("https://docs.example (other.example), https://plain.example/y and cat a[U+200B]b");
  await inspect(page, "sidebar-markdown");
});
