/**
 * Random people against random agents and a slow or dying server. `QUERENT_SCENARIOS` sets how many
 * scenarios are played, `QUERENT_SEED` the first one's seed, and `QUERENT_AT_ONCE` how many are
 * played side by side.
 */

import assert from "node:assert/strict";
import { test } from "node:test";
import { Scenario } from "./simulation/scenario.ts";
import { witness } from "./simulation/witness.ts";
import { home, proxy } from "./support.ts";

const SCENARIOS = Number(process.env.QUERENT_SCENARIOS ?? 6);
const FIRST_SEED = Number(process.env.QUERENT_SEED ?? 1);
const AT_ONCE = Math.min(SCENARIOS, Number(process.env.QUERENT_AT_ONCE ?? 3));

async function setUp(t) {
  const h = await home(t, "ui = 'inbox'");
  const network = await proxy(t, h.port);
  const options = { viewport: { width: 900, height: 640 }, reducedMotion: "reduce" };
  const page = await h.visit("about:blank", options);
  await page.addInitScript(witness);
  return { home: h, network, page, devtools: await page.context().newCDPSession(page) };
}

test("every answer was seen and aimed at, and nothing entered is lost", async (t) => {
  const seeds = Array.from({ length: SCENARIOS }, (_, at) => FIRST_SEED + at).values();
  const [failed, entered] = [[], []];
  let judged = 0;
  const playOn = async (setup) => {
    for (const seed of seeds) {
      const scenario = new Scenario(setup, seed);
      const { answers, faults } = await scenario
        .play()
        .then(() => scenario.judge())
        .catch((error) => ({ answers: 0, faults: [error.stack] }));
      judged += answers;
      entered.push(...scenario.person.entered);
      if (faults.length > 0) {
        failed.push(seed);
        const calls = scenario.agents.interviews.map(({ request }) => JSON.stringify(request));
        console.error([`Seed ${seed}:`, ...faults, ...calls, ...scenario.steps].join("\n  "));
      }
      await scenario.agents.leave();
    }
  };
  await Promise.all(Array.from({ length: AT_ONCE }, () => setUp(t).then(playOn)));
  const images = entered.filter((it) => it.length > 1).length;
  t.diagnostic(`${judged} answers, ${entered.length - images} characters, ${images} images`);
  assert.deepEqual(failed, [], "the seeds that failed");
});
