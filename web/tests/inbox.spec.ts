import { trust } from "./admin";
import { expect, inspect, test } from "./harness";

const outcomeQuery = `query ($id: ID!) { permissionRequest(id: $id) { status comment answeredByUserId } }`;

test("an ask appears in two tabs, and leaves both when it is answered", async ({ open, server }) => {
  const agent = await server.curator("owner");
  const tabs = [await open("owner", "/inbox"), await open("owner", "/inbox")];
  const stranger = await open("stranger", "/inbox");
  for (const tab of [...tabs, stranger]) await expect(tab.getByText("Nothing is waiting for you")).toBeVisible();

  const { request } = await agent.check("git push origin main");
  for (const tab of tabs) {
    await expect(tab.getByRole("article")).toContainText("git push origin main");
    await expect(tab).toHaveTitle("(1) Gatehouse");
  }
  await expect(stranger.getByRole("article")).toHaveCount(0);

  await tabs[0].getByLabel("Comment").fill("a draft, and done");
  await tabs[0].getByRole("button", { name: "Approve" }).click();
  for (const tab of tabs) {
    await expect(tab.getByRole("article")).toHaveCount(0);
    await expect(tab).toHaveTitle("Gatehouse");
  }
  const { permissionRequest } = await server.as("owner", outcomeQuery, request);
  expect(permissionRequest).toEqual({ status: "APPROVED", comment: "a draft, and done", answeredByUserId: "owner" });
});

test("an answer remembered by prefix settles the next request, until it is forgotten", async ({ open, server }) => {
  const agent = await server.curator("owner");
  await agent.check("npm run build && report daily sales");
  const page = await open("owner", "/inbox");
  await page.getByLabel("Remember").selectOption("For 24 hours");
  await page.getByLabel("Covers").selectOption("prefixes");
  await expect(page.getByLabel("Prefix 1")).toHaveValue("npm run build");
  await page.getByLabel("Prefix 2").fill("report weekly");
  await page.getByRole("button", { name: "Approve" }).click();
  await expect(page.getByRole("alert")).toContainText("report weekly"); // It covers no part of this request.
  await page.getByLabel("Prefix 2").fill("report daily");
  await inspect(page, "inbox-remember");
  await page.getByRole("button", { name: "Approve" }).click();
  await expect(page.getByRole("article")).toHaveCount(0);
  expect(await agent.check("report daily costs")).toMatchObject({ result: "ALLOWED", decidedBy: "REMEMBERED" });

  await page.goto("/settings/remembered");
  await expect(page.getByRole("row", { name: /report daily/ })).toContainText("Prefix");
  await inspect(page, "settings-remembered");
  await page
    .getByRole("row", { name: /report daily/ })
    .getByRole("button", { name: "Forget" })
    .click();
  await expect(page.getByRole("row", { name: /report daily/ })).toHaveCount(0);
  expect((await agent.check("report daily costs")).result).toBe("ASK_USER");
});

test("each duration and scope is remembered as it was chosen", async ({ open, server }) => {
  const agent = await server.curator("owner");
  const page = await open("owner", "/inbox");
  const choices = [
    ["For 1 hour", "This conversation", 1, "CONVERSATION"],
    ["For 24 hours", "This agent", 24, "CALLER"],
    ["For 7 days", "All of my agents", 168, "USER"],
    ["For 30 days", "This agent", 720, "CALLER"],
  ] as const;
  for (const [duration, reach, hours, scope] of choices) {
    await agent.check(`make ${hours}`, { conversationId: "one" });
    await page.getByLabel("Remember").selectOption(duration);
    await page.getByRole("combobox").filter({ hasText: "This agent" }).selectOption(reach);
    await page.getByRole("button", { name: "Approve" }).click();
    await expect(page.getByRole("article")).toHaveCount(0);
    const { rememberedAnswers } = await server.as(
      "owner",
      `{ rememberedAnswers { nodes { resource exact scope createdAt expiresAt } } }`,
    );
    const kept = rememberedAnswers.nodes.find(({ resource }) => resource === `make ${hours}`);
    expect(kept).toMatchObject({ exact: true, scope });
    expect((Date.parse(kept.expiresAt) - Date.parse(kept.createdAt)) / 3_600_000).toBeCloseTo(hours, 1);
  }
});

