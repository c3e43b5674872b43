import type { Locator, Page } from "@playwright/test";
import { expect } from "./harness";
import type { Server } from "./server";

export const button = (within: Page | Locator, name: string) => within.getByRole("button", { name, exact: true });
export const field = (within: Page | Locator, name: string) => within.getByLabel(name, { exact: true });
export const toggle = (within: Page | Locator, name: string) => within.getByRole("switch", { name, exact: true });
export const rows = (page: Page, table: string) => page.getByRole("table", { name: table }).locator("tbody > tr");

/** Presses the button of the topmost dialog, and waits for that dialog to close. */
export async function submit(page: Page, name: string) {
  const dialogs = page.getByRole("dialog");
  const pressed = button(dialogs.last(), name).and(page.locator("[type=submit]"));
  await pressed.waitFor();
  const depth = await dialogs.count();
  await pressed.click();
  await expect(dialogs).toHaveCount(depth - 1);
}

export async function addRules(server: Server, rules: object[]) {
  const input = rules.map((rule) => ({
    permissionType: "COMMAND_LINE",
    result: "ALLOWED",
    includeCurators: true,
    ...rule,
  }));
  await server.as("admin", `mutation ($input: [AclRuleInput!]!) { aclRulesCreate(input: $input) { warnings } }`, {
    input,
  });
}

export async function approve(server: Server, user: string, id: string) {
  await server.as(user, `mutation ($id: ID!) { permissionRequestApprove(input: { id: $id }) { id } }`, { id });
}

export async function trust(server: Server, user: string, prefix: string) {
  await server.as(
    user,
    `mutation ($input: RememberedAnswerCreateInput!) { rememberedAnswerCreate(input: $input) { id } }`,
    {
      input: { permissionType: "FILE_ACCESS", prefix, result: "ALLOWED", seconds: 3600 },
    },
  );
}
