import { readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { parse } from "yaml";
import { goProgram, nodeProgram, onLoopback, temporaryDirectory } from "../support/paths.ts";
import { freePort } from "../support/ports.ts";
import { type Owner, Program } from "../support/program.ts";

export const handshake = "2025-11-25";
export const stateless = "2026-07-28";
export type Revision = typeof handshake | typeof stateless;

export interface Check {
  id: string;
  status: "SUCCESS" | "FAILURE" | "WARNING" | "SKIPPED" | "INFO";
  errorMessage?: string;
}

/** The checks of each scenario that ran. */
export type Results = Map<string, Check[]>;

export const fixture = goProgram("everything-server");

export async function serveFixture(owner: Owner, revision: Revision): Promise<string> {
  const port = await freePort();
  await new Program(owner, fixture, ["-http", `127.0.0.1:${port}`, `-stateless=${revision === stateless}`]).listening(port);
  return `http://127.0.0.1:${port}/mcp`;
}

export async function runSuite(owner: Owner, args: string[]): Promise<{ results: Results; exitCode: number | null; output: string }> {
  const directory = temporaryDirectory();
  const suite = new Program(owner, process.execPath, [...onLoopback, nodeProgram("conformance"), ...args, "--output-dir", directory]);
  const exitCode = await suite.exited;
  const results: Results = new Map();
  for (const file of readdirSync(directory, { recursive: true, encoding: "utf8" })) {
    if (basename(file) !== "checks.json") continue;
    const scenario = dirname(file).replace(args[0] === "server" ? /^server-/ : "", "").replace(/-\d{4}-\d\d-\d\dT.*$/, "");
    results.set(scenario, JSON.parse(readFileSync(join(directory, file), "utf8")));
  }
  return { results, exitCode, output: suite.stdout + suite.stderr };
}

export function scenarios(revision: Revision, leg: "server" | "client"): { required: string[]; unscored: string[] } {
  const file = new URL(`../node_modules/@modelcontextprotocol/conformance/requirements/${revision}.yaml`, import.meta.url);
  const listed = parse(readFileSync(file, "utf8"));
  const unscored: { scenario: string; leg: string }[] = listed.not_scored;
  return { required: listed[leg], unscored: unscored.filter((entry) => entry.leg === leg).map((entry) => entry.scenario) };
}

export const passed = (checks: Check[] = []) =>
  checks.some((check) => check.status === "SUCCESS") && checks.every((check) => check.status !== "FAILURE");

export const complaints = (checks: Check[] = []) =>
  checks
    .filter((check) => check.status === "FAILURE" || check.status === "WARNING")
    .map((check) => `${check.status} ${check.id}: ${check.errorMessage}`);
