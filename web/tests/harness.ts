import { join } from "node:path";
import AxeBuilder from "@axe-core/playwright";
import { test as base, type BrowserContext, expect, type Page } from "@playwright/test";
import { startModel } from "./model";
import { Server } from "./server";

export { expect };

interface Fixtures {
  /** The subcommand to run; set it with test.use. */
  command: "serve" | "demo";
  /** A server of this test's own. */
  server: Server;
  model: Awaited<ReturnType<typeof startModel>>;
  /** Opens a path, signed in as the user, in a browser profile of that user's own. */
  open: (user: string, path: string) => Promise<Page>;
}

/** Collects what no page may do: throw, break the Content-Security-Policy, or reach past this machine. */
function watch(context: BrowserContext, faults: string[]) {
  context.on("weberror", (error) => faults.push(String(error.error())));
  context.on("console", (message) => /Content.Security.Policy/i.test(message.text()) && faults.push(message.text()));
  context.on(
    "request",
    (request) => /^(http:\/\/127\.0\.0\.1:|data:)/.test(request.url()) || faults.push(`requested ${request.url()}`),
  );
}

export const test = base.extend<Fixtures>({
  command: ["serve", { option: true }],

  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  model: async ({}, use) => {
    const model = await startModel();
    await use(model);
    model.close();
  },

  server: async ({ command, model }, use, info) => {
    const server = new Server(command, {
      GATEHOUSE_MODEL_URL: `${model.url}/v1`,
      GATEHOUSE_MODEL: "scripted",
    });
    try {
      await server.serve();
      await use(server);
      if (info.status !== info.expectedStatus) await info.attach("server", { body: server.output });
    } finally {
      await server.dispose();
    }
  },

  baseURL: ({ server }, use) => use(server.url),

  context: async ({ context }, use) => {
    const faults: string[] = [];
    watch(context, faults);
    await use(context);
    expect(faults).toEqual([]);
  },

  open: async ({ browser, server }, use) => {
    const contexts = new Map<string, BrowserContext>();
    const faults: string[] = [];
    await use(async (user, path) => {
      let context = contexts.get(user);
      if (!context) {
        const localStorage = [{ name: "gatehouse.token", value: await server.token(user) }];
        context = await browser.newContext({
          storageState: { cookies: [], origins: [{ origin: server.url, localStorage }] },
        });
        contexts.set(user, context);
        watch(context, faults);
      }
      const page = await context.newPage();
      await page.goto(path);
      return page;
    });
    await Promise.all([...contexts.values()].map((context) => context.close()));
    expect(faults).toEqual([]);
  },
});

const looks = [
  { name: "desktop-light", width: 1280, height: 800, colorScheme: "light" },
  { name: "phone-dark", width: 390, height: 844, colorScheme: "dark" },
] as const;

/**
 * Checks the page as it stands, on a desktop in light and on a phone in dark: no serious axe finding, and no
 * sideways scrolling. With GATEHOUSE_SCREENSHOTS set to a folder, it saves a picture of each there.
 */
export async function inspect(page: Page, name: string, tolerated?: RegExp) {
  await expect(page.locator(".loading")).toHaveCount(0);
  for (const { name: look, colorScheme, ...size } of looks) {
    await page.setViewportSize(size);
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    const folder = process.env.GATEHOUSE_SCREENSHOTS;
    if (folder) await page.screenshot({ path: join(folder, `${name}-${look}.png`), fullPage: true });
    const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
    const findings = violations
      .filter(({ impact }) => impact === "serious" || impact === "critical")
      .flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))
      .filter((finding) => !tolerated?.test(finding));
    expect.soft(findings, `${name}, ${look}`).toEqual([]);
    expect
      .soft(await page.evaluate(() => document.documentElement.scrollWidth), `${name}, ${look}`)
      .toBeLessThanOrEqual(size.width);
  }
  await page.setViewportSize({ width: looks[0].width, height: looks[0].height });
  await page.emulateMedia({ colorScheme: "light" });
}
