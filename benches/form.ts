// The wall time from a key to its frame in the form, in headless Chromium. scripts/bench runs it.

import { setTimeout as pause } from "node:timers/promises";
import { closeBrowser, home } from "../tests/browser/home.ts";

const KEYS = 120;
/** A fast typist's pace. It is no multiple of a frame, so keys fall on every part of one. */
const GAP_MS = 70;

const ACTS = {
  typing: { on: ".own textarea", keys: ["z"] },
  moving: { on: "[role=radio]", keys: ["ArrowDown", "ArrowDown", "ArrowUp", "ArrowUp"] },
  choosing: { on: "[role=radio]", keys: ["Space", "ArrowDown", "Space", "ArrowUp"], only: " " },
  turning: { on: "[role=radio]", keys: ["Control+ArrowRight"] },
  filtering: { on: "[placeholder=Filter]", keys: ["1", "2", "Backspace", "Backspace"] },
};

const FORMS = [
  { questions: 4, options: 4, acts: ["typing", "moving", "choosing"] },
  { questions: 200, options: 4, acts: ["typing", "moving", "choosing", "turning"] },
  { questions: 1, options: 500, acts: ["typing", "moving", "choosing", "filtering"] },
];

function request({ questions, options }) {
  const many = (length, make) => Array.from({ length }, (_, at) => make(at));
  const option = (at) => ({ label: `Option ${at}`, description: "What it would mean" });
  return many(questions, (at) => ({ question: `Question ${at}?`, options: many(options, option) }));
}

/** Runs in the page. A message posted from a frame's callback arrives once that frame is painted. */
function timeKeys() {
  const time = ({ type, key, timeStamp }) => {
    // Space presses a button on its way up.
    if (key === "Control" || type !== (key === " " ? "keyup" : "keydown")) return;
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => window.samples.push({ key, ms: performance.now() - timeStamp });
    requestAnimationFrame(() => port2.postMessage(null));
  };
  for (const type of ["keydown", "keyup"]) addEventListener(type, time, true);
}

async function measure(page, { on, keys, only }) {
  await page.locator(on).first().focus();
  await pause(500);
  await page.evaluate("window.samples = []");
  for (let count = 0; count < KEYS; count++) {
    await page.keyboard.press(keys[count % keys.length]);
    await pause(GAP_MS);
  }
  const timed = (await page.evaluate("window.samples")).filter(({ key }) => !only || key === only);
  const samples = timed.map(({ ms }) => ms).sort((a, b) => a - b);
  const at = (share) => samples[Math.floor(samples.length * share)].toFixed(1);
  return `median ${at(0.5)} ms, 95th percentile ${at(0.95)} ms`;
}

for (const form of FORMS) {
  const here = await home({ after() {} });
  try {
    const page = await here.open((await here.ask(request(form))).id);
    await page.evaluate(timeKeys);
    for (const act of form.acts) {
      const figures = await measure(page, ACTS[act]);
      console.log(`Form of ${form.questions} x ${form.options} options, ${act}: ${figures}`);
    }
  } finally {
    await here.clear();
  }
}
await closeBrowser();
