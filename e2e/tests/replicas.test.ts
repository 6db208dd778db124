import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { withKey } from "../conformance/proxy.ts";
import { complaints, handshake, passed, runSuite, scenarios, serveFixture, stateless } from "../conformance/suite.ts";
import { Browser, firstOwner } from "../support/browser.ts";
import { connect, eras, newHost, overHTTP, textOf } from "../support/hosts.ts";
import { bearer, reachingOnly } from "../support/jackfield.ts";
import { listen } from "../support/ports.ts";
import type { Owner } from "../support/program.ts";
import { IdentityProvider, startGuardedServer } from "../support/provider.ts";
import { Replicas, withoutReplicas } from "../support/replicas.ts";
import { answer, hostMemory } from "../support/signin.ts";
import { eventually } from "../support/wait.ts";

/** An older server whose one tool notes each tag that it is given. Any other path is a blank page. */
async function startLedger(owner: Owner): Promise<{ origin: string; tags: string[] }> {
  const tags: string[] = [];
  const server = createServer(async (request, response) => {
    if (request.url !== "/mcp") return response.end();
    if (request.method !== "POST") return response.writeHead(405).end();
    const { id, method, params } = JSON.parse(await text(request));
    if (id === undefined) return response.writeHead(202).end();
    if (method === "tools/call") await sleep(tags.push(params.arguments.tag) % 20);
    const result = {
      initialize: { protocolVersion: handshake, capabilities: { tools: {} }, serverInfo: { name: "ledger", version: "1" } },
      "tools/list": { tools: [{ name: "note", inputSchema: { type: "object" } }] },
      "tools/call": { content: [{ type: "text", text: params?.arguments?.tag }] },
    }[method as string];
    response.writeHead(200, { "Content-Type": "application/json" });
    return response.end(JSON.stringify({ jsonrpc: "2.0", id, ...(result ? { result } : { error: { code: -32601, message: "Method not found" } }) }));
  });
  owner.after(() => server.close().closeAllConnections());
  return { origin: `http://127.0.0.1:${await listen(server)}`, tags };
}

