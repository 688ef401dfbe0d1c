import assert from "node:assert/strict";
import { test } from "node:test";
import { COLOUR, faults, home } from "./support.ts";

test("a sent answer is corrected from its ending and from History, and the page says who has heard", async (t) => {
  const here = await home(t);
  const job = await here.ask({ title: "Hull", questions: [COLOUR] });
  const page = await here.open(job.id);
  const choose = async (name) => {
    await page.getByRole("radio", { name }).click();
    await page.keys("Control+Enter");
  };
  await choose("Red");
  await job.result();

  await page.press("Correct an answer");
  await page.sees("Correct: Hull");
  assert.ok(await page.getByRole("radio", { name: "Red" }).isChecked());
  assert.equal(await page.getByTitle("Interview").textContent(), job.id);
  assert.deepEqual(await page.locator(".banner").allTextContents(), [
    "What you sent stands until you submit again.",
  ]);
  await page.press("Cancel");
  await page.sees("What you sent stands. Press Esc");
  await page.press("Keep answering");
  await page.getByRole("radio", { name: "Green" }).click();
  await page.sees("1 changed");
  await page.sees("You sent: Red");
  await page.press("Cancel");
  await page.press("Cancel it");
  await page.press("Reopen");
  await page.sees("Abandoned choice");
  assert.ok(await page.getByRole("radio", { name: "Red" }).isChecked());
  await choose("Blue");
  await page.sees("The command that asked has not heard");
  assert.equal(await page.locator(".notice code").textContent(), `querent wait ${job.id}`);
  assert.match(here.run("wait", job.id), /Blue \(corrected\)/);
  await page.sees("shell has the correction.");

  await page.press("History");
  await page.sees("Changed from: Red");
  assert.deepEqual(await faults(page), []);
  await page.press("Correct");
  await page.sees("Correct: Hull");
  assert.ok(await page.getByRole("radio", { name: "Blue" }).first().isChecked());
  await page.getByRole("button", { name: "Submit" }).click();
  await page.sees("Nothing was changed");
});
