import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { parseEnv, promisify } from "node:util";
import { connect, overHTTP, textOf } from "../support/hosts.ts";
import { nodeProgram, repository, temporaryDirectory } from "../support/paths.ts";
import { Program } from "../support/program.ts";

const run = async (cwd: string, command: string, ...args: string[]) => (await promisify(execFile)(command, args, { cwd })).stdout;

test("the package that a clone builds serves a tool", { skip: !existsSync(join(repository, ".git")) }, async (t) => {
  const dir = temporaryDirectory();
  await run(dir, "git", "clone", "--quiet", pathToFileURL(repository).href, "clone");
  await run(join(dir, "clone"), "env", "ANY_GO=1", "release/build", `linux/${(await run(dir, "go", "env", "GOARCH")).trim()}`);
  const dist = join(dir, "clone/dist");
  await run(dist, "sha256sum", "--check", "SHA256SUMS");
  const built = (ending: string) => join(dist, readdirSync(dist).find((name) => name.endsWith(ending))!);

  const root = join(dir, "root");
  await run(dir, "dpkg-deb", "--extract", built(".deb"), root);
  await run(dir, "tar", "--extract", "--strip-components=1", "--file", built(".tar.gz"));
  await run(dir, "cmp", "jackfield", "root/usr/bin/jackfield");
  assert.match(readFileSync(join(dir, "THIRD-PARTY.txt"), "utf8"), /==== modernc\.org\/sqlite: LICENSE/);

  // Start it as its unit says, with every path below the extracted root.
  const unit = readFileSync(join(root, "lib/systemd/system/jackfield.service"), "utf8");
  const setting = (name: string) => unit.match(new RegExp(`^${name}=(.*)$`, "m"))![1];
  const [command, ...args] = setting("ExecStart").split(" ");
  const packaged = Object.entries(parseEnv(readFileSync(join(root, setting("EnvironmentFile")), "utf8")));
  const env: Record<string, string> = {
    ...Object.fromEntries(packaged.map(([name, path]) => [name, join(root, path!)])),
    PATH: process.env.PATH!,
    HOME: dir,
    JACKFIELD_LISTEN: "127.0.0.1:0",
  };
  writeFileSync(env.JACKFIELD_CONFIG, JSON.stringify({ mcpServers: { all: { command: nodeProgram("mcp-server-everything") } } }));
  t.after(() => service.stop("SIGTERM"));
  const service = new Program(t, join(root, command), args, { cwd: root, env });
  const [, url, key] = await service.until("the welcome", () => service.stdout.match(/ (http:\S+) --header "Authorization: Bearer (\S+)"/));
  await service.until("readiness", async () => (await fetch(new URL("/readyz", url))).ok);

  const host = await connect(t, "handshake", overHTTP({ url, key, prefix: "all_" }));
  assert.match(textOf(await host.callTool({ name: "all_echo", arguments: { message: "installed" } })), /installed/);
  assert.doesNotMatch(service.stderr, /jf_/, "the journal gets stderr");
});
