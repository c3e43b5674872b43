// Usage: node mcp-server.mjs VERSION
// Serves tools with version 1 (in sessions) or 2 (in none) of the MCP project's SDK. It prints its URL, and then each call's arguments.
import { randomUUID } from "node:crypto";
import { createServer } from "node:http";
import { z } from "zod";

const definition = { inputSchema: z.object({ text: z.string() }), outputSchema: z.object({ length: z.number() }) };

function notes(McpServer) {
  const server = new McpServer({ name: "notes", version: "1" });
  server.registerTool("add", definition, (input) => {
    console.log(JSON.stringify(input));
    return { content: [{ type: "text", text: `Added ${input.text}` }], structuredContent: { length: input.text.length } };
  });
  if (process.argv[2] === "2") {
    // Version 1 knows only objects here.
    server.registerTool("count", { outputSchema: z.array(z.number()) }, () => ({ content: [], structuredContent: [1, 2] }));
  }
  return server;
}

const handlers = {
  async 1() {
    const { McpServer } = await import("@modelcontextprotocol/sdk/server/mcp.js");
    const { StreamableHTTPServerTransport } = await import("@modelcontextprotocol/sdk/server/streamableHttp.js");
    const sessions = new Map();
    return async (request, response) => {
      let transport = sessions.get(request.headers["mcp-session-id"]);
      if (!transport) {
        transport = new StreamableHTTPServerTransport({ sessionIdGenerator: randomUUID, onsessioninitialized: (id) => sessions.set(id, transport) });
        await notes(McpServer).connect(transport);
      }
      await transport.handleRequest(request, response);
    };
  },
  async 2() {
    const { McpServer, createMcpHandler } = await import("@modelcontextprotocol/server");
    const { toNodeHandler } = await import("@modelcontextprotocol/node");
    return toNodeHandler(createMcpHandler(() => notes(McpServer)));
  },
};

const http = createServer(await handlers[process.argv[2]]());
http.listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${http.address().port}/mcp`));
