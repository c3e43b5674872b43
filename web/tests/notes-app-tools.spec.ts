import { createHmac, generateKeyPairSync, type KeyObject, sign } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, test as base } from "@playwright/test";
import { listen } from "./model";
import { notesApp } from "./notes-app";
import { Program } from "./server";

const newKeys = () => generateKeyPairSync("ec", { namedCurve: "P-256" });
const keys = newKeys();
const [bearer, jwtSecret] = ["the-bearer-token", "a-secret-of-at-least-thirty-two-bytes"];

// The app alone, with a stand-in for Gatehouse's keys, so that the test can sign what Gatehouse never would.
const test = base.extend<{ app: string }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  app: async ({}, use) => {
    const folder = mkdtempSync(join(tmpdir(), "notes-"));
    const jwks = await listen((_, response) =>
      response.end(JSON.stringify({ keys: [keys.publicKey.export({ format: "jwk" })] })),
    );
    const env = {
      PORT: "0",
      GATEHOUSE_URL: jwks.url,
      GATEHOUSE_JWT_SECRET: jwtSecret,
      NOTES_BEARER_TOKEN: bearer,
      NOTES_FILE: join(folder, "pages.json"),
    };
    const app = new Program();
    await use(await app.start(process.execPath, [join(notesApp, "dist/server.js")], env, /is at (\S+)\n/));
    await app.stop();
    jwks.close();
    rmSync(folder, { recursive: true });
  },
});

function assertion(tool: string, claims = {}, header = {}, key: KeyObject | string = keys.privateKey) {
  const exp = Math.floor(Date.now() / 1000) + 60;
  const signed = [
    { alg: "ES256", typ: "gatehouse-assertion+jwt", ...header },
    { iss: "gatehouse", aud: "notes", sub: "user-a", tool, exp, ...claims },
  ]
    .map((part) => Buffer.from(JSON.stringify(part)).toString("base64url"))
    .join(".");
  const signature =
    typeof key === "string"
      ? createHmac("sha256", key).update(signed).digest()
      : sign("sha256", Buffer.from(signed), { key, dsaEncoding: "ieee-p1363" });
  return `${signed}.${signature.toString("base64url")}`;
}

async function call(app: string, name: string, input: object, proof = assertion(name), token = bearer) {
  const response = await fetch(`${app}/mcp`, {
    method: "POST",
    headers: {
      authorization: `Bearer ${token}`,
      "gatehouse-assertion": proof,
      "content-type": "application/json",
      accept: "application/json, text/event-stream",
    },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { name, arguments: input } }),
  });
  if (!response.ok) return { status: response.status };
  const { result } = JSON.parse(/{.*}/.exec(await response.text())?.[0] ?? "");
  return { failed: result.isError === true, text: result.content[0].text };
}

test("the app's tools act only on Gatehouse's word, and only for the user that it names", async ({ app }) => {
  const [tool, line] = ["append_to_page", { id: "release-plan", text: "Added" }];
  expect(await call(app, tool, line, assertion(tool), "another-token")).toEqual({ status: 401 });
  const refused = {
    none: "",
    "another key": assertion(tool, {}, {}, newKeys().privateKey),
    "the sidebar's secret": assertion(tool, {}, { alg: "HS256" }, jwtSecret),
    "another type": assertion(tool, {}, { typ: "JWT" }),
    "another issuer": assertion(tool, { iss: "other" }),
    "another server": assertion(tool, { aud: "wiki" }),
    "another tool": assertion("read_page"),
    expired: assertion(tool, { exp: Math.floor(Date.now() / 1000) - 60 }),
    endless: assertion(tool, { exp: undefined }),
    nobody: assertion(tool, { sub: undefined }),
  };
  for (const [kind, proof] of Object.entries(refused))
    expect(await call(app, tool, line, proof), kind).toMatchObject({ failed: true });
  expect(await call(app, tool, line)).toEqual({ failed: false, text: "Saved as version 2." });

  const created = await call(app, "create_page", { title: "Mine", text: "one\r\ntwo two" });
  const id = /page (\w+)/.exec(created.text)?.[1];
  expect(await call(app, "edit_page", { id, passage: "two", replacement: "2" })).toMatchObject({ failed: true });
  expect(await call(app, "edit_page", { id, passage: "one", replacement: "x".repeat(100_000) })).toMatchObject({
    failed: true,
  });
  await call(app, "edit_page", { id, passage: "one", replacement: "$&1" });
  expect(await call(app, "read_page", { id })).toEqual({ failed: false, text: "$&1\ntwo two" });
  expect(await call(app, "read_page", { id }, assertion("read_page", { sub: "user-b" }))).toEqual({
    failed: true,
    text: "There is no such page.",
  });
});

test("another site's form changes nothing", async ({ app }) => {
  const post = (origin: string) =>
    fetch(`${app}/api/pages`, {
      method: "POST",
      headers: { origin, "example-user": "user-a", "content-type": "text/plain" },
      body: '{"title": "", "text": ""}',
    });
  expect([(await post("http://127.0.0.1:1")).status, (await post(app)).status]).toEqual([403, 200]);
});

test("a change from elsewhere is merged with what the user has typed", async ({ app, page }) => {
  await page.goto(app);
  const cases = [
    ["a b c", "a b c", "a B c", "a B c"],
    ["a b c", "x a b c", "a b C", "x a b C"],
    ["a b c", "a b c x", "A a b c", "A a b c x"],
    ["a b", "a b x", "a b\n- y", "a b x\n- y"],
    ["a b c", "a x c", "a y c", "a xy c"],
    ["a b c", "a b x c", "", "x "],
    ["a b c", "a x c", "a x c", "a x c"],
    ["😀", "😁", "😂", "😁😂"],
  ];
  const merged = await page.evaluate(async (cases) => {
    const { mergeInto } = await import(`${location.origin}/browser/merge.js`);
    return cases.map(([base, value, latest]) => {
      const field = Object.assign(document.createElement("textarea"), { value });
      mergeInto(field, base, latest);
      return field.value;
    });
  }, cases);
  expect(merged).toEqual(cases.map((each) => each[3]));
});
