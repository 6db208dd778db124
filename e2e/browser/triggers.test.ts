import assert from "node:assert/strict";
import { createHmac } from "node:crypto";
import { test } from "node:test";
import { Console, review } from "../support/browser.ts";
import { reachingOnly } from "../support/jackfield.ts";
import { ScriptedModel } from "../support/model.ts";

test("a webhook and a mailbox are set up, and a delivery shows", async (t) => {
  const model = await ScriptedModel.start(t);
  model.will({ text: "Labelled." });
  const app = await Console.start(t, {}, reachingOnly(model.url));
  const { page } = app;
  const button = (name: string) => page.getByRole("button", { name, exact: true });
  const field = (name: string) => page.getByLabel(name, { exact: true }).locator("visible=true");
  await app.api("POST /models", model.entry());
  await app.api("POST /agents", { slug: "triage", name: "Triage", model: "scripted" });
  await app.api("POST /agents/triage/publish");

  await page.goto("channels/triggers");
  await button("New trigger").click();
  await field("Prompt").fill("Label this issue.");
  await field("Events").fill("issues.opened");
  await button("Create").click();
  const secret = await page.getByText(/^whsec_/).innerText();
  const address = await page.getByText(/\/hooks\/trg_/).innerText();
  for (const action of ["closed", "opened", "opened"]) {
    const body = JSON.stringify({ action });
    const signature = `sha256=${createHmac("sha256", secret).update(body).digest("hex")}`;
    const response = await fetch(address, { method: "POST", body, headers: { "X-Hub-Signature-256": signature, "X-GitHub-Event": "issues" } });
    assert.equal(response.status, 202);
  }
  await button("Done").click();
  await page.getByRole("link", { name: "Label this issue." }).click();
  await page.getByText("1 repeat ignored").waitFor();
  await review(page, "trigger-webhook");

  // The scripted model's port speaks no TLS, so the poll fails.
  await page.goto("channels/triggers");
  await button("New trigger").click();
  await page.getByRole("radio", { name: "Mailbox" }).check();
  await field("Prompt").fill("Draft a reply.");
  await field("IMAP server").fill("127.0.0.1");
  await field("User name").fill("help@example.com");
  await field("Password").fill("a password");
  await page.getByText("Encryption, port and folder").click();
  await field("Port").fill(new URL(model.url).port);
  await review(page, "trigger-new");
  await button("Create").click();
  await page.getByText("did not begin TLS").waitFor();
  await review(page, "trigger-mailbox");
});
