import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { scriptedModel } from "./model.ts";
import { COLOUR, eventually, faults, home } from "./support.ts";

const KEY = "sk-not-for-the-page";

async function withModel(t, request, settings = "") {
  const model = await scriptedModel(t);
  const assist = `assist.base_url = "${model.url}"\nassist.model = "small"\nassist.api_key_env = "KEY"`;
  const here = await home(t, `${assist}\n${settings}`, { KEY });
  const job = await here.ask(request);
  return { model, here, job, page: await here.open(job.id) };
}

test("more options and a review keep what was entered, and the agent is told of both", async (t) => {
  const { model, job, page } = await withModel(t, { ...COLOUR, type: "multi" });
  await page.getByRole("checkbox", { name: "Blue" }).click();
  await page.getByLabel("Clarification of Blue").fill("navy");
  await page.press("Note");
  await page.getByLabel("Note on Which").fill("for the hull");
  assert.equal(model.turns.length, 0);

  await page.press("More options");
  (await model.turn()).finish("I cannot suggest any, see the docs [1].");
  await page.sees("could not be read");
  await page.press("More options");
  (await model.turn()).finish(["Mauve"]);
  await page.getByRole("checkbox", { name: "Mauve" }).click();
  await page.press("Remove the model's options");
  await page.getByRole("checkbox", { name: "Mauve" }).waitFor({ state: "detached" });

  await page.press("More options");
  const more = await model.turn();
  assert.equal(more.headers.authorization, `Bearer ${KEY}`);
  assert.doesNotMatch(JSON.stringify(more.body), /navy|hull/);
  more.finish({
    options: ["Red", { label: "Teal <b>", preview: "```css\na { color: teal }\n```" }],
  });
  await page.getByRole("checkbox", { name: "Teal <b> From a model" }).click();
  await page.sees("color: teal");
  assert.equal(await page.getByRole("checkbox").count(), 4);

  const review = async () => {
    await page.press("Review");
    const options = [{ value: "o3", label: "Deep blue" }];
    (await model.turn()).finish({ question: "Which paints?", options });
    await page.getByRole("heading", { name: "Which paints?" }).waitFor();
  };
  await review();
  await page.press("Undo");
  await page.getByRole("heading", { name: "Which colour?" }).waitFor();
  await review();
  await page.keys("Control+Enter");
  assert.equal(
    await job.result(),
    'Which colour?: Deep blue (reworded from "Blue") (clarified: "navy"), Teal <b> (not one of yours: ' +
      'a model generated it) (note: "for the hull") (the person had it reworded to "Which paints?")',
  );
  assert.deepEqual(page.errors, []);
});

test("an analysis streams, takes follow-ups and another model, and comes back from a snapshot", async (t) => {
  const { model, here, page } = await withModel(t, COLOUR);
  await page.keys("Tab");
  await page.focusIs("Green");
  await page.keys("ArrowRight", "Enter");
  await page.press("What are the trade-offs?");
  const first = (await model.turn()).say("It is **calm**");
  await page.locator(".turn strong", { hasText: "calm" }).waitFor();
  await page.getByLabel("Your question about Green").fill("And at night?");
  first.finish(", but fades.");
  await page.getByRole("button", { name: "Analysis of Green" }).waitFor();

  await page.getByText("Advanced").click();
  await page.getByPlaceholder("small").fill("large");
  assert.deepEqual(await faults(page), []);
  await page.getByLabel("Your question about Green").press("Enter");
  const second = await model.turn();
  assert.deepEqual([first.body.model, second.body.model], ["small", "large"]);
  assert.deepEqual(second.body.messages.slice(-2), [
    { role: "assistant", content: "It is **calm**, but fades." },
    { role: "user", content: "And at night?" },
  ]);
  second.finish("Hard to see.");
  await page.getByRole("button", { name: "Stop" }).waitFor({ state: "detached" });
  await page.keys("Escape");
  assert.equal(await page.locator("dialog, [aria-checked=true]").count(), 0);

  await page.press("More options");
  (await model.turn()).finish(["Teal"]);
  await page.sees("From a model");
  await page.getByRole("button", { name: "Save" }).first().click();
  const path = await page.locator(".toast code").textContent();
  await (await here.visit(pathToFileURL(path).href)).sees("Hard to see.");

  const elsewhere = await home(t);
  const again = await elsewhere.asking({}, () => elsewhere.start(["ask", path, "--ui", "browser"]));
  const form = await elsewhere.open(again.id);
  await form.press("Analysis of Green");
  assert.deepEqual(await form.locator(".turn").allInnerTexts(), [
    "What are the trade-offs?\n\nIt is calm, but fades.",
    "And at night?\n\nHard to see.",
  ]);
  await form.sees("From a model");
  const offers = form.getByRole("button", { name: /More options|Review|Ask about|Explain/ });
  assert.equal(await offers.count(), 0, "there is no model there");
});

