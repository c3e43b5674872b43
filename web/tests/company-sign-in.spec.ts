import { createHash, generateKeyPairSync, sign } from "node:crypto";
import { text } from "node:stream/consumers";
import type { Route } from "@playwright/test";
import { expect, test } from "./harness";
import { listen } from "./model";

/** An issuer that signs in `owner` at once. Like some real ones, it keeps its token endpoint on another origin. */
async function startIssuer(firstTokenSeconds = 12) {
  const { publicKey, privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  const state = { challenge: "", grants: [] as string[], refuse: false };

  function jwt(aud: string, seconds: number) {
    const now = Math.floor(Date.now() / 1000);
    const claims = {
      iss: issuer.url,
      sub: "owner",
      name: "Owner",
      roles: ["admin"],
      aud,
      iat: now,
      exp: now + seconds,
    };
    const signed = [{ alg: "RS256", kid: "1" }, claims]
      .map((part) => Buffer.from(JSON.stringify(part)).toString("base64url"))
      .join(".");
    return `${signed}.${sign("sha256", Buffer.from(signed), privateKey).toString("base64url")}`;
  }

  const tokens = await listen(async (request, response) => {
    const form = new URLSearchParams(await text(request));
    const proven =
      createHash("sha256")
        .update(form.get("code_verifier") ?? "")
        .digest("base64url") === state.challenge;
    const refreshed = form.get("refresh_token") === "again";
    response.writeHead(proven || refreshed ? 200 : 400, {
      "access-control-allow-origin": "*",
      "content-type": "application/json",
    });
    if (!proven && !refreshed) return response.end(`{"error": "invalid_grant"}`);
    state.grants.push(String(form.get("grant_type")));
    const seconds = refreshed ? 3600 : firstTokenSeconds;
    response.end(
      JSON.stringify({
        token_type: "Bearer",
        expires_in: seconds,
        refresh_token: "again",
        id_token: jwt("console", seconds),
        access_token: jwt("api", seconds),
      }),
    );
  });

  const issuer = await listen((request, response) => {
    const { pathname, searchParams: query } = new URL(String(request.url), issuer.url);
    if (pathname === "/authorize") {
      state.challenge = String(query.get("code_challenge"));
      const outcome = state.refuse ? "error=access_denied&error_description=Not+assigned" : "code=once";
      return response
        .writeHead(302, { location: `${query.get("redirect_uri")}?${outcome}&state=${query.get("state")}` })
        .end();
    }
    const keys = [{ ...publicKey.export({ format: "jwk" }), kid: "1", alg: "RS256", use: "sig" }];
    const discovery = {
      issuer: issuer.url,
      authorization_endpoint: `${issuer.url}/authorize`,
      token_endpoint: `${tokens.url}/token`,
      jwks_uri: `${issuer.url}/keys`,
    };
    response.writeHead(200, { "access-control-allow-origin": "*", "content-type": "application/json" });
    response.end(JSON.stringify(pathname === "/keys" ? { keys } : discovery));
  });

  return { url: issuer.url, state, close: () => [issuer, tokens].forEach(({ close }) => close()) };
}

for (const [kind, audience] of Object.entries({ "ID tokens": "", "access tokens": "api" })) {
  test(`company sign-in with ${kind} uses PKCE, returns to its page, and renews its token`, async ({
    page,
    server,
  }) => {
    const issuer = await startIssuer();
    try {
      await server.restart({
        GATEHOUSE_OIDC_ISSUER: issuer.url,
        GATEHOUSE_OIDC_CLIENT_ID: "console",
        GATEHOUSE_JWT_AUDIENCE: audience,
      });
      expect(server.output).not.toContain("#code=");
      const company = page.getByRole("button", { name: "Continue with company sign-in" });

      issuer.state.refuse = true;
      await page.goto("/");
      await company.click();
      await expect(page.getByRole("alert")).toContainText("Not assigned");

      issuer.state.refuse = false;
      await page.goto("/inbox?tab=history");
      await company.click();
      await expect(page.getByRole("banner")).toContainText("OwnerAdmin");
      await expect(page).toHaveURL("/inbox?tab=history");

      await expect.poll(() => issuer.state.grants).toEqual(["authorization_code", "refresh_token"]);
      await expect(page.getByText("Live", { exact: true })).toBeVisible();
      await page.reload();
      await page.getByRole("button", { name: "Sign out" }).click();
      await expect(company).toBeVisible();
      await page.reload();
      await expect(company).toBeVisible();
    } finally {
      issuer.close();
    }
  });
}

test("a renewal that ends after sign-out leaves no token behind", async ({ page, server }) => {
  const issuer = await startIssuer(3600);
  try {
    await server.restart({ GATEHOUSE_OIDC_ISSUER: issuer.url, GATEHOUSE_OIDC_CLIENT_ID: "console" });
    const company = page.getByRole("button", { name: "Continue with company sign-in" });
    await page.goto("/");
    await company.click();
    await expect(page.getByText("Live", { exact: true })).toBeVisible();

    const held: Route[] = [];
    await page.route("**/token", (route) => void held.push(route));
    await page.route("**/graphql", (route) => route.fulfill({ status: 401 }), { times: 1 });
    await page.getByRole("tab", { name: "History" }).click();
    await expect.poll(() => held.length).toBe(1);
    await page.getByRole("button", { name: "Sign out" }).click();
    await expect(company).toBeVisible();

    await page.evaluate(() => {
      Storage.prototype.setItem = new Proxy(Storage.prototype.setItem, {
        apply: (real, storage, args) => ((window["renewed"] = true), Reflect.apply(real, storage, args)),
      });
    });
    await held[0].continue();
    await expect.poll(() => page.evaluate(() => window["renewed"] && sessionStorage.length)).toBe(0);
  } finally {
    issuer.close();
  }
});
