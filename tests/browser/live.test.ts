import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { DATABASE, eventually, faults, home, proxy } from "./support.ts";

const POOL = {
  id: "pool",
  section: "Storage",
  question: "Pool size?",
  type: "number",
  dependsOn: ["db"],
};
const NAME = { id: "name", section: "Product", question: "Its name?", multiline: false };

/** A live interview, asked as a script asks. */
async function live(t, questions, options) {
  const here = await home(t, "ui = 'inbox'");
  const { id } = here.leave({ title: "Queue", wait: false, questions });
  const result = () => JSON.parse(here.attempt("show", id, "--json"));
  const page = await here.open(id, options);
  return {
    here,
    id,
    page,
    result,
    amend: (request) => here.leave({ interview: id, ...request }),
    statuses: () => result().answers.map(({ status }) => status),
    pick: (name) => page.getByRole("navigation").getByRole("button", { name }).click(),
  };
}

test("only an explicit act sends, and a changed answer unsettles what rests on it", async (t) => {
  const { page, result, statuses, pick } = await live(t, [DATABASE, POOL, NAME]);
  assert.equal(await page.getByRole("button", { name: "Submit" }).count(), 0);
  await page.getByRole("radio", { name: "SQLite" }).click();
  await page.getByLabel("Clarification of SQLite").fill("for now");
  await page.getByLabel("Note on the whole").fill("keep it small");
  await pick("Its name?");
  await page.getByLabel("Its name?").fill("Tide");
  await pick("Pool size?");
  await page.sees("Waits for Which database?");
  assert(await page.getByLabel("Pool size?").isDisabled());
  await eventually(() => result().answers[2].unconfirmed?.text === "Tide");
  assert.deepEqual([statuses(), result().notes], [["unanswered", "waiting", "unanswered"], []]);
  assert.deepEqual(await faults(page), []);

  await pick("Which database?");
  await page.getByRole("button", { name: "Send", exact: true }).dblclick();
  await page.shows("Pool size?");
  await page.press("Send");
  await page.sees("Nothing is entered yet.");
  await page.getByLabel("Pool size?").fill("4");
  await page.keys("Enter");
  await page.shows("Its name?");
  await page.press("Skip");
  await page.shows("Nothing is open");
  await page.press("Send note");
  await page.getByRole("navigation").getByText("keep it small").waitFor();
  assert.equal(await page.getByLabel("Note on the whole").inputValue(), "");
  assert.deepEqual(statuses(), ["answered", "answered", "skipped"]);
  assert.deepEqual(result().notes, ["keep it small"]);
  assert.equal(result().answers[0].selected[0].note, "for now");

  await pick("Which database?");
  await page.sees("You sent SQLite (for now)");
  await page.press("Clear");
  await page.getByRole("radio", { name: "Postgres" }).click();
  await page.press("Note");
  await page.getByLabel("Note on Which database?").fill("we grew");
  await page.keys("Enter");
  await page.sees("Note sent");
  const { selected, note } = result().answers[0];
  assert.deepEqual([selected[0].label, note], ["SQLite", "we grew"]);
  await page.press("Send");
  await page.sees("has changed since you sent 4");
  await page.sees("Which database? is now Postgres.");
  assert.deepEqual(statuses(), ["answered", "stale", "skipped"]);
  await page.press("Send");
  await page.shows("Nothing is open");
  assert.deepEqual([statuses(), page.errors], [["answered", "answered", "skipped"], []]);
});

