// The wall time from a key to its frame in the form, in headless Chromium. scripts/bench runs it.

import { setTimeout as pause } from "node:timers/promises";
import { longDiff } from "../tests/browser/documents.ts";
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
  commenting: { on: ".editing textarea", keys: ["z"] },
  reading: { on: ".document", keys: ["ArrowDown"] },
  jumping: { on: ".document", keys: [">"] },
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

/** Runs in the page, from its start. Notes when `selector` is first painted, and the longest task. */
function timeLoading(selector) {
  window.longestTask = 0;
  new PerformanceObserver((tasks) => {
    window.longestTask = Math.max(
      window.longestTask,
      ...tasks.getEntries().map((it) => it.duration),
    );
  }).observe({ type: "longtask" });
  const look = () => {
    if (!document.querySelector(selector)) return requestAnimationFrame(look);
    setTimeout(() => {
      window.paintedAt = performance.now();
    });
  };
  look();
}

async function measureLoading(page, selector) {
  await page.addInitScript(timeLoading, selector);
  await page.reload();
  await page.waitForFunction(() => window.paintedAt);
  await pause(500);
  const [painted, longest] = await page.evaluate("[window.paintedAt, window.longestTask]");
  return `painted after ${painted.toFixed(0)} ms, longest task ${longest.toFixed(0)} ms`;
}

const here = await home({ after() {} });
try {
  here.write("long.diff", longDiff(100));
  const { id } = await here.ask({ id: "go", type: "review", question: "Go?", file: "long.diff" });
  const page = await here.open(id);
  const comments = Array.from({ length: 200 }, (_, at) => {
    const lines = { first: 50 * at + 10, last: 50 * at + 12 };
    return { edit: "comment", question: "go", lines, text: `Comment ${at}: is this right?` };
  });
  const { authorization } = page.asked.findLast((it) => it.url().includes("/api/")).headers();
  await page.request.post(`http://127.0.0.1:${here.port}/api/interviews/${id}/edits`, {
    headers: { authorization },
    data: comments,
  });
  await page.sees("200 comments");
  const name = "Review of 10,000 lines with 200 comments";
  console.log(`${name}, loading: ${await measureLoading(page, ".remark")}`);
  await page.evaluate(timeKeys);
  for (const act of ["reading", "jumping", "commenting"]) {
    if (act === "commenting") await page.keys("Enter");
    console.log(`${name}, ${act}: ${await measure(page, ACTS[act])}`);
  }

  // The second has so many cells that it is shown as its source.
  for (const [count, words] of [
    [11_000, 26],
    [36_000, 2],
  ]) {
    const row = (_, at) => `| ${at} | service-${at} | 12.5 ms | ok | ${"fine ".repeat(words)}|`;
    const rows = ["| a | b | c | d | e |", "|-|-|-|-|-|", ...Array.from({ length: count }, row)];
    const context = rows.join("\n");
    const table = await here.open((await here.ask({ question: "Why?", context })).id);
    const title = `A table of ${count} rows and ${(context.length / 1e6).toFixed(1)} MB`;
    console.log(`${title}, loading: ${await measureLoading(table, "td, .line")}`);
  }
} finally {
  await here.clear();
}
await closeBrowser();
