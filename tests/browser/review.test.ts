import assert from "node:assert/strict";
import { test } from "node:test";
import { DIFF, longDiff, PLAN } from "./documents.ts";
import { eventually, faults, home } from "./support.ts";

const REVIEW = { id: "go", type: "review", question: "Go ahead?" };

const line = (page, text) => page.locator(".cell", { hasText: text }).last();
const verdict = (page, name) => page.getByRole("radio", { name });
const cursorIs = (page, text) => page.locator(".cursor", { hasText: text }).first().waitFor();

async function commentsOf(asker) {
  const [answer] = JSON.parse(await asker.result()).answers;
  const place = ({ file, side, line, endLine }) => [file, side, line, endLine].filter(Boolean);
  const comments = answer.comments.map((it) => `${place(it).join(" ")}: ${it.text}`);
  return [answer.selected[0].value, ...comments];
}

function isInWindow(element) {
  const { x, y, height } = element.getBoundingClientRect();
  return element.contains(document.elementFromPoint(x + 20, y + height / 2));
}

test("comments on a rendered plan point at its source lines, and only a verdict sends them", async (t) => {
  const here = await home(t);
  const asker = await here.ask({ ...REVIEW, context: PLAN }, "--json");
  const page = await here.open(asker.id);
  await page.sees("https://example.com/hidden");
  await page.keys("End", "ArrowDown", "Enter", "Enter", "Enter", "Escape", "Control+Enter");
  await page.sees("1 unanswered");
  assert.equal(await page.getByRole("radio", { checked: true }).count(), 0);
  await page.press("Go back");

  await line(page, "They live").click();
  await page.keyboard.type("/today, in\nSince when?\n]");
  await cursorIs(page, "Steps");
  await page.keys("ArrowDown", "Shift+ArrowDown");
  await page.keyboard.type("(Which index?)");
  await page.keys("Control+Enter");
  await line(page, "Redis").locator(".gutter").click();
  await page.keyboard.type("Too fast\n/drop t\nKeep");
  await eventually(() => here.attempt("show", asker.id).includes("Keep"));
  await page.reload();
  await page.focusIs("Comment on line 19");
  await page.keyboard.type(" it\n<");
  await page.keys("Delete");
  await page.press("Restore the comment on line 15");
  await page.press("Delete the comment on line 4");
  await page.press("Edit the comment on line 15");
  await page.getByRole("button", { name: "Comment", exact: true }).dblclick();
  await page.keyboard.type("?");
  assert.deepEqual(await faults(page), []);
  await page.press("Source");
  await page.sees("| Redis | 0.3 ms |");

  await page.press("Submit");
  await page.locator(".problem", { hasText: "Choose Approve or Request changes." }).waitFor();
  await page.focusIs("Request changes");
  await verdict(page, "Approve").click();
  await page.locator(".form-end", { hasText: "Approve" }).waitFor();
  await page.press("Submit");
  const sent = ["approve", "8 9: (Which index?)", "15: Too fast?", "19: Keep it"];
  assert.deepEqual(await commentsOf(asker), sent);

  await page.press("Correct an answer");
  await page.press("Delete the comment on line 19");
  await page.press("Submit");
  await page.sees("has not heard");
  await page.press("History");
  await page.getByRole("searchbox").fill("which index");
  await page.locator("details[open]", { hasText: "lines 8-9" }).waitFor();
  assert.equal(await page.locator("details .sent-note").count(), 2);
});

test("rendering hides no words of a fence, an image or a link", async (t) => {
  const here = await home(t);
  const context =
    "```sh then drop it\nls\n```\n\n![wipe all](x.png)\n\n[good](https://evil.example/)";
  const page = await here.open((await here.ask({ ...REVIEW, context })).id);
  await page.sees("then drop it");
  await page.locator(".cell", { hasText: "x.png" }).filter({ hasText: "wipe all" }).waitFor();
  await page.getByRole("link", { name: "good (https://evil.example/)" }).waitFor();
});

test("a comment may begin with a sign that jumps", async (t) => {
  const here = await home(t);
  const asker = await here.ask({ ...REVIEW, context: PLAN }, "--json");
  const page = await here.open(asker.id);
  await page.sees("https://example.com/hidden");
  await line(page, "Redis").click();
  await page.keyboard.type("[nit] Too fast\n");
  await line(page, "They live").click();
  await page.keyboard.type("> Why?\n");
  await verdict(page, "Approve").click();
  await page.press("Submit");
  assert.deepEqual(await commentsOf(asker), ["approve", "3: > Why?", "15: [nit] Too fast"]);
});

