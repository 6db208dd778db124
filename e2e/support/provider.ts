import { createPublicKey, generateKeyPairSync, randomUUID, verify } from "node:crypto";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { text } from "node:stream/consumers";
import Provider from "oidc-provider";
import type { Page } from "playwright-core";
import { listen } from "./ports.ts";
import type { Owner } from "./program.ts";

/** What the provider says of someone. It is read at each sign-in, so a test may change it. */
export interface Account {
  name?: string;
  email?: string;
  email_verified?: boolean;
  groups?: string[];
}

export interface ProviderOptions {
  /** By login, which is also the subject. Any other login is someone with no claims. */
  accounts?: Record<string, Account>;
  /** The scopes that every resource has. */
  resourceScopes?: string[];
  accessTokenSeconds?: number;
}

export interface AccessToken {
  sub: string;
  aud: string;
  exp: number;
  scope?: string;
}

/** `oidc-provider` on loopback, with dynamic registration, revocation, and a JWT access token for any resource that is asked for. */
export class IdentityProvider {
  issuer = "";
  /** The grant type of each token request that succeeded. */
  readonly grants: string[] = [];
  readonly #key = generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey;
  #provider!: Provider;

  static async start(owner: Owner, options: ProviderOptions = {}): Promise<IdentityProvider> {
    const started = new IdentityProvider();
    const server = createServer();
    started.issuer = `http://127.0.0.1:${await listen(server)}`;
    owner.after(() => server.close().closeAllConnections());

    started.#provider = new Provider(started.issuer, started.#configuration(options));
    started.#provider.on("grant.success", ({ oidc }) => started.grants.push(oidc.params.grant_type));
    const serve = started.#provider.callback();
    server.on("request", (request, response) => {
      if (!request.url?.startsWith("/interaction/")) return serve(request, response);
      started.#interact(request, response).catch((error) => response.writeHead(500).end(String(error)));
    });
    return started;
  }

  /** Its entry in --allowed-hosts. */
  get host(): string {
    return new URL(this.issuer).host;
  }

  /** Makes a confidential client, as an administrator would. */
  async register(redirectURL: string): Promise<{ client_id: string; client_secret: string }> {
    const body = JSON.stringify({ redirect_uris: [redirectURL], grant_types: ["authorization_code", "refresh_token"] });
    const response = await fetch(`${this.issuer}/reg`, { method: "POST", headers: { "Content-Type": "application/json" }, body });
    if (!response.ok) throw new Error(await response.text());
    return (await response.json()) as { client_id: string; client_secret: string };
  }

  /** Fills in the sign-in page. Consent is given without asking, and a browser that is signed in sees no page at all. */
  async signIn(page: Page, login: string): Promise<void> {
    await page.getByLabel("Login").fill(login);
    await page.getByRole("button", { name: "Continue" }).click();
  }

