/** The form sends what the person meant: nothing more, and nothing less. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { COLOUR, eventually, home, png } from "./support.ts";

const TALL = { viewport: { width: 1280, height: 1600 } };

test("a preselection is stored nowhere, and sent only by a submit", async (t) => {
  const h = await home(t);
  const advised = (extra) => ({ question: "Q?", options: ["a", "b"], recommended: "b", ...extra });
  const request = [
    advised({}),
    advised({ conviction: "slight" }),
    advised({ dangerous: true }),
    advised({ when: { id: "q1", is: "b" } }),
  ];
  const asker = await h.ask(request, "--json");
  const page = await h.open(asker.id, TALL);
  assert.equal(await page.getByRole("radio", { checked: true }).count(), 2);
  await page.keys("ArrowUp", "Control+ArrowRight");
  assert(!h.run("show", asker.id, "--json").includes("unconfirmed"));
  await page.keys("Control+Enter");
  await page.sees("2 unanswered");
  await page.getByRole("button", { name: "Submit anyway" }).click();
  const { answers } = JSON.parse(await asker.result());
  assert.deepEqual(
    answers.map((it) => it.selected?.[0].value ?? it.status),
    ["b", "unanswered", "unanswered", "b"],
  );
  assert.deepEqual([answers[0].via, answers[0].preselected], ["browser", true]);
});

test("keys meant for something else send nothing", async (t) => {
  const h = await home(t);
  const page = await h.open();
  await page.sees("No questions are waiting");
  await page.keyboard.type("a message for");
  const asker = await h.ask({ ...COLOUR, recommended: "Red" });
  await page.getByRole("button", { name: "Submit" }).click({ trial: true });
  await page.keyboard.type(" the chat\n");
  await page.keys("Control+Enter");
  assert.equal(await page.getByLabel("are not sent").inputValue(), "a message for the chat\n");
  await page.keys("Escape");
  await page.focusIs("Red");

  const own = page.getByPlaceholder("Something else…");
  await own.fill("緑");
  for (const init of [{ isComposing: true }, { keyCode: 229 }, { keyCode: 229, ctrlKey: true }]) {
    await own.dispatchEvent("keydown", { key: "Enter", bubbles: true, ...init });
  }
  await page.focusIs("Your own answer");
  await page.keys("Escape");
  await page.sees("Cancel these questions?");
  await page.keys("Enter");
  assert.equal(h.pending().length, 1);

  await page.keys("Escape", "Escape");
  assert.equal(await asker.ended, 3);
  await page.getByRole("button", { name: "Reopen" }).click();
  assert.equal(await own.inputValue(), "緑");
});

test("a typed confirmation holds for one answer, and “none” needs it too", async (t) => {
  const h = await home(t);
  const danger = {
    question: "Wipe which?",
    header: "Wipe",
    dangerous: true,
    options: ["staging", "production"],
  };
  const asker = await h.ask([
    { ...danger, id: "constructor" },
    { ...danger, type: "multi" },
  ]);
  const page = await h.open(asker.id);
  const phrase = page.getByLabel("To confirm, type Wipe");
  await page.getByRole("radio", { name: "staging" }).click();
  await phrase.fill("Wipe");
  await page.keys("Enter");
  await phrase.waitFor({ state: "detached" });
  await page.getByRole("radio", { name: "production" }).click();
  assert.equal(await phrase.inputValue(), "");
  await phrase.fill("Wipe");
  await page.keys("Enter");
  await phrase.waitFor({ state: "detached" });
  await page.getByRole("button", { name: "None of these" }).click();
  await phrase.fill("Wipe");
  await page.keys("Enter", "Control+Enter");
  assert.equal(
    await asker.result(),
    "Wipe (id constructor): production\nWipe (id q2): none of the options",
  );
});

test("each option keeps its own words, and those of an unticked one are not sent", async (t) => {
  const h = await home(t);
  const options = ["A team", "A firm"].map((label) => ({ label, requiresText: true }));
  const asker = await h.ask({ question: "Who?", type: "multi", allowOther: false, options });
  const page = await h.open(asker.id);
  const [team, firm] = options.map(({ label }) => page.getByRole("checkbox", { name: label }));
  await team.click();
  await page.getByLabel("Details of A team").fill("ops");
  await page.sees("1 of 1 answered");
  await team.click();
  await page.sees("0 of 1 answered");
  await page.locator(".unsent", { hasText: /will not be sent.*A team.*ops/ }).waitFor();
  await firm.click();
  assert.equal(await page.getByLabel("Details of A firm").inputValue(), "");
  await page.getByLabel("Details of A firm").fill("Acme");
  await page.keys("Control+Enter");
  assert.equal(await asker.result(), 'Who?: A firm, wrote "Acme"');
  await page.locator(".notice blockquote", { hasText: "ops" }).waitFor();
});

test("typed words land where they were meant, and none is dropped at a submit", async (t) => {
  const h = await home(t);
  h.write("a.png", png(2, 2));
  const asker = await h.ask([
    COLOUR,
    { question: "Why red?", when: { id: "colour", is: "Red" } },
    { question: "Size?", options: ["S", "L"], recommended: "L", allowOther: false },
    { question: "Drop?", header: "Wipe DB", type: "confirm", dangerous: true },
    { question: "Shot?", type: "image" },
  ]);
  const page = await h.open(asker.id);
  await page.keyboard.type("\nbecause warm");
  await page.focusIs("Why red?");
  await page.getByRole("radio", { name: "S", exact: true }).focus();
  await page.keyboard.type("no not that");
  await page.getByRole("radio", { name: "Yes" }).click();
  await page.sees("To confirm");
  await page.keyboard.type("Wipe DB");
  await page.getByLabel("Path of an image").fill("a.png");
  await page.keys("Control+Enter");
  const lines = (await asker.result()).split("\n");
  assert.deepEqual(lines.slice(0, 4), [
    "Which colour?: Red",
    'Why red?: wrote "because warm"',
    'Size?: L (note: "no not that") (preselected, and left as it was)',
    "Wipe DB: Yes",
  ]);
  assert.match(lines[4], /attached/);
});

test("words that another surface's submit left behind stay on screen", async (t) => {
  const h = await home(t);
  const asker = await h.ask([COLOUR, "Why?"]);
  const page = await h.open(asker.id);
  await page.getByRole("textbox", { name: "Why?" }).fill("half a thought");
  await eventually(() => h.run("show", asker.id).includes("half a thought"));
  h.run("answer", asker.id, "colour=Red");
  await page.sees("This was entered and not sent");
  assert.equal(await page.locator("blockquote").innerText(), "half a thought");
});

test("typing goes on in its field after a dialog, wherever Tab or a click has been", async (t) => {
  const h = await home(t);
  const asker = await h.ask(["Why?", "How?"]);
  const page = await h.open(asker.id);
  await page.keyboard.type("it calm");
  await page.keys(...Array(4).fill("ArrowLeft"), "Escape");
  await page.press("Keep answering");
  await page.keyboard.type("is ");
  assert.equal(await page.getByRole("textbox", { name: "Why?" }).inputValue(), "it is calm");

  await page.keys("Escape", "Tab", "Tab");
  await page.keyboard.type("so ");
  assert.equal(await page.getByRole("textbox", { name: "Why?" }).inputValue(), "it is so calm");
});
