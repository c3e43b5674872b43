// Usage: node mcp-client.mjs VERSION URL TOKEN
// Calls the tool of mcp-server.mjs with version 1 or 2 of the MCP project's SDK, and prints what happens.
// It cancels one call as it waits for a person, and says when another has waited for longer than its timeout.
import { once } from "node:events";

const [version, url, token] = process.argv.slice(2);
const { Client, StreamableHTTPClientTransport } =
  version === "1"
    ? { ...(await import("@modelcontextprotocol/sdk/client/index.js")), ...(await import("@modelcontextprotocol/sdk/client/streamableHttp.js")) }
    : await import("@modelcontextprotocol/client");

const client = new Client({ name: "agent", version: "1" }, version === "1" ? {} : { versionNegotiation: { mode: { pin: "2026-07-28" } } });
await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers: { Authorization: `Bearer ${token}` } } }));
const add = (text, options) => client.callTool({ name: "add", arguments: { text } }, ...(version === "1" ? [undefined, options] : [options]));

console.log((await client.listTools()).tools.map((tool) => tool.name).join());
console.log((await add(7)).isError ? "refused" : "sent");

const impatience = new AbortController();
const isAsked = ({ message }) => message.includes("approval");
await add("cancelled", { signal: impatience.signal, onprogress: (news) => isAsked(news) && impatience.abort() }).catch(() => console.log("cancelled"));
await once(process.stdin, "data"); // It stays connected, so that no hang-up does the cancellation's work.

const timeout = 4000;
let outlast;
const onprogress = (news) => isAsked(news) && (outlast ??= setTimeout(() => console.log("outlasted"), timeout + 100));
const result = await add("patient", { timeout, resetTimeoutOnProgress: true, onprogress });
console.log(result.content[0].text, result.structuredContent.length);
await client.close();
process.stdin.destroy();
