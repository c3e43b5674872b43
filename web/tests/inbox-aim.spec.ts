import type { Page } from "@playwright/test";
import { addRules, approve, button } from "./admin";
import { clickTwice, press, recordPresses, recordSent } from "./gestures";
import { expect, inspect, test } from "./harness";
import type { Server } from "./server";

const card = (page: Page, text: string) => page.getByRole("article").filter({ hasText: text });
const end = (server: Server, how: "Deny" | "Approve", id: string) =>
  server.as("admin", `mutation ($id: ID!) { permissionRequest${how}(input: { id: $id }) { id } }`, { id });
const cancel = (server: Server, id: string) =>
  server.as("admin", `mutation ($id: ID!) { permissionRequestCancel(id: $id) { id } }`, { id });

/** Asks for `make step-0` and so on. */
async function ask(server: Server, count: number) {
  const agent = await server.curator("owner");
  const ids: string[] = [];
  for (let step = 0; step < count; step++) ids.push((await agent.check(`make step-${step}`)).request.id);
  return { agent, ids };
}

async function approved(server: Server) {
  const { permissionRequests } = await server.as(
    "owner",
    `{ permissionRequests(status: APPROVED) { nodes { resource } } }`,
  );
  return permissionRequests.nodes.map(({ resource }) => resource).sort();
}

test("at the end of the list, a click never reaches the card that slides under it", async ({ open, server }) => {
  const { ids } = await ask(server, 9);
  const page = await open("owner", "/inbox");
  await page.clock.install();
  const cards = page.getByRole("article");
  await expect(cards).toHaveCount(9);
  const [pressed, sent] = [await recordPresses(page), recordSent(page, "ApproveRequest")];
  const toEnd = () => page.evaluate(() => scrollTo(0, document.body.scrollHeight));

  await toEnd();
  await clickTwice(button(card(page, "step-8"), "Approve"), () => expect(cards).toHaveCount(8), 2);
  await clickTwice(button(card(page, "step-7"), "Approve"), () => expect(cards).toHaveCount(7), 1);

  await page.evaluate(() => (document.activeElement as HTMLElement).blur());
  await expect(button(card(page, "step-6"), "Approve")).toBeEnabled();
  await page.clock.pauseAt((await page.evaluate(() => Date.now())) + 5000);
  await cancel(server, ids[6]);
  await expect(cards).toHaveCount(6);
  await press(page, 1);

  expect(await pressed()).toEqual(Array(5).fill("Approve"));
  expect(await approved(server)).toEqual(["make step-7", "make step-8"]);
  expect(sent).toHaveLength(2);
});

test("typing goes on as typing when its card expires", async ({ open, server }) => {
  const { agent } = await ask(server, 1);
  const page = await open("owner", "/inbox");
  await page.clock.install();
  await agent.check("make brief", { timeoutSeconds: 120 });
  await card(page, "brief").getByLabel("Comment").pressSequentially("use the ");
  await page.clock.fastForward("02:01");
  await expect(card(page, "brief")).toHaveCount(0);
  await expect(button(page, "Approve")).toBeEnabled();
  await page.keyboard.type("java and jdk", { delay: 20 });

  await expect(page.getByLabel("What you typed")).toHaveValue("use the java and jdk");
  await expect(page.getByText("This request ended before you answered.")).toBeVisible();
  expect(await approved(server)).toEqual([]);
  await inspect(page, "inbox-typing");
  await page.keyboard.press("Escape");
  await page.keyboard.press("j");
  await expect(card(page, "step-0")).toBeFocused();
});

test("a key brings a chosen card back on screen, and answers only once it stands there", async ({ open, server }) => {
  await ask(server, 9);
  const page = await open("owner", "/inbox");
  await page.clock.install();
  const [first, sent] = [card(page, "step-0"), recordSent(page, "ApproveRequest")];
  await expect(page.getByRole("article")).toHaveCount(9);
  await expect(button(first, "Approve")).toBeEnabled();
  await page.clock.pauseAt((await page.evaluate(() => Date.now())) + 5000);

  for (const [chosen, key] of [
    [button(first, "Approve"), "Enter"],
    [first, "a"],
  ] as const) {
    await chosen.focus();
    await page.mouse.move(700, 400);
    await page.mouse.wheel(0, 1200);
    await expect.poll(() => page.evaluate(() => scrollY)).toBeGreaterThanOrEqual(1200);
    await page.clock.runFor(1000);
    await page.keyboard.press(key);
    await expect(chosen).toBeInViewport();
  }
  await page.keyboard.press("a"); // It has only just come back.
  expect(await approved(server)).toEqual([]);
  expect(sent).toEqual([]);
  await page.clock.runFor(1000);
  await page.keyboard.press("a");
  await expect.poll(() => approved(server)).toEqual(["make step-0"]);
});

