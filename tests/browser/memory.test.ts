import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import { COLOUR, eventually, faults, home } from "./support.ts";

const QUESTIONS = { title: "Hull", questions: [COLOUR, { id: "why", question: "Why?" }] };
/** In a GitHub token's shape. */
const KEY = `ghp_${"a1B2c3D4e5F6".repeat(3)}`;

async function decide(here, colour, why) {
  const job = await here.ask(QUESTIONS);
  const page = await here.open(job.id);
  await page.getByRole("radio", { name: colour }).click();
  await page.getByLabel("Why?").fill(why);
  await page.keys("Control+Enter");
  await job.result();
  await page.close();
  return job.id;
}

test("an earlier answer shows and is not chosen; the history searches; forgetting ends both", async (t) => {
  const here = await home(t);
  here.project = "lighthouse";
  here.write(".git/HEAD", "ref: refs/heads/main\n");
  await decide(here, "Red", "seen from afar");
  here.project = "harbour";
  const earlier = await decide(here, "Blue", "the <b>sea</b>");
  const manual = here.run("export", earlier).trim();

  const page = await here.open((await here.ask(QUESTIONS)).id);
  const [{ date }] = JSON.parse(here.run("log", "--json"));
  await page.getByRole("radio", { name: `Blue You chose this on ${date}` }).waitFor();
  await page.sees(`On ${date} you answered “the <b>sea</b>”`);
  assert.equal(await page.locator(".badge.earlier").count(), 1);
  await page.sees("0 of 2 answered");
  await page.getByLabel("Why?").fill("kept");

  await page.press("History");
  const lists = (...answers) =>
    eventually(
      async () =>
        `${(await page.locator(".history .label").allInnerTexts()).sort()}` === `${answers}`,
    );
  await lists("Blue", "“the <b>sea</b>”");
  await page.press("All projects");
  await lists("Blue", "Red", "“seen from afar”", "“the <b>sea</b>”");
  assert.deepEqual(await faults(page), []);
  await page.getByRole("searchbox").fill('hull "AFA');
  await page.sees("No decision holds those words.");
  await page.getByRole("searchbox").fill("hull AFA");
  await lists("“seen from afar”");
  await page.press("History");
  assert.equal(await page.getByLabel("Why?").inputValue(), "kept");

  const snapshots = () =>
    readdirSync(here.path("~/querent/snapshots")).filter((it) => it.includes("harbour"));
  assert.equal(snapshots().length, 2);
  here.run("forget", earlier);
  assert.deepEqual(snapshots(), [manual.split("/").at(-2)]);
  await eventually(async () => (await page.locator(".earlier").count()) === 0);
});

test("the history shows the answers that one replaced, oldest first", async (t) => {
  const here = await home(t, "ui = 'inbox'");
  const questions = [
    { id: "port", question: "Which port?", options: ["Oslo", "Bergen", "Hull"] },
    { id: "day", question: "Which day?", options: ["Monday", "Friday"] },
  ];
  const { id } = here.leave({ title: "Voyage", wait: false, questions });
  const page = await here.open(id);
  for (const [question, name] of [
    ["Which port?", "Oslo"],
    ["Which port?", "Bergen"],
    ["Which port?", "Hull"],
    ["Which day?", "Friday"],
  ]) {
    await page.getByRole("navigation").getByRole("button", { name: question }).click();
    await page.getByRole("radio", { name }).click();
    await page.press("Send");
    await page.getByRole("radio", { name }).waitFor({ state: "detached" });
  }
  await eventually(() => here.run("log").includes("Friday"));
  await page.press("History");
  const changes = (question) =>
    page.locator(".history li", { hasText: question }).locator(".changed-from");
  assert.equal(await changes("Which port?").innerText(), "Changed from: Oslo → Bergen");
  await page.locator(".history .label", { hasText: "Friday" }).waitFor();
  assert.equal(await changes("Which day?").count(), 0);
  assert.deepEqual(await faults(page), []);
});

test("the history names a damaged interview and lists the others", async (t) => {
  const here = await home(t);
  await decide(here, "Red", "sound");
  const broken = await decide(here, "Blue", "spoilt");
  await here.damage(broken);
  const page = await here.open((await here.ask(QUESTIONS)).id);
  await page.press("History");
  await page.sees(`querent forget ${broken}`);
  assert.ok((await page.locator(".history .label").allInnerTexts()).includes("“sound”"));
});

test("forgetting an interview deletes its recovery file", async (t) => {
  const here = await home(t);
  const job = await here.ask(QUESTIONS, "--timeout", "1");
  await job.result();
  const files = () => readdirSync(here.path("~/querent/recovery"));
  assert.equal(files().length, 1);
  here.run("forget", job.id);
  assert.deepEqual(files(), []);
});

test("the history reads forwards, finds a note on the whole, and Back returns to the same place", async (t) => {
  const here = await home(t, "ui = 'inbox'");
  const live = here.leave({
    wait: false,
    questions: [{ question: "Port?", options: ["Oslo", "Hull"] }],
  });
  const page = await here.open(live.id);
  await page.send("Oslo");
  await page.getByLabel("Note on the whole").fill(`mind the Tide, ${KEY}`);
  await page.press("Send note");
  await eventually(() =>
    here.attempt("log", "tide").includes('Note on the whole: "mind the Tide, [masked]"'),
  );

  assert.equal(here.run("log", "--json", KEY.slice(4, 20)).trim(), "[]");

  const [sent, open] = [QUESTIONS, { questions: [..."ABCDEFGHIJKL"].map((it) => `${it}?`) }].map(
    (request) => here.leave(request).id,
  );
  await page.goto(here.link(sent));
  await page.getByRole("radio", { name: "Red" }).click();
  await page.getByLabel("Why?").fill("rust");
  await page.getByLabel("Note on the whole").fill("ask Dana");
  await page.press("Submit");
  await page.sees("Submitted");
  await page.goto(here.link(open));
  const field = page.getByLabel("J?", { exact: true });
  await field.fill("half");
  const place = await field.boundingBox();

  // Playwright's own click would scroll the page first.
  const { x, y } = await page.getByRole("button", { name: "History" }).boundingBox();
  await page.mouse.click(x + 5, y + 5);
  await page.getByRole("searchbox").fill("dana");
  const listed = () => page.locator(".history :is(.label, .sent-note)").allTextContents();
  await eventually(async () => `${await listed()}` === "Red,“rust”,Note on the wholeask Dana");
  await page.goBack();
  await page.focusIs("J?");
  await page.keyboard.type("way");
  assert.deepEqual([await field.inputValue(), await field.boundingBox()], ["halfway", place]);
  await page.goForward();
  assert.equal(await page.getByRole("searchbox").inputValue(), "dana");
});
