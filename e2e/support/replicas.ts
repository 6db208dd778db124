import { execFileSync } from "node:child_process";
import { randomBytes, randomUUID } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import tls from "node:tls";
import type { Endpoint, Servers } from "./jackfield.ts";
import { goProgram, repository, temporaryDirectory } from "./paths.ts";
import { freePort } from "./ports.ts";
import { type Owner, Program } from "./program.ts";

const postgres = process.env.JACKFIELD_TEST_POSTGRES;
const nginx = [...(process.env.PATH ?? "").split(delimiter), "/usr/sbin"].map((directory) => join(directory, "nginx")).find(existsSync);

/** Why replicas cannot be tested here, if they cannot. */
export const withoutReplicas = !postgres || !nginx ? "replicas need JACKFIELD_TEST_POSTGRES and nginx" : false;

const psql = (statement: string) => execFileSync("psql", ["--no-psqlrc", "--quiet", "--command", statement, postgres!], { stdio: "pipe" });

/** Three replicas of the built binary behind nginx, as deploy/nginx.conf sets it up: under a path, and with TLS that this process trusts. */
export class Replicas {
  readonly key = randomUUID();
  readonly programs: Program[] = [];
  url = "";
  readonly #directory = temporaryDirectory();
  readonly #masterKey = randomBytes(32).toString("base64");
  readonly #schema = `e2e_${randomBytes(8).toString("hex")}`;
  readonly #ports: number[] = [];
  readonly #flags: string[];

  static async start(owner: Owner, servers: Servers, flags: string[] = []): Promise<Replicas> {
    const replicas = new Replicas(owner, servers, flags);
    await replicas.#startNginx(owner);
    await Promise.all(replicas.#ports.map((_, i) => replicas.#launch(i)));
    return replicas;
  }

  private constructor(owner: Owner, servers: Servers, flags: string[]) {
    this.#flags = flags;
    writeFileSync(join(this.#directory, "mcp.json"), JSON.stringify({ mcpServers: servers }));
    psql(`CREATE SCHEMA ${this.#schema}`);
    owner.after(async () => {
      await Promise.all(this.programs.map((program) => program.stop("SIGKILL")));
      psql(`DROP SCHEMA ${this.#schema} CASCADE`);
    });
  }

  async #startNginx(owner: Owner): Promise<void> {
    const directory = this.#directory;
    const subject = ["-subj", "/CN=localhost", "-addext", "subjectAltName=IP:127.0.0.1,DNS:localhost"];
    const key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", "key.pem"];
    execFileSync("openssl", ["req", "-x509", "-days", "1", ...key, ...subject, "-out", "cert.pem"], { cwd: directory, stdio: "pipe" });
    tls.setDefaultCACertificates([...tls.getCACertificates(), readFileSync(join(directory, "cert.pem"), "utf8")]);

    const taken = new Set<number>();
    while (taken.size < 4) taken.add(await freePort());
    const [port, ...behind] = taken;
    this.#ports.push(...behind);
    this.url = `https://127.0.0.1:${port}/jackfield`;
    const site = readFileSync(join(repository, "deploy/nginx.conf"), "utf8")
      .replace(/127\.0\.0\.1:740(\d)/g, (_, n) => `127.0.0.1:${behind[n - 1]}`)
      .replace("listen 443", `listen 127.0.0.1:${port}`)
      .replaceAll("/etc/ssl/jackfield", directory);
    const temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((kind) => `${kind}_temp_path ${kind};`).join(" ");
    const log = `log_format hits "$request_method $uri $status $upstream_addr"; access_log access.log hits;`;
    writeFileSync(join(directory, "nginx.conf"), `daemon off; master_process off; pid nginx.pid; events {} http { ${log} ${temporary}\n${site} }`);
    await new Program(owner, nginx!, ["-p", directory, "-c", "nginx.conf", "-e", "stderr"]).listening(port);
  }

  async #launch(i: number): Promise<void> {
    const args = ["serve", "--listen", `127.0.0.1:${this.#ports[i]}`, "--data", `data${i}`, "--config", "mcp.json", "--public-url", this.url, ...this.#flags];
    const env = {
      PATH: process.env.PATH,
      HOME: this.#directory,
      JACKFIELD_DATABASE_URL: `${postgres}${postgres!.includes("?") ? "&" : "?"}search_path=${this.#schema}`,
      JACKFIELD_MASTER_KEY: this.#masterKey,
      JACKFIELD_OWNER_KEY: this.key,
      JACKFIELD_REGISTRY_URL: "http://localhost/none",
      JACKFIELD_TRUSTED_PROXIES: "127.0.0.1",
    };
    const program = (this.programs[i] = new Program({ after() {} }, goProgram("jackfield"), args, { cwd: this.#directory, env }));
    await program.listening(this.#ports[i]);
    await program.until("readiness", async () => (await fetch(`http://127.0.0.1:${this.#ports[i]}/readyz`)).ok);
  }

  /** Ends a replica, and starts it again. Returns its exit code once it is ready. */
  async restart(i: number, signal: NodeJS.Signals): Promise<number | null> {
    const code = await this.programs[i].stop(signal);
    await this.#launch(i);
    return code;
  }

  endpoint(server: string): Endpoint {
    return { url: `${this.url}/servers/${server}/mcp`, key: this.key, prefix: "" };
  }

  /** The replicas that have answered requests to paths that match. */
  answerers(path: RegExp): Set<string> {
    const hits = readFileSync(join(this.#directory, "access.log"), "utf8").trim().split("\n").map((line) => line.split(" "));
    return new Set(hits.filter(([, uri]) => path.test(uri)).map((hit) => hit.at(-1)!));
  }
}
