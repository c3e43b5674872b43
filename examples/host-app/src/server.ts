import { readFileSync } from "node:fs";
import { join } from "node:path";
import { serve } from "@hono/node-server";
import { serveStatic } from "@hono/node-server/serve-static";
import { type Context, Hono } from "hono";
import { bearerAuth } from "hono/bearer-auth";
import { bodyLimit } from "hono/body-limit";
import { csrf } from "hono/csrf";
import { HTTPException } from "hono/http-exception";
import { z } from "zod";
import { sidebarToken } from "./gatehouse.js";
import { settings } from "./settings.js";
import { Content, createPage, listPages, savePage } from "./store.js";
import { tools } from "./tools.js";

const users = [
  { id: "user-a", name: "User A" },
  { id: "user-b", name: "User B" },
];

/** Your app's session goes here. This one has no sign-in and takes the page's word, so it listens only on loopback. */
function signedIn(c: Context): (typeof users)[number] {
  const user = users.find(({ id }) => id === c.req.header("Example-User"));
  if (!user) throw new HTTPException(401, { message: "There is no such user." });
  return user;
}

async function body<Body>(c: Context, schema: z.ZodType<Body>): Promise<Body> {
  const { data, error } = schema.safeParse(await c.req.json().catch(() => undefined));
  if (error) throw new HTTPException(400, { message: z.prettifyError(error) });
  return data;
}

const app = new Hono().use(bodyLimit({ maxSize: 1 << 20 }));
let address = "";

// For Gatehouse. The bearer token says that it is Gatehouse; each call's assertion says for whom.
app.all("/mcp", bearerAuth({ token: settings.bearerToken }), (c) => tools.fetch(c.req.raw));

// For the browser, at the one origin that Gatehouse allows.
app.use(async (c, next) => {
  if (new URL(c.req.url).origin !== address) return c.redirect(address);
  const { origin } = new URL(settings.gatehouseUrl);
  const sockets = origin.replace(/^http/, "ws");
  c.header(
    "Content-Security-Policy",
    `default-src 'self'; script-src 'self' ${origin}; connect-src 'self' ${origin} ${sockets}; frame-ancestors 'none'`,
  );
  c.header("Cache-Control", "no-store");
  return next();
});

app.use(csrf()); // Once the session is a cookie, another site's form would carry it.

app.get("/api/gatehouse-token", async (c) => c.json(await sidebarToken(signedIn(c))));
app.get("/api/pages", (c) => c.json(listPages(signedIn(c).id)));
app.post("/api/pages", async (c) => c.json(createPage(signedIn(c).id, await body(c, Content))));
app.put("/api/pages/:id", async (c) => {
  const page = await body(c, Content.extend({ version: z.int() }));
  return c.json(savePage(signedIn(c).id, { ...page, id: c.req.param("id") }));
});

const files = join(import.meta.dirname, "../public");
const html = readFileSync(join(files, "index.html"), "utf8").replaceAll("GATEHOUSE_URL", settings.gatehouseUrl);
app.get("/", (c) => c.html(html));
app.get("/notes.css", serveStatic({ root: files }));
app.get("/browser/*", serveStatic({ root: import.meta.dirname }));

serve({ fetch: app.fetch, hostname: "127.0.0.1", port: settings.port }, ({ port }) => {
  address = new URL(`http://127.0.0.1:${port}`).origin;
  console.log(`The notes app is at ${address}`);
});
