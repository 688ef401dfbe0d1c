/** The questions of `confirm`, `choose` and `input` in the form. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { faults, home } from "./support.ts";

function script(h, args, input = "") {
  return h.asking({}, () => {
    const job = h.start([...args, "--ui", "browser"]);
    job.child.stdin.end(input);
    return job;
  });
}

test("a script's question takes an answer and nothing else", async (t) => {
  const h = await home(t);
  const confirm = await script(h, ["confirm", "Deploy **all**?"]);
  const page = await h.open(confirm.id);
  await page.shows("Deploy **all**?");
  assert.equal(await page.getByRole("button", { name: /Note|Skip|Chat|Save|Image/ }).count(), 0);
  await page.press("Submit");
  await page.sees("Nothing is chosen yet");
  await page.getByRole("radio", { name: "No" }).click();
  await page.press("Submit");
  await page.shows("Submitted");
  assert.equal(await confirm.ended, 1);
  assert.equal(await page.getByRole("button", { name: /Correct/ }).count(), 0);

  const input = await script(h, ["input", "Tag?", "--default", "v1"]);
  await page.shows("Tag?");
  await page.armed();
  await page.keyboard.type(".1");
  await page.keys("Control+Enter");
  await page.shows("Submitted");
  assert.equal(await input.result(), "v1.1");
});

test("ten thousand options are filtered, and only a few are drawn", async (t) => {
  const h = await home(t);
  const lines = Array.from({ length: 10_000 }, (_, at) => `host ${at}`).join("\n");
  const choose = await script(h, ["choose", "Which?", "--multi"], lines);
  const page = await h.open(choose.id);
  await page.sees("10000 options");
  assert.equal(await page.getByRole("checkbox").count(), 50);
  await page.getByRole("checkbox", { name: "host 2", exact: true }).click();
  await page.sees("1 chosen: host 2");
  await page.keyboard.type("9876");
  await page.sees("1 of 10000 options");
  await page.keys("Enter", "Space");
  await page.sees("2 chosen");
  assert.deepEqual(await faults(page), []);
  await page.keys("Control+Enter");
  await page.shows("Submitted");
  assert.equal(await choose.result(), "host 2\nhost 9876");
});