test("keys answer only a card that was chosen and has stood still", async ({ open, server }) => {
  const agent = await server.curator("owner");
  const page = await open("owner", "/inbox");
  await expect(page.getByText("Nothing is waiting for you")).toBeVisible();
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 60_000);
  const statusOf = async ({ request }) => (await server.as("owner", outcomeQuery, request)).permissionRequest.status;

  const first = await agent.check("make deploy");
  const second = await agent.check("make destroy");
  await expect(page.getByRole("article")).toHaveCount(2);
  await page.keyboard.press("a"); // Nothing is chosen.
  await page.keyboard.press("j");
  await expect(page.getByRole("article").first()).toBeFocused();
  await page.keyboard.press("a"); // It has only just arrived.

  await page.clock.runFor(1000);
  await expect(page.getByRole("button", { name: "Deny" }).first()).toBeEnabled();
  await page.keyboard.press("d");
  await expect(page.getByRole("article")).toHaveCount(1);
  await expect(page.getByRole("button", { name: "Approve" })).toBeDisabled(); // It has moved under the pointer.
  await page.clock.runFor(1000);
  await expect(page.getByRole("button", { name: "Approve" })).toBeEnabled();
  await page.keyboard.press("d"); // The choice did not pass to it.
  await page.keyboard.press("j");
  await page.keyboard.press("a");
  await expect(page.getByRole("article")).toHaveCount(0);
  expect([await statusOf(first), await statusOf(second)]).toEqual(["DENIED", "APPROVED"]);
});

test("a card takes no answer just after something above has pushed it", async ({ open, server }) => {
  const agent = await server.curator("owner");
  await agent.check(`deploy ${"x".repeat(3000)}`);
  await agent.check("make destroy");
  const page = await open("owner", "/inbox");
  const [above, below] = [0, 1].map((index) => page.getByRole("button", { name: "Approve" }).nth(index));
  await expect(below).toBeEnabled();
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 60_000);

  await page.getByRole("button", { name: /Cut short/ }).click();
  await expect(below).toBeDisabled();
  await expect(above).toBeEnabled();
  await page.clock.runFor(1000);
  await expect(below).toBeEnabled();
});

test("what an agent wrote is text, with nothing hidden and nothing cut in silence", async ({ open, server }) => {
  const agent = await server.curator("owner", "<b>agent</b>");
  await agent.check("deploy report\u202Etxt.sh\u200B", { description: `<img src="x" alt="markup">` });
  await agent.check(`deploy ${"x".repeat(2100)} --the-end`);
  const page = await open("owner", "/inbox");
  const [hidden, long] = [page.getByRole("article").first(), page.getByRole("article").last()];
  await expect(page.getByRole("article")).toHaveCount(2);
  await expect(hidden).toContainText("deploy reportU+202Etxt.shU+200B");
  await expect(hidden).toContainText("<b>agent</b>");
  await expect(hidden).toContainText(`<img src="x" alt="markup">`);
  await expect(long).not.toContainText("--the-end");
  await long.getByRole("button", { name: "Cut short: show the other 117 characters" }).click();
  await expect(long).toContainText("--the-end");
});

