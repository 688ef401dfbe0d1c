/** The form at a phone's width. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { PLAN } from "./documents.ts";
import { COLOUR, eventually, home } from "./support.ts";

const PHONE = { viewport: { width: 390, height: 844 } };
const LONG_NAME = "a-name-that-goes-on-and-on".repeat(4);

/** Runs in the page. Names what is too small to press, or runs off the screen. */
function misfits() {
  const all = [...document.querySelectorAll("button, summary, textarea, input")];
  const isWrong = ({ width, height, left, right }) =>
    width > 0 && (Math.min(width, height) < 43.5 || left < 0 || right > innerWidth);
  const wrong = all.filter((it) => isWrong(it.getBoundingClientRect()));
  const isWider = document.documentElement.scrollWidth > innerWidth;
  return [...wrong.map((it) => it.outerHTML.slice(0, 120)), ...(isWider ? ["the page"] : [])];
}

function isUncovered(element) {
  const { x, width, top, bottom } = element.getBoundingClientRect();
  return [top + 4, bottom - 4].every((y) =>
    element.contains(document.elementFromPoint(x + width / 2, y)),
  );
}

test("every target is 44 px, long names fit, and Image and Send leave the right part in sight", async (t) => {
  const here = await home(t, "ui = 'inbox'");
  here.project = LONG_NAME;
  here.write(".git/HEAD", `ref: refs/heads/${LONG_NAME}\n`);
  const ports = { question: "Port?", options: Array.from({ length: 14 }, (_, at) => `Port ${at}`) };
  const questions = [ports, COLOUR, { type: "review", question: LONG_NAME, context: PLAN }];
  const context = "A line of the introduction.\n\n".repeat(6);
  const { id } = here.leave({ wait: false, context, questions });
  here.leave({ title: LONG_NAME, questions: ["Why?"] });
  const page = await here.open(id, PHONE);
  const fits = async () => assert.deepEqual(await page.evaluate(misfits), []);

  await page.getByRole("radio", { name: "Port 0" }).click();
  await page.press("Image");
  await eventually(() => page.locator(".dropzone").evaluate(isUncovered));
  await fits();
  await page.press("Send");
  await page.shows("Which colour?");
  await eventually(() => page.locator(".card h2").evaluate(isUncovered));
  assert((await page.evaluate("scrollY")) > 150);
  await page.send("Red");
  await page.press("Comment");
  await page.keyboard.type("Why?");
  await page.press("More controls");
  await page.press("Search");
  await page.locator("button.place").click();
  await fits();
  await page.getByRole("button", { name: "1 more" }).click();
  await fits();
  await page.keys("Escape");
  await page.press("History");
  await page.sees("Port 0");
  await fits();
});
