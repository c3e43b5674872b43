// Usage: node subscribe.mjs URL TOKEN SUBSCRIPTION
// Subscribes with the graphql-ws client, and prints each result as a line of JSON.
import { createClient } from "graphql-ws";
import WebSocket from "ws";

const [url, token, query] = process.argv.slice(2);
const client = createClient({
  url: url.replace(/^http/, "ws"),
  webSocketImpl: WebSocket,
  connectionParams: { Authorization: `Bearer ${token}` },
  retryAttempts: 0,
});

for await (const result of client.iterate({ query })) console.log(JSON.stringify(result));