test("new questions take neither focus nor keys, and the plan's path ends it", async (t) => {
  const { here, id, page, result, amend, pick } = await live(t, [DATABASE]);
  await page.getByLabel("Your own answer").pressSequentially("Duck");
  amend({ questions: [NAME] });
  await page.sees("2 open");
  await page.keyboard.type("DB");
  await page.keys("Enter");
  await page.shows("Its name?");
  assert.equal(result().answers[0].text, "DuckDB");
  amend({ withdraw: [{ id: "name", reason: "Marketing decides" }] });
  await page.sees("Withdrawn by shell: Marketing decides");
  await pick("Which database?");
  await page.press("Send");
  await page.shows("Nothing is open");

  await page.getByLabel("Note on the whole").pressSequentially("no ");
  amend({ converge: true });
  await page.shows("Write the plan?");
  await page.getByRole("button", { name: "Send", exact: true, disabled: false }).waitFor();
  await page.keyboard.type("cloud");
  await page.keys("Enter");
  await eventually(() => result().notes[0] === "no cloud");
  await page.getByRole("radio", { name: "No" }).press("Enter");
  await page.shows("The interview goes on");
  await pick("Plan");
  await page.send("Yes");
  await page.shows("Confirmed");
  const { plan } = amend({ plan: "# Queue" });
  await page.shows("The plan is written");
  assert.equal(await page.locator(".plan").textContent(), plan);

  const mirror = here.path(`~/querent/mirrors/${id}.html`);
  const saved = await here.visit(pathToFileURL(mirror).href);
  for (const words of [plan, "DuckDB", "no cloud", "Withdrawn by the agent: Marketing decides"])
    await saved.sees(words);
  const { request } = JSON.parse(here.run("check", here.run("export", id).trim()));
  assert.deepEqual(
    request.questions.map(({ id }) => id),
    ["db"],
  );
});

test("on a phone the question list folds away, and danger still needs its phrase", async (t) => {
  const drop = { header: "Drop", question: "Drop it?", type: "confirm", dangerous: true };
  const info = { type: "info", question: "Read this first" };
  const viewport = { width: 360, height: 640 };
  const { here, id, page, statuses, pick } = await live(t, [info, drop, DATABASE, NAME], {
    viewport,
  });
  await page.press("Got it");
  await page.send("Yes");
  await page.sees('Type "Drop" to confirm');
  await page.getByLabel("To confirm").fill("Drop");
  await page.press("All questions");
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), viewport.width);
  assert.deepEqual(await faults(page), []);
  assert.equal(statuses()[0], "unanswered");
  await page.getByLabel("To confirm").press("Enter");
  await page.shows("Which database?");

  await page.getByRole("radio", { name: "SQLite" }).click();
  here.attempt("answer", id, "db=Postgres");
  await page.shows("Its name?");
  await page.getByLabel("Its name?").fill("only a draft");
  await pick("By a script: Postgres");
  assert(!(await page.getByRole("navigation").getByRole("list").first().isVisible()));
  await page.press("All questions");
  await page.press("End the interview");
  await page.press("End it");
  await page.shows("Ended without a plan");
  assert.doesNotMatch(
    readFileSync(here.path(`~/querent/mirrors/${id}.html`), "utf8"),
    /only a draft/,
  );
});

test("keys whose field the agent takes away stay on the page, and choose nothing", async (t) => {
  const { page, amend, statuses, pick } = await live(t, [DATABASE, NAME]);
  await page.getByRole("radio", { name: "SQLite" }).click();
  await page.getByLabel("Clarification of SQLite").fill("for");
  amend({ questions: [{ ...DATABASE, question: "Which store?" }] });
  await page.getByRole("heading", { name: "Which store?" }).waitFor();
  await page.locator("[data-send]:not([aria-disabled=true])").waitFor();
  await page.keyboard.type("now\n");
  await page.keys("Control+Enter");
  const stray = page.getByLabel("These words are not sent");
  assert.equal(await stray.inputValue(), "now\n");

  await page.getByPlaceholder("Something else…").fill("files");
  await page.press("Note");
  await page.keyboard.type("keep them");
  amend({ withdraw: [{ id: "db", reason: "settled" }] });
  await page.sees("Withdrawn by");
  await page.keyboard.type("on disk");
  const shows = (texts) =>
    eventually(async () => `${await page.locator("blockquote").allTextContents()}` === texts);
  await shows("files,keep them,for");
  await page.reload();
  await pick("Words not sent");
  await shows("files,keep them,for");
  assert.equal(await stray.inputValue(), "now\non disk");
  assert.deepEqual([statuses(), await faults(page)], [["withdrawn", "unanswered"], []]);

  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.locator(".unsent").getByRole("button", { name: "Copy" }).first().click();
  await page.sees("Copied");
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), "files");
  await page.press("End the interview");
  await page.press("End it");
  await page.shows("Ended without a plan");
  await shows("files,keep them,for");
});

