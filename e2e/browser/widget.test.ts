import assert from "node:assert/strict";
import { createServer } from "node:http";
import { test } from "node:test";
import { Console, phone, review } from "../support/browser.ts";
import { reachingOnly } from "../support/jackfield.ts";
import { ScriptedModel } from "../support/model.ts";
import { listen } from "../support/ports.ts";

test("a widget's tag gives another site a chat that streams and survives a reload", async (t) => {
  const model = await ScriptedModel.start(t);
  const finish = Promise.withResolvers<void>();
  model.will({ text: "We ship in **two days**:\n\n- Poland and Germany: free\n- Elsewhere: €9\n\n![A map](https://tracker.example/map.png)", until: finish.promise });
  const app = await Console.start(t, {}, reachingOnly(model.url));
  await app.api("POST /models", model.entry());
  await app.api("POST /agents", { slug: "support", name: "Shop support", model: "scripted" });
  await app.api("POST /agents/support/publish");

  let tag = "";
  const hostileStyles = "html { font-size: 40px } body > :not(main), button, dialog, textarea { color: lime !important; font-size: 40px !important; display: none !important }";
  const server = createServer((request, response) => {
    const isStyles = request.url === "/site.css";
    const policy = `default-src 'self'; script-src ${app.jackfield.url}; connect-src ${app.jackfield.url}`;
    response.writeHead(200, { "Content-Type": isStyles ? "text/css" : "text/html", "Content-Security-Policy": policy });
    const head = `<title>Shop</title><meta name="viewport" content="width=device-width"><link rel="stylesheet" href="/site.css">${tag}`;
    response.end(isStyles ? hostileStyles : `<!doctype html><html lang="${request.url === "/pl" ? "pl" : "en"}">${head}<main><h1>Shop</h1></main>`);
  });
  const site = `http://127.0.0.1:${await listen(server)}`;
  t.after(() => void server.close().closeAllConnections());
  app.browser.allow(site);

  await app.page.goto("channels/widgets");
  await app.page.getByRole("button", { name: "New widget" }).click();
  await app.page.getByLabel("Sites that may show it").fill(site);
  await app.page.getByRole("button", { name: "Create", exact: true }).click();
  tag = await app.page.locator(".copyable code").innerText();
  await review(app.page, "widget-setup");

  const page = await app.newPage();
  const button = (name: string) => page.getByRole("button", { name, exact: true });
  await page.goto(site);
  await button("Open the chat").click();
  await page.getByLabel("Message").fill("How fast do you ship?");
  await page.getByLabel("Message").press("Enter");
  const answer = page.locator(".answer strong");
  await answer.waitFor();
  assert.equal(await answer.evaluate((node) => getComputedStyle(node).fontSize), "14.5px");

  await page.reload();
  await answer.waitFor();
  finish.resolve();
  await page.getByRole("status").getByText("A map").waitFor();
  assert.equal(await page.locator("img").count(), 0);
  await review(page, "widget");
  await page.getByLabel("Message").press("Escape");
  await page.locator(".launcher:focus").waitFor();

  await page.setViewportSize(phone);
  await page.goto(`${site}/pl`);
  await button("Otwórz czat").click();
  await answer.waitFor();
  assert.deepEqual(await page.locator("dialog:modal").boundingBox(), { x: 0, y: 0, ...phone });
  await button("Nowa rozmowa").click();
  await answer.waitFor({ state: "detached" });
});