test("a diff is side by side or unified, and its comments outlast an outage", async (t) => {
  const here = await home(t);
  const asker = await here.ask({ ...REVIEW, context: DIFF }, "--json");
  const page = await here.open(asker.id, { colorScheme: "dark" });
  const phone = await here.open(asker.id, {
    viewport: { width: 390, height: 844 },
    hasTouch: true,
  });
  const pair = page.locator(".sides", { hasText: "retries(3)" });
  await pair.locator("[data-token=keyword]").first().waitFor();
  assert.deepEqual(await pair.locator("mark").allTextContents(), ["3", "30"]);
  assert.equal(await phone.locator(".sides").count(), 0);
  await page.sees("renamed from old.md");

  await page.route("**/api/interviews/**", (route) => route.abort());
  await line(page, "retries(3)").locator(".gutter").dragTo(line(page, "audit").locator(".gutter"));
  await page.getByLabel("Comment on old lines 11-12").waitFor();
  await page.keyboard.type("Keep the audit\n}}");
  await page.sees("kept in this browser");
  assert.equal(await page.locator("p.place").innerText(), "run.sh");
  await page.unroute("**/api/interviews/**");
  await phone.sees("Keep the audit");

  await line(phone, "set -e").tap();
  for (const name of ["More controls", "Range"]) await phone.getByRole("button", { name }).tap();
  await line(phone, "cargo run").tap();
  await phone.press("Comment");
  await phone.keyboard.type("Add a shebang");
  await page.sees("Add a shebang");
  assert.deepEqual([await faults(page), await faults(phone)], [[], []]);
  await page.getByRole("list", { name: "Files" }).getByText("db.rs").click();
  await cursorIs(page, "src/db.rs");
  await page.keys("Tab", "Space", "Control+Enter");
  assert.deepEqual(await commentsOf(asker), [
    "request_changes",
    "src/db.rs old 11 12: Keep the audit",
    "run.sh new 1 2: Add a shebang",
  ]);
});

test("a long diff in a live interview keeps its place, and a request for changes asks for which", async (t) => {
  const here = await home(t, "ui = 'inbox'");
  const questions = [{ ...REVIEW, context: longDiff(30) }, "Why?"];
  const { id } = here.leave({ wait: false, questions });
  const page = await here.open(id);
  await page.keyboard.type('/file_21, "part 5\n');
  const found = line(page, 'file_21, "part 5", 3)');
  await eventually(() => found.evaluate(isInWindow));
  assert((await page.locator(".cell").count()) < 1000);
  await page.getByRole("button", { name: "src/file21.rs" }).waitFor();
  for (const name of ["Why?", "Go ahead?"])
    await page.getByRole("navigation").getByRole("button", { name }).click();
  await eventually(() => found.evaluate(isInWindow));

  await page.press("Verdict");
  await page.focusIs("Approve");
  await page.keys("ArrowDown", "Space");
  await page.getByPlaceholder("What should change?").and(page.locator(":focus")).waitFor();
  await page.sees("Say what should change.");
  await page.press("Send");
  await page.locator(".problem", { hasText: "Say what should change." }).waitFor();
  await page.getByLabel("Comment on the whole").fill("Split it up");
  await page.getByText("Say what should change.").waitFor({ state: "detached" });
  await page.press("Send");
  await page.shows("Why?");
  assert.match(here.attempt("show", id), /Request changes, wrote "Split it up"/);
});

test("a long context or preview opens in the reader, which keeps its place and answers nothing", async (t) => {
  const here = await home(t);
  const part = (_, at) => `## Part ${at}\n\nIt is about <b>thing</b> ${at}.\n`;
  const context = Array.from({ length: 40 }, part).join("\n");
  const options = [{ label: "Patch", preview: `~~~diff\n${longDiff(2)}~~~` }, "Wait"];
  const { id } = await here.ask({ question: "How?", context, options });
  const page = await here.open(id);
  await page.press("Open in the reader: The context of How?");
  await cursorIs(page, "Part 0");
  await page.keyboard.type("part 30\n");
  await page.keys("Enter", "Control+Enter", "Escape");
  const found = line(page, "Part 30");
  await eventually(() => found.evaluate(isInWindow));
  assert.deepEqual(await faults(page, "dialog"), []);
  await page.keys("Escape");
  await page.focusIs("The context of How?");

  await page.press("Open in the reader: The preview of Patch");
  await page.getByRole("list", { name: "Files" }).getByText("file1.rs").click();
  await cursorIs(page, "src/file1.rs");
  await page.press("Close");
  await page.press("Open in the reader: The context of How?");
  await eventually(() => found.evaluate(isInWindow));
  assert.equal(await page.locator("[aria-checked=true], .stray-text:visible").count(), 0);
  here.run("answer", id, "q1=Wait");
  await page.locator("dialog").waitFor({ state: "detached" });
});
