/** Long forms, long lists and their filter. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { COLOUR, eventually, home, pause } from "./support.ts";

function focusIsInSight() {
  const { x, y, height } = document.activeElement.getBoundingClientRect();
  return document.activeElement.contains(document.elementFromPoint(x + 20, y + height / 2));
}

test("the far end of a long form and of a long list can be reached and answered", async (t) => {
  const h = await home(t);
  const ports = {
    question: "Port?",
    options: Array.from({ length: 120 }, (_, at) => `Port ${at}`),
  };
  const rest = Array.from({ length: 24 }, (_, at) => ({
    ...COLOUR,
    id: `c${at}`,
    recommended: "Red",
  }));
  const asker = await h.ask({ questions: [...rest, ports] });
  const page = await h.open(asker.id);
  await page.getByRole("radio", { name: "Port 74" }).focus();
  await page.keys("ArrowDown", "Space");
  await page.getByLabel("Filter").fill("port 119");
  await page.getByRole("radio", { name: "Port 74" }).waitFor({ state: "detached" });
  const shown = page.locator(".card").last().getByRole("radio").locator(".label");
  await eventually(async () => `${await shown.allTextContents()}` === "Port 75,Port 119");
  await page.sees("1 of 120 options · Chosen: Port 75");
  for (const [key, name] of [
    ["ArrowDown", "Port 119"],
    ["ArrowUp", "Port 75"],
    ["Control+ArrowLeft", "Red"],
    ["Control+ArrowRight", "Port 75"],
  ]) {
    await page.keys(key);
    await page.focusIs(name);
    await eventually(() => page.evaluate(focusIsInSight));
  }
  await page.keys("Control+Enter");
  await page.press("Submit anyway");
  assert.match(await asker.result(), /^Which colour\? \(id c0\): Red .*\nPort\?: Port 75$/s);
});

test("End reaches the end of a long list and of a long form, but in a field stays there", async (t) => {
  const h = await home(t);
  const many = (length, make) => Array.from({ length }, (_, at) => make(at));
  const port = (at) => ({
    label: `Port ${at}`,
    description: "A port",
    preview: "Deep\n\nwater\n\nand\n\ncranes",
  });
  for (const [questions, options] of [
    [1, 60],
    [100, 3],
  ]) {
    const call = many(questions, (at) => ({ question: `${at}?`, options: many(options, port) }));
    const page = await h.open((await h.ask(call)).id);
    await page.getByRole("radio").first().focus();
    await page.keys("End");
    const below = () => document.documentElement.scrollHeight - innerHeight - scrollY;
    // The page can be at its end for a moment, and then grow.
    await eventually(async () => {
      const before = await page.evaluate(below);
      await pause(300);
      return Math.max(before, await page.evaluate(below)) < 1;
    });
    const own = page.locator(".own textarea").first();
    await own.fill("b");
    await page.keys("Home", "a", "End", "c");
    assert.equal(await own.inputValue(), "abc");
  }
});

test("a long list names its preselection, and the filter's keys choose and cancel nothing", async (t) => {
  const h = await home(t);
  const options = Array.from({ length: 60 }, (_, at) => `Port ${at}`);
  const page = await h.open(
    (await h.ask({ question: "Port?", options, recommended: "Port 40" })).id,
  );
  await page.sees("60 options · Preselected: Port 40");
  const filter = page.getByLabel("Filter");
  await filter.fill("port 7");
  await page.keys("Escape");
  await page.getByRole("radio", { name: "Port 0" }).waitFor();
  assert.deepEqual([await filter.inputValue(), await page.getByRole("dialog").count()], ["", 0]);
  await page.keys("Enter");
  await page.focusIs("Port 40");
  await filter.fill("port 59");
  await page.keys("Enter");
  await page.focusIs("Port 59");
  await page.sees("1 of 60 options · Preselected: Port 40");
});

test("a filter that finds more than a screenful leaves all that fit in reach, and no others", async (t) => {
  const h = await home(t);
  const options = Array.from({ length: 300 }, (_, at) => `Port ${at}`);
  const asker = await h.ask({ question: "Port?", options });
  const page = await h.open(asker.id);
  const shown = page.locator(".run:not([hidden]) > .option:not([hidden]) .label");
  const filter = page.getByLabel("Filter");
  await filter.focus();
  for (const keys of [["1"], ["2"], ["Backspace"], ["Backspace", "2", "Backspace"], ["7"]]) {
    await page.keys(...keys);
    const words = await filter.inputValue();
    const fitting = options.filter((it) => it.includes(words));
    await eventually(async () => `${await shown.allTextContents()}` === `${fitting}`);
  }
  await page.getByRole("radio", { name: "Port 297" }).click();
  await page.press("Submit");
  assert.equal(await asker.result(), "Port?: Port 297");
});

test("an option that the filter does not find stays in reach when it is unticked", async (t) => {
  const h = await home(t);
  const options = Array.from({ length: 12 }, (_, at) => `Port ${at}`);
  const page = await h.open((await h.ask({ question: "Ports?", type: "multi", options })).id);
  const stray = page.getByRole("checkbox", { name: "Port 3" });
  await stray.click();
  await page.getByLabel("Filter").fill("port 7");
  await stray.focus();
  await page.keys("Space", "ArrowDown");
  await page.focusIs("Port 7");
  assert.equal(await stray.isChecked(), false);
  await page.getByLabel("Filter").fill("port 8");
  await stray.waitFor({ state: "hidden" });
});
