import { createHmac } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingHttpHeaders } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { button, field, rows, submit } from "./admin";
import { expect, inspect, test } from "./harness";

test("a webhook shows its secret once, and its tests arrive or say why not", async ({ open }) => {
  const received: { headers: IncomingHttpHeaders; body: string }[] = [];
  const receiver = createServer(async (request, response) => {
    received.push({ headers: request.headers, body: await text(request) });
    response.writeHead(request.url === "/broken" ? 503 : 204).end();
  });
  await once(receiver.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${(receiver.address() as AddressInfo).port}`;
  try {
    const page = await open("admin", "/admin/webhooks");
    await button(page, "New webhook").click();
    await field(page, "Name").fill("On-call channel");
    await field(page, "URL").fill(`${origin}/private-path`);
    await field(page, "Request ended").check();
    await inspect(page, "admin-webhook-form");
    await button(page, "Create").click();
    const secret = await page.getByRole("dialog", { name: "Signing secret" }).locator(".safe-code").innerText();
    await inspect(page, "admin-webhook-secret");
    await button(page, "Done").click();
    await expect(rows(page, "Webhooks")).toContainText(origin);
    expect(await page.content()).not.toContain(secret);
    expect(await page.content()).not.toContain("private-path");

    await button(page, "Test: On-call channel").click();
    await expect(rows(page, "Deliveries")).toHaveText([/Delivered/]);
    await expect(page.getByText("The test message reached “On-call channel”.")).toBeVisible();
    const [{ headers, body }] = received;
    const signature = createHmac("sha256", Buffer.from(secret.replace("whsec_", ""), "base64"))
      .update(`${headers["webhook-id"]}.${headers["webhook-timestamp"]}.${body}`)
      .digest("base64");
    expect(headers["webhook-signature"]).toBe(`v1,${signature}`);

    await button(page, "Edit: On-call channel").click();
    await field(page, "URL").fill(`${origin}/broken`);
    await submit(page, "Save");
    await button(page, "Test: On-call channel").click();
    await expect(rows(page, "Deliveries").first()).toContainText("503");
    await expect(page.getByRole("alert")).toContainText(/did not reach “On-call channel”.*503/);
    await expect(page.getByText("on its way")).toBeHidden();
    await inspect(page, "admin-webhooks");

    await button(page, "Delete: On-call channel").click();
    await submit(page, "Delete");
    await expect(page.getByText("No webhooks yet")).toBeVisible();
  } finally {
    receiver.close();
  }
});