test("after an answer, J and K go on from its place", async ({ open, server }) => {
  await ask(server, 6);
  const page = await open("owner", "/inbox");
  for (const [answered, key, next] of [
    ["step-2", "j", "step-3"],
    ["step-4", "k", "step-3"],
    ["step-5", "j", "step-3"],
  ]) {
    await button(card(page, answered), "Deny").click();
    await expect(card(page, answered)).toHaveCount(0);
    await page.keyboard.press(key);
    await expect(card(page, next)).toBeFocused();
  }
});

test("an approval that a newer rule overruled says so, also in the history", async ({ open, server }) => {
  await ask(server, 2);
  const page = await open("owner", "/inbox");
  await expect(page.getByRole("article")).toHaveCount(2);
  await addRules(server, [{ resourcePrefix: "make step-0", result: "DENIED" }]);
  await button(card(page, "step-0"), "Approve").click();
  await expect(page.getByRole("alert")).toContainText(/overruled.*make step-0.*Denied: approved by owner, but/);
  await inspect(page, "inbox-overruled");
  await page.getByRole("tab", { name: "History" }).click();
  await expect(card(page, "step-0")).toContainText("Denied: approved by owner, but");
});

test("losing a race to another approver says who won, whatever they answered", async ({ open, server }) => {
  const { ids } = await ask(server, 2);
  const page = await open("owner", "/inbox");
  for (const [step, how, ending] of [
    [0, "Deny", "Denied by admin"],
    [1, "Approve", "Approved by admin"],
  ] as const) {
    await page.route("**/graphql", async (route) => {
      if (!route.request().postData()?.includes("mutation ApproveRequest")) return route.continue();
      await end(server, how, ids[step]);
      await expect(card(page, `step-${step}`)).toHaveCount(0);
      await route.continue();
    });
    await button(card(page, `step-${step}`), "Approve").click();
    await expect(page.getByRole("alert")).toContainText(new RegExp(`not used.*step-${step}.*${ending}`));
    await button(page.getByRole("alert"), "Close").click();
    await expect(page.getByRole("alert")).toHaveCount(0);
  }
});

test("an answer for next time can be corrected", async ({ open, server }) => {
  const agent = await server.curator("owner");
  const { request } = await agent.check("make release", { timeoutSeconds: 1 });
  await server.as("owner", `query ($id: ID!) { permissionRequest(id: $id, waitSeconds: 30) { status } }`, request);
  const page = await open("owner", "/inbox?tab=history");
  for (const [answer, result] of [
    ["Deny", "DENIED"],
    ["Allow", "ALLOWED"],
  ]) {
    await button(page, "Answer for next time").click();
    await page.getByRole("combobox", { name: "Answer" }).selectOption(answer);
    await button(page, "Remember").click();
    await expect(page.getByText(`Next time: ${answer.toLowerCase()}`)).toBeVisible();
    expect(await agent.check("make release")).toMatchObject({ result, decidedBy: "REMEMBERED" });
  }
});

test("the sidebar's card keeps typing as typing, and reports an overruled approval", async ({
  open,
  server,
  model,
}) => {
  const { directoryGrants } = await server.as("user-a", `{ directoryGrants { path } }`);
  const [notes, plan] = ["notes.md", "plan.md"].map((name) => `${directoryGrants[0].path}/${name}`);
  model.script.push(...[notes, plan].map((path) => ({ tool: "write_file", input: { path, content: "Text\n" } })));
  const page = await open("user-a", "/sidebar");
  await page.getByRole("combobox", { name: "Agent" }).selectOption({ label: "Reasonix" });
  await page.getByRole("textbox", { name: "Message" }).fill("Write both");
  await button(page, "Send").click();

  await page.getByLabel("Comment").pressSequentially("not ");
  const { permissionRequests } = await server.as("user-a", `{ permissionRequests(status: PENDING) { nodes { id } } }`);
  await approve(server, "admin", permissionRequests.nodes[0].id);
  await expect(button(card(page, plan), "Approve")).toBeEnabled();
  await page.keyboard.type("a bad idea");
  await expect(page.getByLabel("What you typed")).toHaveValue("not a bad idea");

  await addRules(server, [{ permissionType: "FILE_ACCESS", resourcePrefix: plan, result: "DENIED" }]);
  await button(card(page, plan), "Approve").click();
  await expect(page.getByRole("alert")).toContainText("overruled");
  await inspect(page, "sidebar-overruled");
});
