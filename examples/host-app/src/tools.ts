// The app's tools, over MCP. Gatehouse has checked each call, and asked a person if it had to, before it arrives here.
import { type CallToolResult, createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";
import { assertedUser } from "./gatehouse.js";
import { Content, createPage, listPages, readPage, savePage } from "./store.js";

const id = z.string().describe("The page's id. For an attached page or selection, that is its ref.");

export const tools = createMcpHandler(({ requestInfo }) => {
  const server = new McpServer({ name: "notes", version: "1.0.0" });

  /** No tool takes a user as an argument, since a model could name anyone. What `act` throws, the agent reads. */
  function define<Input>(
    name: string,
    about: { description: string; inputSchema: z.ZodType<Input>; annotations?: { readOnlyHint: boolean } },
    act: (user: string, input: Input) => string,
  ): void {
    server.registerTool(name, about, async (input): Promise<CallToolResult> => {
      const user = await assertedUser(requestInfo, name);
      return { content: [{ type: "text", text: act(user, input) }] };
    });
  }

  define(
    "list_pages",
    {
      description: "List the user's pages in the notes app.",
      inputSchema: z.strictObject({}),
      annotations: { readOnlyHint: true },
    },
    (user) => JSON.stringify(listPages(user).map(({ id, title }) => ({ id, title }))),
  );

  define(
    "read_page",
    {
      description: "Read a page of the notes app, as it is now.",
      inputSchema: z.strictObject({ id }),
      annotations: { readOnlyHint: true },
    },
    (user, { id }) => readPage(user, id).text,
  );

  define(
    "create_page",
    { description: "Make a new page in the notes app.", inputSchema: Content.strict() },
    (user, content) => `Saved as the page ${createPage(user, content).id}.`,
  );

  define(
    "edit_page",
    {
      description: "Replace one passage of a page of the notes app.",
      inputSchema: z.strictObject({
        id,
        passage: z.string().min(1).describe("The exact text to replace, which must occur once."),
        replacement: z.string(),
      }),
    },
    (user, { id, passage, replacement }) => {
      const page = readPage(user, id);
      const around = page.text.split(passage);
      if (around.length === 1) throw new Error("The page has no such passage.");
      if (around.length > 2) throw new Error(`The passage occurs ${around.length - 1} times; give more of its text.`);
      return `Saved as version ${savePage(user, { ...page, text: around.join(replacement) }).version}.`;
    },
  );

  define(
    "append_to_page",
    {
      description: "Add lines at the end of a page of the notes app.",
      inputSchema: z.strictObject({ id, text: z.string().min(1) }),
    },
    (user, { id, text }) => {
      const page = readPage(user, id);
      const lineEnd = page.text === "" || page.text.endsWith("\n") ? "" : "\n";
      return `Saved as version ${savePage(user, { ...page, text: page.text + lineEnd + text }).version}.`;
    },
  );

  return server;
});