  /** Checks an access token as the resource would. */
  verify(token: string, resource: string): AccessToken | undefined {
    const [header, payload, signature = ""] = token.split(".");
    if (!verify("sha256", Buffer.from(`${header}.${payload}`), createPublicKey(this.#key), Buffer.from(signature, "base64url"))) return;
    const claims = JSON.parse(Buffer.from(payload, "base64url").toString()) as AccessToken;
    return claims.aud === resource && claims.exp > Date.now() / 1000 ? claims : undefined;
  }

  #configuration({ accounts = {}, resourceScopes = ["mcp"], accessTokenSeconds = 3600 }: ProviderOptions): object {
    const hour = 3600;
    return {
      jwks: { keys: [this.#key.export({ format: "jwk" })] },
      cookies: { keys: [randomUUID()] },
      scopes: ["openid", "offline_access", ...resourceScopes],
      claims: { openid: ["sub"], email: ["email", "email_verified"], profile: ["name"], groups: ["groups"] },
      ttl: { AccessToken: accessTokenSeconds, ClientCredentials: accessTokenSeconds, Grant: hour, IdToken: hour, Interaction: hour, RefreshToken: hour, Session: hour },
      findAccount: (_: unknown, sub: string) => ({ accountId: sub, claims: () => ({ sub, ...accounts[sub] }) }),
      issueRefreshToken: (_: unknown, client: { grantTypeAllowed(type: string): boolean }) => client.grantTypeAllowed("refresh_token"),
      rotateRefreshToken: true,
      // The stock pages load a font from the internet.
      renderError: (context: { body: object }, error: object) => void (context.body = error),
      features: {
        devInteractions: { enabled: false },
        registration: { enabled: true },
        revocation: { enabled: true },
        clientCredentials: { enabled: true },
        resourceIndicators: {
          enabled: true,
          useGrantedResource: () => true,
          getResourceServerInfo: (_: unknown, audience: string) => ({ audience, scope: resourceScopes.join(" "), accessTokenFormat: "jwt" }),
        },
      },
    };
  }

  async #interact(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const provider = this.#provider;
    const { prompt, params, session, grantId } = await provider.interactionDetails(request, response);
    if (prompt.name === "consent") {
      const grant = grantId ? await provider.Grant.find(grantId) : new provider.Grant({ accountId: session?.accountId, clientId: params.client_id });
      if (prompt.details.missingOIDCScope) grant.addOIDCScope(prompt.details.missingOIDCScope.join(" "));
      for (const [resource, scopes] of Object.entries(prompt.details.missingResourceScopes ?? {})) grant.addResourceScope(resource, scopes.join(" "));
      return provider.interactionFinished(request, response, { consent: { grantId: await grant.save() } });
    }
    if (request.method === "POST") {
      const accountId = new URLSearchParams(await text(request)).get("login");
      return provider.interactionFinished(request, response, accountId ? { login: { accountId } } : { error: "access_denied" });
    }
    response.writeHead(200, { "Content-Type": "text/html" });
    response.end(`<!doctype html><title>Provider</title><form method="post"><label>Login <input name="login"></label><button>Continue</button></form>`);
  }
}

/** A server that takes the provider's tokens, and whose one tool says whose it got. At /quirky it lists the issuer with a slash too many. */
export async function startGuardedServer(owner: Owner, provider: IdentityProvider): Promise<string> {
  const metadata = "/.well-known/oauth-protected-resource";
  const server = createServer(async (request, response) => {
    const json = (body: object) => response.writeHead(200, { "Content-Type": "application/json" }).end(JSON.stringify(body));
    const path = request.url?.replace(metadata, "");
    const resource = `http://${request.headers.host}${path}`;
    if (path !== request.url) return json({ resource, authorization_servers: [provider.issuer + (path === "/quirky" ? "/" : "")], scopes_supported: ["mcp"] });
    const token = request.headers.authorization && provider.verify(request.headers.authorization.replace("Bearer ", ""), resource);
    if (!token) return response.writeHead(401, { "WWW-Authenticate": `Bearer resource_metadata="http://${request.headers.host}${metadata}${path}"` }).end();
    if (request.method !== "POST") return response.writeHead(405).end();
    const { id, method } = JSON.parse(await text(request)) as { id?: number; method: string };
    if (id === undefined) return response.writeHead(202).end();
    const result = {
      initialize: { protocolVersion: "2025-11-25", capabilities: { tools: {} }, serverInfo: { name: "guarded", version: "1" } },
      "tools/list": { tools: [{ name: "whoami", description: "Says whose token it got.", inputSchema: { type: "object" }, annotations: { readOnlyHint: true } }] },
      "tools/call": { content: [{ type: "text", text: `You are ${token.sub}.` }] },
    }[method];
    return json({ jsonrpc: "2.0", id, ...(result ? { result } : { error: { code: -32601, message: "Method not found" } }) });
  });
  const port = await listen(server);
  owner.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${port}`;
}
