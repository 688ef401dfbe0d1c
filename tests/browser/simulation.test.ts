/** Random people against random agents and a slow or dying server. See CONTRIBUTING.md. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { Scenario } from "./simulation/scenario.ts";
import { witness } from "./simulation/witness.ts";
import { home, proxy } from "./support.ts";

const { QUERENT_SCENARIOS, QUERENT_SEED, QUERENT_AT_ONCE } = process.env;
const SCENARIOS = Number(QUERENT_SCENARIOS ?? (QUERENT_SEED ? 1 : 6));
const FIRST_SEED = Number(QUERENT_SEED ?? 1);
const AT_ONCE = Math.min(SCENARIOS, Number(QUERENT_AT_ONCE ?? 3));
/** No seed fixes a race, so a run that must always give the same verdict asks for a fault thrice. */
const REPLAYS = QUERENT_SCENARIOS || QUERENT_SEED ? 0 : 2;

async function setUp(t) {
  const h = await home(t, "ui = 'inbox'");
  const network = await proxy(t, h.port);
  const options = { viewport: { width: 900, height: 640 }, reducedMotion: "reduce" };
  const page = await h.visit("about:blank", options);
  await page.addInitScript(witness);
  return { home: h, network, page, devtools: await page.context().newCDPSession(page) };
}

async function play(setup, seed) {
  const scenario = new Scenario(setup, seed);
  const { answers, faults } = await scenario
    .play()
    .then(() => scenario.judge())
    .catch((error) => ({ answers: 0, faults: [error.stack] }));
  if (faults.length > 0 || SCENARIOS === 1) {
    const calls = scenario.agents.interviews.map(({ request }) => JSON.stringify(request));
    console.error([`Seed ${seed}:`, ...faults, ...calls, ...scenario.steps].join("\n  "));
  }
  await scenario.leave();
  return { seed, answers, entered: scenario.person.entered, hasFault: faults.length > 0 };
}

function failedSeeds(plays) {
  return plays.filter(({ hasFault }) => hasFault).map(({ seed }) => seed);
}

test("every answer was seen and aimed at, and nothing entered is lost", async (t) => {
  const seeds = Array.from({ length: SCENARIOS }, (_, at) => FIRST_SEED + at).values();
  const plays = [];
  const playOn = async (setup) => {
    for (const seed of seeds) plays.push(await play(setup, seed));
  };
  await Promise.all(Array.from({ length: AT_ONCE }, () => setUp(t).then(playOn)));

  const answers = plays.reduce((sum, { answers }) => sum + answers, 0);
  const entered = plays.flatMap(({ entered }) => entered);
  const images = entered.filter((it) => it.length > 1).length;
  t.diagnostic(`${answers} answers, ${entered.length - images} characters, ${images} images`);
  let failed = failedSeeds(plays);
  for (let replay = 0; replay < REPLAYS; replay++)
    failed = failedSeeds(await Promise.all(failed.map(async (it) => play(await setUp(t), it))));
  assert.deepEqual(failed, [], "the seeds that failed");
});
