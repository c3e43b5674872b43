// A stand-in for a notes app's back end: it serves one page, and gives that page short-lived Gatehouse tokens.
import { execFile } from "node:child_process";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { promisify } from "node:util";

const {
  GATEHOUSE_URL = "http://127.0.0.1:8080",
  GATEHOUSE_BINARY = "bin/gatehouse",
  PORT = "3000",
  TOKEN_TTL = "5m",
} = process.env;

const file = (name) => readFile(new URL(name, import.meta.url), "utf8");

// A real app signs a JWT for whoever is signed in to it. This one has no sign-in, so it answers only on loopback.
async function token() {
  const { stdout } = await promisify(execFile)(GATEHOUSE_BINARY, ["token", "--user", "user-a", "--ttl", TOKEN_TTL]);
  return stdout.trim();
}

const routes = new Map([
  ["/", ["text/html", async () => (await file("index.html")).replaceAll("GATEHOUSE_URL", GATEHOUSE_URL)]],
  ["/notes.js", ["text/javascript", () => file("notes.js")]],
  ["/notes.css", ["text/css", () => file("notes.css")]],
  ["/token", ["text/plain", token]],
]);

const policy = `default-src 'self'; script-src 'self' ${GATEHOUSE_URL}; connect-src 'self' ${GATEHOUSE_URL} ${GATEHOUSE_URL.replace(/^http/, "ws")}`;

const server = createServer(async (request, response) => {
  if (!routes.has(request.url) || request.headers.host !== address())
    return response.writeHead(404).end(`Open http://${address()}/`);
  const [type, content] = routes.get(request.url);
  try {
    const body = await content();
    response
      .writeHead(200, {
        "content-type": `${type}; charset=utf-8`,
        "content-security-policy": policy,
        "cache-control": "no-store",
      })
      .end(body);
  } catch (error) {
    console.error(error.message);
    response.writeHead(500).end();
  }
});

const address = () => `127.0.0.1:${server.address().port}`;
server.listen(Number(PORT), "127.0.0.1", () => console.log(`The notes app is at http://${address()}`));
