import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { test } from "node:test";
import { chromium } from "playwright-core";
import { BROWSER_ARGS, executablePath } from "./home.ts";
import { eventually, faults, home } from "./support.ts";

/** Like no known credential, so that masking cannot hide a leak. */
const [START, END] = ["zebraquartz", "violetfjord"];
const VALUE = `${START}-${END}`;
const KEY = { id: "key", type: "secret", question: "Stripe key", name: "KEY", into: ".env" };

/** The files under HOME that hold either half of the value, in either of Chromium's encodings. */
function holders(here) {
  const forms = [START, END].flatMap((it) => [Buffer.from(it), Buffer.from(it, "utf16le")]);
  return readdirSync(here.root, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .filter((path) => forms.some((form) => readFileSync(path).includes(form)))
    .map((path) => relative(here.root, path));
}

function stored(page) {
  return page.evaluate(() => JSON.stringify([{ ...localStorage }, { ...sessionStorage }]));
}

function paste(page, text) {
  return page.evaluate((it) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", it);
    const init = { clipboardData, bubbles: true, cancelable: true };
    document.activeElement.dispatchEvent(new ClipboardEvent("paste", init));
  }, text);
}

test("a secret is only at its destination, and not in the browser's profile", async (t) => {
  const here = await home(t, "", { QUERENT_LOG: "trace" });
  const job = await here.ask([KEY, { id: "why", question: "Why?" }]);
  const profile = await chromium.launchPersistentContext(here.path("~/profile"), {
    executablePath,
    args: BROWSER_ARGS,
  });
  here.contexts.push(profile);
  const page = await profile.newPage();
  await page.goto(here.link(job.id));
  const field = page.getByLabel("Stripe key");
  await page.getByText("Goes into ~/harbour/.env as KEY").waitFor();
  await field.fill(VALUE);
  assert.equal(await field.getAttribute("type"), "password");
  assert.deepEqual(await faults(page), []);

  await page.reload();
  await page.getByText("Goes into").click();
  assert.equal(await field.inputValue(), "");
  await page.keyboard.type(VALUE);
  await page.getByText("This may be a secret").waitFor();
  assert.doesNotMatch(await stored(page), /zebra/);

  await page.getByLabel("Why?").fill("because");
  await field.focus();
  await paste(page, `\r\n${VALUE}\r\n`);
  await page.getByRole("button", { name: "Submit" }).click();
  assert.match(
    await job.result(),
    /^Stripe key: saved the secret KEY in ".*"\nWhy\?: wrote "because"/,
  );
  await profile.close();
  assert.deepEqual(holders(here), ["harbour/.env"]);
  assert.equal(readFileSync(here.path(".env"), "utf8"), `KEY=${VALUE}\n`);
});

test("a refused value stays to be mended, and a cancel says what was saved", async (t) => {
  const here = await home(t);
  const job = await here.ask([KEY, { id: "pem", question: "Signing key", isSecret: true }, "Why?"]);
  const page = await here.open(job.id);
  await page.sees(".env as KEY");
  await page.sees("That file is private");
  await page.keyboard.type(`${VALUE}\${}`);
  await page.keys("Enter");
  await page.sees("would not all read this value back");
  await page.keys("Backspace", "Backspace", "Backspace", "Enter");
  await page.focusIs("Signing key");
  await paste(page, "one\ntwo");
  await page.keys("Enter");
  await page.focusIs("Why?");
  await paste(page, VALUE);
  await page.sees("so it was not pasted");

  await page.press("Cancel");
  await page.sees("A saved secret stays in its file.");
  await page.press("Cancel them");
  await page.sees("stays there although it is not sent");
  const [, own] = (await job.result()).match(/whole content of "(.*)"/);
  assert.equal(readFileSync(own, "utf8"), "one\ntwo\n");
  assert.deepEqual(holders(here), ["harbour/.env"]);
});

test("in a live interview, the rest of a secret does not reach the question that replaces it", async (t) => {
  const here = await home(t);
  const { id } = here.leave({ wait: false, questions: [KEY] });
  const page = await here.open(id);
  await page.keyboard.type(START);
  here.leave({ interview: id, questions: [{ id: "key", question: "Say it aloud" }] });
  await page.shows("Say it aloud");
  await page.keyboard.type(END);
  await page.keys("Enter");
  assert.equal(await page.getByLabel("Say it aloud").inputValue(), "");
  assert.doesNotMatch(await stored(page), /zebra|fjord/);

  here.leave({ interview: id, questions: [KEY] });
  await page.sees(".env as KEY");
  await page.getByLabel("Stripe key").fill(VALUE);
  await eventually(async () => {
    await page.keys("Enter");
    return here.attempt("show", id).includes("saved the secret KEY");
  });
  await page.sees("Nothing is open");
  assert.equal(await page.getByText("This may be a secret").isVisible(), false);
  assert.deepEqual(holders(here), ["harbour/.env"]);
});
