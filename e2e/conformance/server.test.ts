import assert from "node:assert/strict";
import { test, type TestContext } from "node:test";
import { Jackfield } from "../support/jackfield.ts";
import { inapplicableChecks } from "./inapplicable.ts";
import { withKey } from "./proxy.ts";
import { type Check, complaints, fixture, handshake, passed, type Results, type Revision, runSuite, scenarios, serveFixture, stateless } from "./suite.ts";

async function throughJackfield(t: TestContext, entry: object): Promise<string> {
  const jackfield = await Jackfield.start(t, { fixture: entry });
  return withKey(t, jackfield.endpoint("server", "fixture"));
}

async function runScenarios(t: TestContext, revision: Revision, url: string): Promise<Results> {
  const { results, output } = await runSuite(t, ["server", "--url", url, "--requirements", revision]);
  const { required, unscored } = scenarios(revision, "server");
  assert.deepEqual([...results.keys()].sort(), [...required, ...unscored].sort(), `not every scenario ran:\n${output}`);
  const count = (names: string[]) => `${names.filter((name) => passed(results.get(name))).length}/${names.length}`;
  t.diagnostic(`${t.name}: ${count(required)} required, ${count(unscored)} unscored`);
  return results;
}

/** Fails for a scenario that passed directly and now has a new failure or warning, or no verdict. */
function assertNothingLost(direct: Results, relayed: Results, excused: string[]): void {
  const lost: string[] = [];
  for (const [name, before] of direct) {
    if (!passed(before)) continue;
    const after = relayed.get(name)!;
    const isNew = (check: Check) => !before.some(({ id, status }) => id === check.id && status === check.status);
    const gained = complaints(after.filter((check) => isNew(check) && !excused.includes(check.id)));
    lost.push(...gained.map((complaint) => `${name}: ${complaint}`));
    if (!passed(after) && !after.some((check) => excused.includes(check.id))) lost.push(`${name} no longer passes`);
  }
  assert.deepEqual(lost, []);
}

// Some scenarios have the fixture change its lists.
const upstreams = {
  [handshake]: async (t: TestContext) => ({ url: await serveFixture(t, handshake), onChange: "accept" }),
  [stateless]: async (t: TestContext) => ({ url: await serveFixture(t, stateless), onChange: "accept" }),
  // Over stdio the fixture speaks both revisions, and Jackfield takes the newer.
  stdio: async () => ({ command: fixture, roots: true }),
};

for (const revision of [handshake, stateless] as const) {
  test(`server scenarios of ${revision}`, async (t) => {
    let direct: Results = new Map();
    await t.test(`${revision} suite, directly`, async (t) => {
      direct = await runScenarios(t, revision, await serveFixture(t, revision));
      assert.deepEqual(scenarios(revision, "server").required.filter((name) => !passed(direct.get(name))), []);
    });
    for (const [upstream, entry] of Object.entries(upstreams)) {
      await t.test(`${revision} suite, through Jackfield to a ${upstream} server`, async (t) => {
        const relayed = await runScenarios(t, revision, await throughJackfield(t, await entry(t)));
        assertNothingLost(direct, relayed, inapplicableChecks(revision, upstream === handshake ? handshake : stateless));
      });
    }
  });
}