test("a failure is said plainly, changes nothing and shows no key", async (t) => {
  const questions = [
    COLOUR,
    { question: "Drop which?", options: ["Logs", "Users"], dangerous: true },
  ];
  const { model, here, job, page } = await withModel(t, { questions });
  assert.equal(await page.getByRole("button", { name: /More options|Review/ }).count(), 2);
  await page.getByRole("radio", { name: "Red" }).click();
  const before = await page.getByRole("radiogroup").first().innerText();
  for (const [action, fail, words] of [
    ["More options", (turn) => turn.refuse(500, `bad key ${KEY}`), "error (500): bad key [key]"],
    ["Review", (turn) => turn.refuse(429, "slow down"), "busy or over its quota"],
    ["More options", (turn) => turn.say('["Teal"]').cut(), "was cut off"],
    ["Review", (turn) => turn.finish("I like turtles"), "could not be read"],
    ["More options", (turn) => turn.finish(["Red"]), "no new options"],
  ]) {
    await page.press(action);
    fail(await model.turn());
    await page.sees(words);
  }

  await page.press("More options");
  const stopped = (await model.turn()).say('["Teal"');
  await page.press("Stop");
  const trickle = setInterval(() => stopped.say(" "), 20);
  await stopped.hungUp.finally(() => clearInterval(trickle));
  assert.equal(await page.getByRole("radiogroup").first().innerText(), before);
  assert.equal(await page.getByRole("radio", { checked: true }).innerText(), "Red");

  here.write(".querent.toml", "assist.time_limit = 1");
  await page.press("Ask about Logs");
  await page.getByLabel("Your question about Logs").fill("Is it safe?");
  await page.keys("Enter");
  (await model.turn()).say("Well");
  await page.sees("took more than 1 s");
  assert.equal(await page.getByLabel("Your question about Logs").inputValue(), "Is it safe?");
  assert.doesNotMatch(readFileSync(here.run("export", job.id).trim(), "utf8"), /Teal|Well/);
  for (const name of readdirSync(here.path("~/querent")).filter((it) => it.includes(".db")))
    assert(!readFileSync(here.path(`~/querent/${name}`)).includes(KEY), name);
});

test("a prompt outlives the page, and a failure is told while another question is on show", async (t) => {
  const request = { wait: false, questions: [COLOUR, "Why?"] };
  const { model, page } = await withModel(t, request);
  const pick = (name) => page.getByRole("navigation").getByRole("button", { name }).click();
  const prompt = page.getByLabel("Your question about Green");
  await page.press("Ask about Green");
  await page.keyboard.type("Does it");
  await page.reload();
  await page.focusIs("Your question about Green");
  await page.keyboard.type(" fade?\n");
  const turn = await model.turn();
  await pick("Why?");
  turn.refuse(429, "slow down");
  await page.locator(".toast", { hasText: "busy or over its quota" }).waitFor();
  await pick("Model help failed");
  await page.locator(".failure", { hasText: "busy or over its quota" }).waitFor();
  assert.equal(await prompt.inputValue(), "Does it fade?");

  await prompt.press("Enter");
  await page.keyboard.type("And");
  (await model.turn()).finish("Slowly.");
  await page.getByRole("button", { name: "Stop" }).waitFor({ state: "detached" });
  await eventually(async () => (await prompt.inputValue()) === "And");
});
