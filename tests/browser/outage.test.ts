// What is entered while the server is away, when it comes back.

import assert from "node:assert/strict";
import { test } from "node:test";
import { COLOUR, eventually, home } from "./support.ts";

const why = (page) => page.getByRole("textbox", { name: "Why?", exact: true });
const option = (page, name) => page.getByRole("radio", { name });

async function openAndLoseServer(here, id) {
  const page = await here.open(id);
  process.kill(here.server().pid, "SIGKILL");
  await page.sees("The server cannot be reached.");
  return page;
}

test("words for an interview that was submitted meanwhile stay on the page", async (t) => {
  const here = await home(t);
  const { id } = here.leave(["Why?"]);
  const page = await openAndLoseServer(here, id);
  await why(page).fill("a long essay");
  await page.sees("Not saved yet");
  here.run("answer", id, "q1=short");
  here.link();
  await page.sees("Submitted by a script");
  await page.sees("a long essay");
  await page.reload();
  assert.equal(await page.locator("blockquote").textContent(), "a long essay");
});

test("old words go after newer ones, and an old choice gives way", async (t) => {
  const here = await home(t);
  const { id } = here.leave([{ question: "Why?" }, COLOUR]);
  const [cutOff, other] = [await here.open(id), await here.open(id)];
  await cutOff.route("**/api/interviews/**", (route) => route.abort());
  await why(cutOff).fill("old");
  await option(cutOff, "Red").click();
  await cutOff.sees("kept in this browser");
  await why(other).fill("newer");
  await option(other, "Green").click();
  await eventually(() => here.attempt("show", id).includes("Green"));
  await cutOff.unroute("**/api/interviews/**");
  await eventually(async () => (await why(other).inputValue()) === "newer\nold");
  await cutOff.press("Submit");
  await cutOff.sees("Submitted");
  assert.match(here.attempt("show", id), /"newer\\nold".*Green/s);
});

test("typing through the end of an outage overwrites nothing", async (t) => {
  const here = await home(t);
  const { id } = here.leave(["Why?"]);
  const [cutOff, other] = [await here.open(id), await here.open(id)];
  await cutOff.route("**/api/interviews/**", (route) => route.abort());
  await why(cutOff).fill("n");
  await cutOff.sees("kept in this browser");
  await why(other).fill("not now");
  await eventually(() => here.attempt("show", id).includes("not now"));
  await cutOff.keyboard.type("o");
  await cutOff.unroute("**/api/interviews/**");
  await cutOff.keyboard.type("body asked", { delay: 50 });
  await eventually(async () => (await why(other).inputValue()) === "not now\nnobody asked");
});

test("words whose saving was never confirmed are not doubled", async (t) => {
  const here = await home(t);
  const { id } = here.leave(["Why?"]);
  const page = await here.open(id);
  await page.route("**/api/interviews/**", async (route) => {
    if (route.request().postData()?.includes("first")) await route.fetch();
    await route.abort();
  });
  await why(page).fill("first try");
  await eventually(() => here.attempt("show", id).includes("first try"));
  await why(page).fill("second try");
  await page.unroute("**/api/interviews/**");
  await eventually(() => here.attempt("show", id).includes("second try"));
  assert.equal(await why(page).inputValue(), "second try");
});

test("a skip outlives the page, and the recommendation does not come back", async (t) => {
  const here = await home(t);
  const { id } = here.leave([{ ...COLOUR, recommended: "Red" }]);
  const page = await openAndLoseServer(here, id);
  await page.press("Skip");
  await page.sees("kept in this browser");
  await page.goto("about:blank");
  await page.goto(here.link(id));
  await page.sees("Skipped");
  await page.press("Submit");
  await page.sees("Submitted");
  assert.match(here.attempt("show", id), /Which colour\?: skipped/);
});

test("a choice never lands on the option that took its place", async (t) => {
  const here = await home(t);
  const asked = (question, options) => [{ id: "table", question, options }];
  const { id } = here.leave({ wait: false, questions: asked("Old?", ["Keep", "Delete"]) });
  const page = await openAndLoseServer(here, id);
  await option(page, "Keep").click();
  await page.sees("kept in this browser");
  const withdraw = [{ id: "table", reason: "reordered" }];
  here.leave({ interview: id, withdraw, questions: asked("New?", ["Delete", "Keep"]) });
  here.link();
  await page.sees("New?");
  await page.getByText("kept in this browser").waitFor({ state: "hidden" });
  assert.equal(await page.getByRole("radio", { checked: true }).count(), 0);
});

test("an answer that is too long stays on the page, and the others are saved", async (t) => {
  const here = await home(t);
  const { id } = here.leave([{ question: "Why?" }, { question: "And?" }]);
  const page = await openAndLoseServer(here, id);
  // Three bytes to a character, since laying the text out is what takes the time.
  const tooLong = `${"€".repeat(39)} `.repeat(9200);
  await why(page).fill(tooLong);
  await page.getByRole("textbox", { name: "And?", exact: true }).fill("brief");
  here.link();
  await page.sees("This could not be saved.");
  assert.equal(await page.locator("blockquote").textContent(), tooLong);
  await eventually(() => here.attempt("show", id).includes("brief"));
  await page.press("Discard it");
  await page.locator("blockquote").waitFor({ state: "hidden" });
});