test("three replicas behind nginx", { skip: withoutReplicas }, async (t) => {
  const accounts = { ada: { name: firstOwner.name, email: firstOwner.email, email_verified: true } };
  const [provider, ledger] = [await IdentityProvider.start(t, { accounts, accessTokenSeconds: 4 }), await startLedger(t)];
  const guarded = await startGuardedServer(t, provider);
  const servers = {
    older: { url: await serveFixture(t, handshake), onChange: "accept" },
    newer: { url: await serveFixture(t, stateless), onChange: "accept" },
    ledger: { url: `${ledger.origin}/mcp` },
  };
  const replicas = await Replicas.start(t, servers, reachingOnly(guarded, provider.issuer, ...Object.values(servers).map(({ url }) => url)));
  const api = async (route: string, body?: object) => {
    const [method, path] = route.split(" ");
    const headers = { ...bearer(replicas), "Content-Type": "application/json" };
    const response = await fetch(`${replicas.url}/api/v1${path}`, { method, headers, body: JSON.stringify(body) });
    const reply = await response.text();
    assert.ok(response.ok, `${route}: ${response.status} ${reply}`);
    return JSON.parse(reply);
  };

  for (const [revision, server] of [[handshake, "older"], [stateless, "newer"]] as const) {
    await t.test(`the required server scenarios of ${revision}`, async (t) => {
      const { results } = await runSuite(t, ["server", "--url", await withKey(t, replicas.endpoint(server)), "--requirements", revision]);
      const { required } = scenarios(revision, "server");
      assert.deepEqual(required.filter((name) => !passed(results.get(name))).map((name) => `${name}: ${complaints(results.get(name))}`), []);
      assert.equal(replicas.answerers(new RegExp(`/servers/${server}/`)).size, 3);
      t.diagnostic(`${required.length}/${required.length} required`);
    });
  }

  await t.test("signing in", async (t) => {
    const browser = await Browser.start(t);
    for (const url of [replicas.url, provider.issuer, ledger.origin]) browser.allow(url);
    const page = await browser.newPage({ baseURL: `${replicas.url}/`, ignoreHTTPSErrors: true });
    const button = (name: string) => page.getByRole("button", { name, exact: true });
    const submit = async (fields: object) => {
      const from = new URL(page.url()).pathname;
      for (const [field, value] of Object.entries(fields)) await page.locator(`input[name=${field}]`).fill(value);
      await page.locator("input[name=password]").press("Enter");
      await page.waitForURL((url) => url.pathname !== from);
    };
    await page.goto(await eventually("the setup link", () => replicas.programs.map(({ stdout }) => stdout).join("\n").match(/https:\S+\/setup\S*(?=\s)/)?.[0]));
    await submit(firstOwner);
    await page.context().clearCookies();

    await t.test("to the console, and of a host to Jackfield", async (t) => {
      const authProvider = hostMemory("Host", `${ledger.origin}/callback`);
      const transport = () => new StreamableHTTPClientTransport(new URL(replicas.endpoint("ledger").url), { authProvider });
      const first = transport();
      await assert.rejects(newHost("handshake").connect(first));
      await page.goto(authProvider.kept.consentURL!);
      await submit({ email: firstOwner.email, password: firstOwner.password });
      await first.finishAuth(await answer(page, "Allow"));

      const host = await connect(t, "handshake", transport());
      for (const tag of ["first", "second", "third"]) {
        authProvider.kept.tokens!.access_token = "jfa_refused"; // It refreshes.
        assert.equal(textOf(await host.callTool({ name: "note", arguments: { tag } })), tag);
      }
    });

    await t.test("of Jackfield to a server", async (t) => {
      await page.goto("mcp-servers");
      await button("Custom server").click();
      const dialog = page.getByRole("dialog");
      await dialog.getByLabel("Address").fill(`${guarded}/mcp`);
      await dialog.getByText(`This server signs people in at ${provider.host}.`).waitFor();
      await dialog.getByLabel("Label").fill("Wiki");
      await button("Connect").click();
      await provider.signIn(page, "ada");
      await page.getByText("Signed in to Wiki.").waitFor();

      const host = await connect(t, "stateless", overHTTP(replicas.endpoint("wiki")));
      await eventually("a refresh", async () => {
        assert.equal(textOf(await host.callTool({ name: "whoami" })), "You are ada.");
        return provider.grants.includes("refresh_token") || void (await sleep(200));
      });
    });

    await t.test("with the company's provider", async () => {
      const { client_id, client_secret } = await provider.register((await api("GET /sso")).redirect_url);
      await api("PATCH /sso", { issuer: provider.issuer, client_id, client_secret, label: "Acme ID" });
      await page.context().clearCookies({ name: /^_session/ });
      await page.goto("settings/sso");
      await button("Test sign-in").click();
      await provider.signIn(page, "ada");
      await page.getByText("Your account is linked to Acme ID.").waitFor();
    });
    assert.deepEqual(browser.problems, []);
  });

  const calls: (() => Promise<void>)[] = [];
  for (const era of eras) {
    for (const server of ["ledger", "ledger", "ledger", "older", "newer"]) {
      const host = newHost(era, { elicitation: { form: {} } });
      host.setRequestHandler("elicitation/create", () => ({ action: "accept", content: { username: "ada" } }));
      await connect(t, era, overHTTP(replicas.endpoint(server)), host);
      calls.push(async () => {
        const tag = randomUUID();
        const [name, expected] = { ledger: ["note", tag], older: ["test_elicitation", "ada"], newer: ["test_simple_text", "simple"] }[server]!;
        const got = textOf(await host.callTool({ name, arguments: { ledger: { tag }, older: { message: tag } }[server] }));
        assert.ok(got.includes(expected), `${era} host, ${server}: ${got}`);
      });
    }
  }

  await t.test("a rolling restart under load fails no call, and sends none twice", async (t) => {
    let [made, finished] = [0, false];
    const failures: string[] = [];
    const load = calls.map(async (call) => {
      for (; !finished; made++) await call().catch((error) => failures.push(String(error)));
    });
    try {
      for (const i of [0, 1, 2]) {
        const before = made;
        await eventually("more calls", () => made > before + 100);
        assert.equal(await replicas.restart(i, "SIGTERM"), 0);
      }
    } finally {
      finished = true;
      await Promise.all(load);
    }
    assert.deepEqual(failures, []);
    assert.equal(new Set(ledger.tags).size, ledger.tags.length);
    t.diagnostic(`${made} calls`);
  });

  await t.test("sessions outlive the killing of each replica", async () => {
    for (const i of [0, 1, 2]) {
      await replicas.restart(i, "SIGKILL");
      await Promise.all(calls.map((call) => call()));
    }
  });
});
