import assert from "node:assert/strict";
import { test } from "node:test";
import type { Page } from "playwright-core";
import { Console, firstOwner, review, screenshots, stepsOf } from "../support/browser.ts";
import { bearer, reachingOnly } from "../support/jackfield.ts";
import { IdentityProvider, startGuardedServer } from "../support/provider.ts";
import { eventually } from "../support/wait.ts";

const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });

test("signing in to servers", async (t) => {
  // Tokens are so short-lived that the later steps work only if they are refreshed.
  const provider = await IdentityProvider.start(t, { accessTokenSeconds: 4 });
  const origin = await startGuardedServer(t, provider);
  const app = await Console.start(t, {}, reachingOnly(origin, provider.issuer));
  app.browser.allow(provider.issuer);
  const { page } = app;
  const dialog = page.getByRole("dialog");
  const step = stepsOf(t);

  const whoami = async () => {
    const headers = { ...bearer(app.jackfield), "Content-Type": "application/json" };
    const response = await fetch(`${app.jackfield.url}/api/v1/agents/helper/tools/notion_whoami/call`, { method: "POST", headers, body: "{}" });
    return ((await response.json()) as { content?: { text: string }[] }).content?.[0].text;
  };
  const connectOwn = async (person: Page) => {
    await person.goto("mcp-servers?connect=notion");
    await person.getByText("More options").click();
    await person.getByLabel("Address").fill(`${origin}/mcp`);
    await button(person, "Connect").click();
    await person.waitForURL(`${provider.issuer}/**`);
  };
  const typeAddress = async (path: string) => {
    await page.goto("mcp-servers");
    await button(page, "Custom server").click();
    await dialog.getByLabel("Address").fill(origin + path);
    await dialog.getByText(`This server signs people in at ${provider.host}.`).waitFor();
  };

  await step("two people connect their own accounts, and each reaches the server as themselves", async () => {
    await app.api("POST /agents", { slug: "helper", name: "Helper", mcp_servers: [{ account: "personal", catalog_key: "notion" }] });
    await app.api("POST /agents/helper/publish");
    await app.api("PUT /agents/helper/sharing", { visibility: "everyone" });
    const invitation = await app.api("POST /invitations", { email: "grace@example.com", role: "member" });
    const second = await app.newPage();
    await second.goto(`join#${invitation.token}`);
    await second.locator("input[name=name]").fill("Grace Hopper");
    await second.locator("input[name=password]").fill("another long passphrase");
    await second.locator("input[name=password]").press("Enter");
    await second.waitForURL((url) => !url.pathname.includes("/join"));

    for (const [person, login] of [[page, "ada"], [second, "grace"]] as const) {
      await connectOwn(person);
      await provider.signIn(person, login);
      await person.getByText("Signed in to Notion.").waitFor();
    }
    assert.equal(await whoami(), "You are ada.");
    for (const [person, login] of [[page, "ada"], [second, "grace"]] as const) {
      await person.getByRole("link", { name: "Open its page" }).click();
      await person.locator("#tools").getByRole("link", { name: "whoami" }).click();
      await button(person, "Run").click();
      await person.getByText(`You are ${login}.`).first().waitFor();
    }
  });

  await step("a sign-in ends only in the browser that began it, and a refusal offers another try", async () => {
    await typeAddress("/mcp");
    await dialog.getByLabel("Label").fill("Wiki");
    await dialog.getByText("Your own OAuth client").click();
    const client = await provider.register(await dialog.locator(".copyable code").innerText());
    await dialog.getByLabel("Client ID").fill(client.client_id);
    await dialog.getByLabel("Client secret").fill(client.client_secret);
    await review(page, "oauth-custom");
    const consent = page.waitForRequest(`${provider.issuer}/auth?**`);
    await page.context().clearCookies({ name: /^_session/ });
    await button(page, "Connect").click();
    assert.equal(new URL((await consent).url()).searchParams.get("client_id"), client.client_id);

    const other = await app.newPage();
    await other.goto((await consent).url());
    await provider.signIn(other, "mallory");
    await other.getByText("paste this address there").waitFor();
    await review(other, "oauth-no-session");
    await other.getByRole("link", { name: "Sign in to Jackfield instead" }).click();
    await other.locator("input[name=email]").fill(firstOwner.email);
    await other.locator("input[name=password]").fill(firstOwner.password);
    await other.locator("input[name=password]").press("Enter");
    await other.getByText("in another browser").waitFor();

    await provider.signIn(page, "");
    await page.getByText("Asking for consent failed. Access was not granted.").waitFor();
    await screenshots(page, "oauth-refused");
    await page.getByRole("link", { name: "Wiki wiki" }).click();
    await page.getByText("This connection needs authorization.").waitFor();
    await review(page, "oauth-needed");
    await button(page, "Authorize").click();
    await provider.signIn(page, "wiki-bot");
    await page.getByRole("link", { name: "Open its page" }).click();
    await page.getByText("Working", { exact: true }).waitFor();
    await screenshots(page, "oauth-signed-in");
  });

  await step("signing out keeps the client that was entered", async () => {
    await page.getByLabel("Actions for wiki").click();
    await button(page, "Sign out of the server").click();
    await dialog.getByRole("button", { name: "Sign out of the server" }).click();
    await page.getByText("This connection needs authorization.").waitFor();
    await page.getByLabel("Actions for wiki").click();
    await button(page, "Sign in with options").click();
    assert.notEqual(await dialog.getByLabel("Client ID").inputValue(), "");
    await dialog.getByText("Sign-in options").click();
    await screenshots(page, "oauth-options");
    await dialog.getByRole("button", { name: "Authorize" }).click();
    await page.getByText("Signed in to Wiki.").waitFor();
  });

  await step("an admin confirms an issuer", async () => {
    await typeAddress("/quirky");
    await dialog.getByLabel("Label").fill("Quirky");
    await Promise.all([page.waitForResponse(`${app.jackfield.url}/mcp-servers`), button(page, "Connect").click()]);
    await review(page, "oauth-issuer");
    await dialog.getByLabel("accept the claimed one").check();
    await button(page, "Connect").click();
    await page.getByText("Signed in to Quirky.").waitFor();
  });

  await step("from the builder, the provider opens in a tab", async () => {
    await page.goto("agents/helper");
    await button(page, "Add another account").click();
    await dialog.getByLabel("One shared account").check();
    await dialog.getByText("More options").click();
    await dialog.getByLabel("Address").fill(`${origin}/mcp`);
    await page.context().clearCookies({ name: /^_session/ });
    const opened = page.context().waitForEvent("page");
    await button(page, "Connect").click();
    const tab = await opened;
    await dialog.getByText("Finish in the other tab.").waitFor();
    await screenshots(page, "oauth-tab");
    const reloaded = page.waitForEvent("load");
    await provider.signIn(tab, "team");
    await tab.getByText("Signed in to Notion.").waitFor();
    await reloaded;
    const draft = await app.api<{ mcp_servers: { account: string }[] }>("GET /agents/helper");
    assert.deepEqual(draft.mcp_servers.map(({ account }) => account), ["personal", "organization"]);
  });

  await step("the first sign-in still works, with a refreshed token", async () => {
    await eventually("a refresh", async () => {
      assert.equal(await whoami(), "You are ada.");
      return provider.grants.includes("refresh_token");
    });
  });
});
