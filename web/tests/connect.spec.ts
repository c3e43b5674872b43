import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect, inspect, test } from "./harness";
import { binary, Program, type Server } from "./server";

/** Runs the real command in a home of its own, until it shows its link. */
async function connect(server: Server, home: string) {
  mkdirSync(join(home, "work"), { recursive: true });
  const terminal = new Program();
  const args = ["connect", "claude-code", "--url", server.url, "--trust", "~/work"];
  const link = await terminal.start(binary, args, { HOME: home, PATH: "/usr/bin:/bin" }, /(http\S+user_code=\S+)\n/);
  return { terminal, link, code: link.split("=")[1] };
}

test("the link survives sign-in, and confirming connects the machine", async ({ page, server, open }, info) => {
  const { projectCreate } = await server.as("admin", `mutation { projectCreate(name: "Shop") { id } }`);
  await server.as("admin", `mutation { projectMemberSet(projectId: "${projectCreate.id}", userId: "user-a") { id } }`);
  const { terminal, link, code } = await connect(server, info.outputPath("home"));
  try {
    await page.goto(link);
    await page.getByLabel("Token").fill(await server.token("user-a"));
    await page.getByRole("button", { name: "Sign in" }).click();
    await expect(page.getByRole("main")).toContainText(new RegExp(`${code}.*Claude Code.*New caller.*home/work`));
    await page.getByLabel("Project").selectOption("Shop");
    await inspect(page, "connect");
    await page.getByRole("button", { name: "Confirm" }).click();
    await expect(page.getByRole("main")).toContainText("Confirmed.");
    await expect.poll(() => terminal.output).toContain("Trusted");
  } finally {
    await terminal.stop();
  }
  const { callers } = await server.as("user-a", "{ callers { nodes { projectId } } }");
  expect(callers.nodes).toEqual([{ projectId: projectCreate.id }]);

  await (await server.curator("user-b", "<b>Desk</b>")).check("pwd");
  const coverage = await open("auditor", "/admin/coverage");
  const rows = coverage.getByRole("table", { name: "Coverage" }).locator("tbody tr");
  await expect(rows).toHaveText([
    /admin.*No caller/,
    /auditor.*No caller/,
    /user-a.*No check yet/,
    /<b>Desk<\/b>.*Last check/,
  ]);
  await inspect(coverage, "admin-coverage");
  await coverage.getByLabel("Show").selectOption("No caller");
  await expect(rows).toHaveCount(2);
});

test("a code can be typed, and refused", async ({ server, open }, info) => {
  const { terminal, code } = await connect(server, info.outputPath("home"));
  try {
    const page = await open("user-a", "/connect?user_code=BBBB-BBBB");
    await expect(page.getByRole("alert")).toContainText("No machine is waiting");
    await inspect(page, "connect-wrong-code");
    await page.getByLabel("Code").fill(code.toLowerCase().replace("-", " "));
    await page.getByRole("button", { name: "Continue" }).click();
    await page.getByRole("button", { name: "Refuse" }).click();
    await expect(page.getByRole("main")).toContainText("Refused.");
    await expect.poll(() => terminal.output).toContain("refused in the console");
  } finally {
    await terminal.stop();
  }
});
