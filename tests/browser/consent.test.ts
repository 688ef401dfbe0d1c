/** Only what the person saw, and aimed at, becomes an answer. */

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import { COLOUR, eventually, faults, home, png } from "./support.ts";

const cardOf = (page, name) =>
  page.locator(".card", { has: page.getByRole("heading", { name, exact: true }) });

test("a preselection that was never on screen is named, and is not sent", async (t) => {
  const h = await home(t);
  const advised = (at) => ({ ...COLOUR, id: `c${at}`, question: `${at}?`, recommended: "Red" });
  const questions = Array.from({ length: 12 }, (_, at) => advised(at));
  questions.push({ question: "Shade?", when: { id: "c8", is: "Red" } });
  const asker = await h.ask(questions, "--json");
  const page = await h.open(asker.id, { viewport: { width: 900, height: 560 } });
  await page.keys("Control+Enter");
  await page.shows("1 unanswered, 11 not seen");
  assert.deepEqual(await faults(page), []);
  await page.press("Go back");
  await page.waitForFunction(() => document.activeElement.closest("[data-question=c1]"));
  await page.sees("2 of 13 answered");

  // The follow-up rests on a preselection, and can be skipped all the same.
  await cardOf(page, "Shade?").getByRole("button", { name: "Skip" }).click();
  await page.getByLabel("Note on the whole").fill("saved");
  await eventually(() => h.run("show", asker.id).includes("saved"));
  await page.reload();
  await cardOf(page, "Shade?").getByText("Skipped").waitFor();
  await page.press("Submit");
  await page.press("Submit anyway");
  const { answers } = JSON.parse(await asker.result());
  assert.deepEqual(
    [0, 1, 4, 8, 12].map((at) => answers[at].preselected ?? answers[at].status),
    [true, true, "unanswered", "unanswered", "not_asked"],
  );
});

test("keys that pass through, are held, or come after a reload change no other answer", async (t) => {
  const h = await home(t);
  const asker = await h.ask([
    { question: "Workers?", options: ["1", "2", "4", "16"], recommended: "2" },
    { question: "Pool?", type: "number", min: 3 },
    { question: "Depth?", type: "number", default: 10 },
    COLOUR,
    { question: "Size?", options: ["S", "L"] },
    "Why?",
  ]);
  const page = await h.open(asker.id);
  await page.keyboard.type("16");
  await page.getByRole("radio", { name: "16", checked: true }).waitFor();
  await page.keys("ArrowUp", "4", "ArrowDown", "ArrowDown", "ArrowDown", "ArrowDown", "ArrowDown");
  await page.focusIs("Red");

  await page.keyboard.down("Enter");
  await page.waitForFunction(() => document.activeElement.textContent.trim() === "S");
  for (let repeat = 0; repeat < 3; repeat++) await page.keyboard.down("Enter");
  await page.keyboard.up("Enter");
  await page.keys(" ", "ArrowDown", "ArrowDown", " ");
  await page.getByRole("radio", { name: "S", exact: true, checked: true }).waitFor();
  await cardOf(page, "Size?").getByRole("button", { name: "Clear" }).press("Enter");
  await page.waitForFunction(() => document.activeElement.textContent.trim() === "S");

  await page.getByRole("textbox", { name: "Why?" }).fill("it is calm");
  await page.keys("Home");
  await page.reload();
  await page.focusIs("Why?");
  await page.keyboard.type("since ");
  await page.keys("Control+Enter");
  await page.press("Submit anyway");
  assert.deepEqual((await asker.result()).split("\n"), [
    "Workers?: 4",
    "Pool?: unanswered",
    "Depth?: 10 (preselected, and left as it was)",
    "Which colour?: Red",
    "Size?: unanswered",
    'Why?: wrote "since it is calm"',
  ]);
});