test("a function's arguments are shown as they were written, and an exact answer holds for them alone", async ({
  open,
  server,
}) => {
  const agent = await server.curator("owner");
  const scotland = "🏴\u{E0067}\u{E0062}\u{E0073}\u{E0063}\u{E0074}\u{E007F}";
  const emoji = `❤\uFE0F ⭐\uFE0F 1\uFE0F\u20E3 🇯🇵 👩🏽\u200D💻 👨\u200D👩\u200D👧\u200D👦 🏳\uFE0F\u200D🌈 ${scotland}`;
  const strings = JSON.stringify({
    text: "First line\n  second line",
    emoji,
    hidden: "❤\uFE0F\uFE01 🏴\u{E0072}\u{E007F} a\u200Db 1\uFE0F",
    "a.b\u200B": "",
    long: `${"x".repeat(2000)} the end`,
    rows: Array.from({ length: 100 }, (_, row) => row),
  });
  const given = `{"id":9007199254740993,"2":1.10,"__proto__":{"tags":[],"on":null},${strings.slice(1)}`;
  const call = (text: string) => agent.check("mcp.wiki.edit", { permissionType: "FUNCTION", arguments: text });
  await call(given);
  const page = await open("owner", "/inbox");
  await page.setViewportSize({ width: 320, height: 568 });
  const shown = page.getByRole("figure", { name: "Arguments" });
  await expect(shown.getByRole("term")).toHaveCount(100);
  const rows = await shown
    .getByRole("term")
    .evaluateAll((terms) => terms.map((term) => [term.textContent, term.nextElementSibling?.textContent]));
  expect(rows.slice(0, 8)).toEqual([
    ["id", "9007199254740993"],
    ["2", "1.10"],
    ["__proto__.tags", "[]"],
    ["__proto__.on", "null"],
    ["text", "First line\n  second line"],
    ["emoji", emoji],
    ["hidden", "❤\uFE0FU+FE01 🏴U+E0072U+E007F aU+200Db 1U+FE0F"],
    ['"a.bU+200B"', ""],
  ]);
  await shown.getByRole("button", { name: "Cut short: show the other 8 characters" }).click();
  await shown.getByRole("button", { name: "Cut short: 9 more values to show" }).click();
  await expect(shown).toContainText(/the end.*rows\[99\]99$/);

  await page.getByLabel("Remember").selectOption("For 1 hour");
  await expect(page.getByRole("option", { name: "These arguments only", selected: true })).toHaveCount(1);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(320);
  await page.getByRole("button", { name: "Approve" }).click();
  await page.getByRole("tab", { name: "History" }).click();
  await expect(page.getByRole("article")).toContainText(/Approved.*9007199254740993/);
  await inspect(page, "inbox-arguments");
  expect((await call(given)).result).toBe("ALLOWED");
  expect((await call(given.replace("993", "992"))).result).toBe("ASK_USER");
});

test("a card counts down and closes when its time is up, even offline", async ({ open, server }) => {
  const page = await open("owner", "/inbox");
  await page.clock.install();
  await (await server.curator("owner")).check("make release", { timeoutSeconds: 600 });
  await expect(page.getByRole("timer")).toHaveText(/10:0\d|[6-9]:\d\d/);
  await page.context().setOffline(true);
  await expect(page.getByText("Offline")).toBeVisible();
  await page.clock.fastForward("05:00");
  await expect(page.getByRole("timer")).toHaveText(/^[1-4]:\d\d/);
  await page.clock.fastForward("05:10");
  await expect(page.getByRole("article")).toHaveCount(0);
});

test("a request that expired can be answered for next time", async ({ open, server }) => {
  const agent = await server.curator("owner");
  const { request } = await agent.check("make release", { timeoutSeconds: 1 });
  await server.as("owner", `query ($id: ID!) { permissionRequest(id: $id, waitSeconds: 30) { status } }`, request);

  const page = await open("owner", "/inbox");
  await page.getByRole("tab", { name: "History" }).click();
  await expect(page.getByRole("article")).toContainText("Expired");
  await inspect(page, "inbox-history");
  await page.getByRole("button", { name: "Answer for next time" }).click();
  await page.getByRole("button", { name: "Remember", exact: true }).click();
  await expect(page.getByText("Remembered", { exact: true })).toBeVisible();
  expect((await agent.check("make release")).result).toBe("ALLOWED");
});

test("it says when it is offline, and catches up with what it missed", async ({ open, server }) => {
  const agent = await server.curator("owner");
  const { request } = await agent.check("make answered-elsewhere");
  await agent.check("make still-waiting");
  const page = await open("owner", "/inbox");
  await expect(page.getByRole("article")).toHaveCount(2);

  await page.context().setOffline(true);
  await expect(page.getByRole("alert")).toContainText("The connection is lost");
  await server.as("owner", `mutation ($id: ID!) { permissionRequestDeny(input: { id: $id }) { id } }`, request);
  await agent.check("make asked-meanwhile");
  await page.context().setOffline(false);
  await expect(page.getByRole("article")).toContainText(["make still-waiting", "make asked-meanwhile"]);
  await expect(page.getByRole("article")).toHaveCount(2);

  await server.stop();
  await expect(page.getByText("Offline")).toBeVisible();
  await server.serve();
  await agent.check("make after-a-restart");
  await expect(page.getByRole("article")).toHaveCount(3);
  await expect(page.getByText("Live", { exact: true })).toBeVisible();
});

