import http, { createServer } from "node:http";
import https from "node:https";
import { pipeline } from "node:stream";
import { bearer, type Endpoint } from "../support/jackfield.ts";
import { listen } from "../support/ports.ts";
import type { Owner } from "../support/program.ts";

/**
 * Returns a URL that leads to the endpoint with its key added, since the suite cannot send one.
 * Host and Origin pass unchanged, for the suite to test Jackfield's checks of them.
 */
export async function withKey(owner: Owner, endpoint: Endpoint): Promise<string> {
  const proxy = createServer((incoming, outgoing) => {
    const headers = { ...incoming.headers, ...bearer(endpoint) };
    const { request } = endpoint.url.startsWith("https:") ? https : http;
    const forwarded = request(endpoint.url, { method: incoming.method, headers, agent: false, servername: "localhost" } as https.RequestOptions, (response) => {
      outgoing.writeHead(response.statusCode!, response.headers).flushHeaders();
      pipeline(response, outgoing, () => {});
    });
    forwarded.on("error", () => outgoing.destroy());
    outgoing.on("close", () => forwarded.destroy());
    incoming.pipe(forwarded);
  });
  owner.after(() => proxy.close().closeAllConnections());
  return `http://127.0.0.1:${await listen(proxy)}/mcp`;
}
