import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";

export async function listen(handler: RequestListener) {
  const server = createServer(handler).listen(0, "127.0.0.1");
  await once(server, "listening");
  const close = () => server.close().closeAllConnections();
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, close };
}

interface Reply {
  text?: string;
  /** A tool to call, with `input`. */
  tool?: string;
  input?: object;
  /** The reply stays open after its text, and then adds what this yields. */
  until?: Promise<string>;
  /** The finish_reason, if not the usual one. */
  finish?: string;
  /** Fails with this HTTP status instead. */
  status?: number;
}

/** An OpenAI-compatible model that gives the replies in `script`, in order. */
export async function startModel() {
  const script: Reply[] = [];
  const requests: unknown[] = [];
  let calls = 0;
  const server = await listen(async (request, response) => {
    if (request.method !== "POST") return response.end(JSON.stringify({ object: "list", data: [{ id: "scripted" }] }));
    const body = (await json(request)) as { stream?: boolean; tools?: unknown[] };
    requests.push(body);
    const usage = { prompt_tokens: 1200, completion_tokens: 80, total_tokens: 1280 };
    // An agent also asks for such things as a title, with no tools and no stream.
    const reply: Reply = (body.stream || body.tools ? script.shift() : undefined) ?? { text: "Done." };
    if (reply.status) return response.writeHead(reply.status).end(`{"error": {"message": "Overloaded"}}`);
    const finish_reason = reply.finish ?? (reply.tool ? "tool_calls" : "stop");
    const call = reply.tool && { name: reply.tool, arguments: JSON.stringify(reply.input) };
    const tool_calls = call ? [{ index: 0, id: `call-${++calls}`, type: "function", function: call }] : undefined;
    const message = { role: "assistant", content: reply.text, tool_calls };
    response.setHeader("content-type", body.stream ? "text/event-stream" : "application/json");
    if (!body.stream) return response.end(JSON.stringify({ choices: [{ index: 0, message, finish_reason }], usage }));
    const send = (choice: object, rest = {}) =>
      response.write(`data: ${JSON.stringify({ choices: [{ index: 0, ...choice }], ...rest })}\n\n`);
    send({ delta: message });
    if (reply.until) send({ delta: { content: await reply.until } });
    send({ delta: {}, finish_reason }, { usage });
    response.end("data: [DONE]\n\n");
  });
  return { ...server, script, requests };
}