test("a link chooses its request, and later shows what became of it", async ({ open, server }) => {
  const agent = await server.curator("owner");
  await agent.check("make first");
  const { request } = await agent.check("make second");
  const page = await open("owner", `/inbox?request=${request.id}`);
  const card = page.getByRole("article").filter({ hasText: "make second" });
  await expect(card).toBeFocused();
  await card.getByRole("button", { name: "Deny" }).click();
  await expect(card).toContainText("Denied by owner");
});

test("an auditor reads everyone's requests, and can answer none", async ({ open, server }) => {
  await (await server.curator("owner")).check("make deploy");
  const page = await open("auditor", "/inbox");
  await expect(page.getByRole("article")).toContainText(/for owner.*Waiting.*make deploy/);
  await expect(page.getByRole("article").getByRole("button")).toHaveCount(0);
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("notifications are opt-in, leave out the resource, and go at sign-out", async ({ open, server }) => {
  const agent = await server.curator("owner");
  const page = await open("owner", "/inbox");
  await page.context().grantPermissions(["notifications"]);
  await page.evaluate(() => {
    document.hasFocus = () => false;
    const shown = (window["shown"] = []);
    window.Notification = new Proxy(Notification, {
      construct: (real, args) => (shown.push(args[1].body), new real(args[0], args[1])),
    });
    Notification.prototype.close = () => void shown.pop();
  });
  await agent.check("make before");
  await expect(page.getByRole("article")).toHaveCount(1);
  await page.getByRole("button", { name: "Notify me" }).click();
  await expect(page.getByRole("button", { name: "Stop notifying" })).toBeVisible();
  await agent.check("make after");
  await expect.poll(() => page.evaluate(() => window["shown"])).toEqual(["Claude Code wants to run a command"]);
  await page.getByRole("button", { name: "Sign out" }).click();
  await expect.poll(() => page.evaluate(() => window["shown"])).toEqual([]);
});

test("a card shows a command's parts and an edit's diff, in both languages", async ({ open, server }) => {
  const agent = await server.curator("user-a");
  const rule = { permissionType: "COMMAND_LINE", resourcePrefix: "npm test", result: "ALLOWED", includeCurators: true };
  await server.as("admin", `mutation ($rule: AclRuleInput!) { aclRulesCreate(input: [$rule]) { warnings } }`, { rule });
  await trust(server, "user-a", "/srv/billing");
  await agent.check("npm test && cp totals.csv /srv/www/totals.csv && git push origin main", {
    cwd: "/srv/billing",
    description: "Publish the fix for rounding in invoices",
  });
  const diff = "@@ -4,3 +4,3 @@\n retries: 3\n-timeout: 30s\n+timeout: 90s\n";
  await agent.check("/srv/deploy/billing.yaml", { permissionType: "FILE_ACCESS", access: "WRITE", diff });
  const page = await open("user-a", "/inbox");
  await expect(page.getByRole("list", { name: "What asks" })).toContainText("Publishes git push origin main");
  await expect(page.getByRole("figure")).toContainText("+timeout: 90s");
  await expect(page.getByRole("button", { name: "Approve" }).last()).toBeEnabled();
  await inspect(page, "inbox");
  await page.getByText(/parts are allowed/).click();
  await expect(page.getByRole("list", { name: "What is allowed" })).toContainText("Runs npm test");

  await page.getByLabel("Language").selectOption("zh");
  await expect(page.getByRole("button", { name: "批准" })).toHaveCount(2);
  await expect(page.getByRole("list", { name: "需要询问的部分" })).toContainText("对外发布 git push origin main");
  await expect(page.locator("html")).toHaveAttribute("lang", "zh-CN");
  await inspect(page, "inbox-zh");
});