test("a click does one thing, to what it was aimed at", async (t) => {
  const h = await home(t);
  const preview = "```html\n<p>A wide page</p>\n```";
  const asker = await h.ask([
    { question: "Layout?", options: ["Narrow", { label: "Wide", preview }], recommended: "Narrow" },
    COLOUR,
    { question: "Drop?", header: "Wipe", type: "confirm", dangerous: true },
  ]);
  for (const question of ["Gone?", "Left?"]) h.leave([question]);
  const page = await h.open(asker.id);
  await page.press("2 more");
  await page.getByRole("button", { name: "Dismiss" }).first().dblclick({ delay: 150 });
  await page.getByRole("button", { name: "1 more", exact: true }).waitFor();
  await page.keys("Escape");
  await page.getByRole("button", { name: "Save" }).first().dblclick({ delay: 50 });
  await page.sees("Saved a snapshot");
  const snapshots = h.path("~/querent/snapshots");

  await page.frameLocator("iframe").getByText("A wide page").click();
  await page.getByRole("radio", { name: "Wide", checked: true }).waitFor();
  const colour = cardOf(page, "Which colour?");
  await colour.getByPlaceholder("Something else…").fill("teal");
  await colour.getByRole("radio", { name: "Red" }).click();
  await colour.locator(".own .mark").click();
  await page.focusIs("Your own answer");

  await page.getByRole("radio", { name: "Yes" }).click();
  await page.press("Submit");
  await page.sees("This is dangerous.");
  await page.getByLabel("To confirm").fill("Wipe");
  await page.getByText("This is dangerous.").waitFor({ state: "detached" });
  await cardOf(page, "Drop?").getByRole("button", { name: "Note" }).click({ delay: 200 });
  await page.focusIs("Note on Wipe");
  assert.deepEqual([h.pending().length, readdirSync(snapshots).length], [2, 1]);

  // This notes what a click on Submit would hit in the frame in which the next interview comes up.
  const { x, y } = await page.getByRole("button", { name: "Submit" }).boundingBox();
  await page.evaluate(
    ([x, y]) =>
      new MutationObserver(() => {
        if (document.querySelector(".card h2")?.textContent === "Left?")
          window.hit ??= document.elementFromPoint(x + 5, y + 5).tagName;
      }).observe(document.body, { childList: true, subtree: true }),
    [x, y],
  );
  await page.press("Submit");
  assert.equal(await asker.result(), 'Layout?: Wide\nWhich colour?: wrote "teal"\nWipe: Yes');
  assert.equal(await eventually(() => page.evaluate(() => window.hit)), "DIV");
});

test("a chat carries words and images, and a skip says what it leaves behind", async (t) => {
  const h = await home(t);
  const asker = await h.ask([{ ...COLOUR, recommended: "Red" }, "Why?"], "--json");
  const page = await h.open(asker.id);
  const colour = cardOf(page, "Which colour?");
  await page.keyboard.type("is teal");
  await colour.getByRole("button", { name: "Image" }).click();
  const image = { name: "hull.png", mimeType: "image/png", buffer: png(2, 2) };
  await page.locator("input[type=file]").setInputFiles(image);
  await page.locator(".thumbnails img").waitFor();
  await colour.getByRole("button", { name: "Chat about this" }).click();
  await page.keyboard.type(", then?");
  await page.sees("Your words and images go to the agent for the chat");
  await page.getByRole("textbox", { name: "Why?" }).fill("no idea");
  await cardOf(page, "Why?").getByRole("button", { name: "Skip" }).click();
  await page.locator(".unsent", { hasText: /A skip does not send this.*no idea/ }).waitFor();
  assert.deepEqual(await faults(page), []);
  await page.press("Submit");
  const [chat, skip] = JSON.parse(await asker.result()).answers;
  assert.deepEqual(
    [chat.status, chat.text, chat.attachments.length, skip.status, skip.text],
    ["discuss", "is teal, then?", 1, "skipped", undefined],
  );
  await page.reload();
  await page.locator(".notice blockquote", { hasText: "no idea" }).waitFor();
  h.run("forget", asker.id);
  await page.sees("No questions are waiting");
});

test("of two tabs that submit at once, the loser says so and keeps its answer", async (t) => {
  const h = await home(t);
  const asker = await h.ask(COLOUR);
  const [winner, loser] = [await h.open(asker.id), await h.open(asker.id)];
  const [arrived, held] = [Promise.withResolvers(), Promise.withResolvers()];
  await loser.route("**/submit", async (route) => {
    arrived.resolve();
    await held.promise;
    await route.continue();
  });
  await loser.getByRole("radio", { name: "Green" }).click();
  await loser.press("Submit");
  await arrived.promise;
  await winner.getByRole("radio", { name: "Red" }).click();
  await winner.press("Submit");
  assert.equal(await asker.result(), "Which colour?: Red");
  held.resolve();
  await winner.sees("Saved, and delivered");
  await loser.sees("your submit here was not sent");
  await loser.reload();
  await loser.shows("Submitted in another window");
  assert.equal(await loser.locator("blockquote").textContent(), "Which colour?: Green");
});
