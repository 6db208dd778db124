import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { createServer } from "node:http";
import { test } from "node:test";
import { Console, review } from "../support/browser.ts";
import { reachingOnly } from "../support/jackfield.ts";
import { listen } from "../support/ports.ts";
import type { Owner } from "../support/program.ts";

/** As much of Slack as a setup needs: it knows one bot's tokens, and greets its socket. */
async function startSlack(owner: Owner): Promise<string> {
  const server = createServer((request, response) => {
    const replies: Record<string, object> = {
      "/auth.test Bearer xoxb-right": { ok: true, team: "Acme", team_id: "T1", user: "helpdesk", user_id: "U1", bot_id: "B1" },
      "/apps.connections.open Bearer xapp-right": { ok: true, url: `ws://${request.headers.host}/link` },
    };
    response.end(JSON.stringify(replies[`${request.url} ${request.headers.authorization}`] ?? { ok: false, error: "invalid_auth" }));
  });
  server.on("upgrade", (request, socket) => {
    const accept = createHash("sha1").update(`${request.headers["sec-websocket-key"]}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`).digest("base64");
    const hello = Buffer.from(JSON.stringify({ type: "hello" }));
    const lastTextFrame = 0x81;
    socket.on("error", () => socket.destroy());
    socket.write(`HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: ${accept}\r\n\r\n`);
    socket.write(Buffer.concat([Buffer.of(lastTextFrame, hello.length), hello]));
    owner.after(() => void socket.destroy());
  });
  const url = `http://127.0.0.1:${await listen(server)}`;
  owner.after(() => server.close().closeAllConnections());
  return url;
}

test("a Slack bot is connected, and a member gets a code to link their account", async (t) => {
  const slack = await startSlack(t);
  const app = await Console.start(t, {}, [...reachingOnly(slack), "--slack-url", slack]);
  const { page } = app;
  const button = (name: string) => page.getByRole("button", { name, exact: true });
  await app.api("POST /models", { name: "unused", provider: "openai-compatible", model: "m", base_url: `${slack}/v1` });
  await app.api("POST /agents", { slug: "support", name: "Support", model: "unused" });
  await app.api("POST /agents/support/publish");

  await page.goto("channels");
  await page.getByRole("link", { name: "Connect Slack" }).click();
  await page.getByLabel("Bot token").fill("xoxb-wrong");
  await page.getByLabel("App-level token").fill("xapp-right");
  await button("Connect").click();
  await page.getByText("the bot token does not work").waitFor();
  await review(page, "connect-slack");
  await page.getByLabel("Bot token").fill("xoxb-right");
  await button("Connect").click();
  await page.getByText("Connected", { exact: true }).waitFor();
  await review(page, "channel");

  await page.goto("channels");
  await page.getByText("Slack · Acme").waitFor();
  await review(page, "channels");
  await page.getByRole("link", { name: "Your chat accounts" }).click();
  await button("Link an account").click();
  assert.match(await page.getByRole("dialog").locator("code").innerText(), /^\/link \w{4}-\w{4}-\w{4}$/);
  await review(page, "link-code");
});
