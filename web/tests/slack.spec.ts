import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import type { Duplex } from "node:stream";
import { button } from "./admin";
import { expect, inspect, test } from "./harness";

/** Enough of Socket Mode to send a slash command. */
async function startSlack() {
  let socket: Duplex | undefined;
  const api = createServer((_, response) => {
    response.writeHead(200, { "content-type": "application/json" });
    response.end(JSON.stringify({ ok: true, url: `ws://${host}` }));
  });
  api.on("upgrade", ({ headers }, opened) => {
    const key = `${headers["sec-websocket-key"]}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`;
    const accept = createHash("sha1").update(key).digest("base64");
    opened.write(
      `HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: ${accept}\r\n\r\n`,
    );
    socket = opened.resume().on("error", () => opened.destroy());
  });
  await once(api.listen(0, "127.0.0.1"), "listening");
  const host = `127.0.0.1:${(api.address() as AddressInfo).port}`;
  async function send(line: string, name: string, id: string) {
    await expect.poll(() => socket).toBeDefined();
    const text = line.replace("/gatehouse ", "");
    const payload = { command: "/gatehouse", text, user_id: id, user_name: name, team_id: "T0AC", team_domain: "acme" };
    const body = Buffer.from(JSON.stringify({ type: "slash_commands", envelope_id: id, payload }));
    socket?.write(Buffer.concat([Buffer.from([0x81, 126, body.length >> 8, body.length & 0xff]), body]));
  }
  return { url: `http://${host}`, send, close: () => api.close() };
}

test("a user links the Slack account that they confirm, and can unlink it", async ({ open, server }) => {
  const page = await open("author", "/settings/slack");
  await expect(page.getByText("not connected to Slack")).toBeVisible();
  const slack = await startSlack();
  try {
    await server.restart({
      GATEHOUSE_SLACK_API_URL: slack.url,
      GATEHOUSE_SLACK_APP_TOKEN: "xapp-test",
      GATEHOUSE_SLACK_BOT_TOKEN: "xoxb-test",
    });
    await page.reload();
    const command = page.getByText("/gatehouse link");
    await button(page, "Link a Slack account").click();
    await slack.send(await command.innerText(), "eve", "U0EVE");
    await expect(page.getByText("@eve (U0EVE)")).toBeVisible();
    await button(page, "This is not me").click();

    await button(page, "Link a Slack account").click();
    await expect(command).toBeVisible();
    await inspect(page, "settings-slack-command");
    await slack.send(await command.innerText(), "author", "U0AUTHOR");
    await expect(page.getByText("acme (T0AC)")).toBeVisible();
    await inspect(page, "settings-slack-confirm");
    await button(page, "Yes, this is me").click();
    await expect(page.getByText("Linked since")).toBeVisible();
    await button(page, "Unlink").click();
    await expect(button(page, "Link a Slack account")).toBeVisible();
  } finally {
    slack.close();
  }
});