test("words for one question are not sent to the one that replaced it", async (t) => {
  const keep = { id: "a", question: "Keep?", options: ["Some", "All"] };
  const { page, result, amend, statuses, pick } = await live(t, [keep, NAME]);
  await page.keyboard.type("yes do it");
  await pick("Its name?");
  amend({ questions: [{ ...keep, question: "Delete?" }] });
  await pick("Delete?");
  await page.sees("Replaced by shell");
  await page.locator("blockquote", { hasText: "yes do it" }).waitFor();
  assert.equal(await page.getByPlaceholder("Something else…").inputValue(), "");
  await page.press("Discard the earlier words");
  await page.locator("blockquote").waitFor({ state: "detached" });

  await page.getByRole("radio", { name: "Some" }).focus();
  amend({ questions: [{ ...keep, question: "Delete for good?" }] });
  await page.shows("Delete for good?");
  await page.armed();
  await page.locator("[data-send]:not([aria-disabled=true])").waitFor();
  await page.keys("Enter");
  await page.sees("Not sent, because this question has changed.");
  assert.deepEqual(statuses(), ["unanswered", "unanswered"]);
  await page.keys("Enter");
  await eventually(() => statuses()[0] === "answered");
  assert.equal(result().answers[0].text, undefined);
});

test("over a slow link, typing on after a send stays off what was sent", async (t) => {
  const here = await home(t, "ui = 'inbox'");
  const parts = { id: "parts", question: "Parts?", type: "multi", options: ["Hull", "Mast"] };
  const questions = [DATABASE, NAME, { ...parts, recommended: "Hull" }];
  const { id } = here.leave({ wait: false, questions });
  const result = () => JSON.parse(here.attempt("show", id, "--json"));
  const link = here.link(id);
  const network = await proxy(t, here.port, { latency: 150 });
  const page = await here.visit(network.through(link));
  const sendable = () => page.locator("[data-send]:not([aria-disabled=true])").waitFor();
  await page.armed();
  await sendable();
  await page.keyboard.type("Duck\nTide");
  await page.shows("Its name?");
  // After a wait of over a second, which a busy machine can cause, they are kept apart instead.
  const boxes = page.locator(".words textarea, .stray-text textarea");
  const typed = () => boxes.evaluateAll((all) => all.map((it) => it.value).join(""));
  await eventually(async () => (await typed()) === "Tide");
  const { text, unconfirmed } = result().answers[0];
  assert.deepEqual([text, unconfirmed], ["Duck", undefined]);

  await page.getByLabel("Note on the whole").focus();
  await page.keyboard.type("one\ntwo\nthree");
  await eventually(() => result().notes.length === 2);
  assert.deepEqual(result().notes, ["one", "two"]);
  assert.equal(await page.getByLabel("Note on the whole").inputValue(), "three");

  await page.getByRole("navigation").getByRole("button", { name: "Parts?" }).click();
  await sendable();
  await page.keys("ArrowDown", "Enter");
  await page.getByRole("checkbox", { name: "Mast", checked: true }).waitFor();
  assert.equal(result().answers[2].status, "unanswered", "Enter ticks before it sends");
  await page.keys("Enter");
  await eventually(() => result().answers[2].selected?.length === 2);
});

test("Enter shows an option's earlier words before it sends them", async (t) => {
  const h = await home(t);
  const { id } = h.leave({ wait: false, questions: [DATABASE] });
  const page = await h.open(id);
  const words = page.getByRole("textbox", { name: "Clarification of SQLite" });
  await page.getByRole("radio", { name: "SQLite" }).click();
  await words.fill("for now");
  await page.getByRole("radio", { name: "Postgres" }).click();
  await page.sees("This will not be sent:");
  await page.keys("ArrowUp", "Enter");
  await page.getByText("This will not be sent:").waitFor({ state: "hidden" });
  await words.fill("for good");
  await words.press("Enter");
  await page.shows("Nothing is open");
  const events = h.run("events", id, "--no-follow");
  assert.match(events, /for good/);
  assert.doesNotMatch(events, /for now/);
});
