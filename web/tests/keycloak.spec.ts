import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { rows } from "./admin";
import { expect, test } from "./harness";
import { listen } from "./model";
import { Program, repository } from "./server";

const installed = process.env.GATEHOUSE_KEYCLOAK ?? join(repository, ".tools/keycloak");

/** A realm that is set up as docs/sign-in.md says, and no further. */
function realm(origin: string) {
  const client = {
    standardFlowEnabled: true,
    redirectUris: [`${origin}/sign-in/callback`],
    webOrigins: ["+"],
    protocolMappers: [
      {
        name: "groups",
        protocol: "openid-connect",
        protocolMapper: "oidc-group-membership-mapper",
        config: {
          "claim.name": "groups",
          "full.path": "false",
          "id.token.claim": "true",
          "access.token.claim": "true",
        },
      },
    ],
  };
  const user = (username: string, realmRoles: string[], groups: string[]) => ({
    username,
    firstName: username,
    lastName: "Tester",
    email: `${username}@example.com`,
    enabled: true,
    credentials: [{ type: "password", value: "password" }],
    realmRoles,
    groups,
  });
  return {
    realm: "team",
    enabled: true,
    roles: { realm: [{ name: "gatehouse-admin" }] },
    groups: [{ name: "sre" }, { name: "dev" }],
    users: [user("owner", [], ["/dev"]), user("lead", ["gatehouse-admin"], ["/sre", "/dev"])],
    clients: [
      { ...client, clientId: "gatehouse", publicClient: true },
      { ...client, clientId: "confidential", secret: "client-secret" },
    ],
  };
}

test("the real Keycloak gives roles and groups, to a public client and to one with a secret", async ({
  page,
  server,
}) => {
  test.slow();
  const home = mkdtempSync(join(tmpdir(), "keycloak-"));
  const keycloak = new Program();
  try {
    cpSync(installed, home, { recursive: true });
    mkdirSync(join(home, "data/import"), { recursive: true });
    writeFileSync(join(home, "data/import/team-realm.json"), JSON.stringify(realm(server.url)));
    const free = await listen(() => undefined);
    free.close();
    const flags = `--http-enabled true --http-host 127.0.0.1 --http-port ${new URL(free.url).port} --hostname-strict false --cache local`;
    await keycloak.start(
      join(home, "bin/kc.sh"),
      `start --optimized --import-realm ${flags}`.split(" "),
      { PATH: process.env.PATH, HOME: home, JAVA_OPTS_APPEND: "-XX:TieredStopAtLevel=1" },
      /(Listening on)/,
    );

    async function signIn(username: string) {
      await page.context().clearCookies();
      await page.getByRole("button", { name: "Continue with company sign-in" }).click();
      await page.locator("#username").fill(username);
      await page.locator("#password").fill("password");
      await page.locator("#kc-login").click();
    }

    await server.restart({
      GATEHOUSE_OIDC_ISSUER: `${free.url}/realms/team`,
      GATEHOUSE_OIDC_CLIENT_ID: "gatehouse",
      GATEHOUSE_ROLES_CLAIM: "realm_access.roles",
      GATEHOUSE_ADMIN_ROLE: "gatehouse-admin",
    });
    await page.goto("/");
    await signIn("owner");
    await expect(page.getByRole("banner")).toContainText("owner Tester");
    await expect(page.getByRole("banner")).not.toContainText("Admin");
    await page.getByRole("button", { name: "Sign out" }).click();
    await signIn("lead");
    await expect(page.getByRole("banner")).toContainText("lead TesterAdmin");
    await page.getByRole("button", { name: "Sign out" }).click();

    await server.restart({ GATEHOUSE_OIDC_CLIENT_ID: "confidential", GATEHOUSE_OIDC_CLIENT_SECRET: "client-secret" });
    await page.goto("/admin/users");
    await signIn("lead");
    await expect(rows(page, "Users").filter({ hasText: "lead@" })).toContainText("Admindev, sre");
    await expect(rows(page, "Users").filter({ hasText: "owner@" })).toContainText("UserdevAs of");
  } finally {
    await keycloak.stop();
    rmSync(home, { recursive: true, force: true });
  }
});
