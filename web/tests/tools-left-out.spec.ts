import { json } from "node:stream/consumers";
import { expect, inspect, test } from "./harness";
import { listen } from "./model";

test("a reply says so if its model takes no tools, also after a reload", async ({ open, server }) => {
  const model = await listen(async (request, response) => {
    const { tools } = (await json(request)) as { tools?: unknown[] };
    if (tools) response.writeHead(400).end(`{"error": {"message": "gemma3 does not support tools"}}`);
    else response.end(`{"choices": [{"message": {"content": "Please paste the page."}, "finish_reason": "stop"}]}`);
  });
  try {
    await server.restart({ GATEHOUSE_MODEL_URL: model.url });
    const page = await open("user-a", "/sidebar");
    await page.getByRole("combobox", { name: "Agent" }).selectOption({ label: "Chat" });
    await page.getByRole("textbox", { name: "Message" }).fill("Sum up the page");
    await page.getByRole("button", { name: "Send" }).click();
    const told = /Please paste the page\..*takes no tools.*Completed/;
    await expect(page.getByRole("log")).toContainText(told);
    await page.reload();
    await expect(page.getByRole("log")).toContainText(told);
    await inspect(page, "tools-left-out");
  } finally {
    model.close();
  }
});
