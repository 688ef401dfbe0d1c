// Images on their way over a slow link, and paths that are only typed.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { test } from "node:test";
import { COLOUR, eventually, home, keptInBrowser, png, proxy } from "./support.ts";

/** Bytes after its end make a file large, and cost no time to decode. */
const PHOTO = Buffer.concat([png(40, 30), Buffer.alloc(400_000)]);
const SHOT = { id: "shot", question: "Shot?", type: "image" };

const file = (name, buffer) => ({ name, mimeType: "image/png", buffer });
const pick = (page, ...files) => page.locator("input[type=file]").first().setInputFiles(files);
const card = (page, name) => page.locator(".card", { has: page.getByRole("heading", { name }) });
const names = (answer) => answer.attachments?.map((path) => basename(path));

/** Opens an interview over a link with latency, on which uploads wait until they are released. */
async function openSlowly(t, h, id) {
  const network = await proxy(t, h.port, { latency: 150 });
  const page = await h.visit(network.through(h.link(id)));
  await page.armed();
  let gate = Promise.withResolvers();
  await page.route("**/uploads/**", (route) =>
    gate.promise.then(() => route.continue()).catch(() => {}),
  );
  page.release = () => gate.resolve();
  page.hold = () => (gate = Promise.withResolvers());
  return [page, network];
}

test("an image outlives an outage and a reload, and Submit waits for it", async (t) => {
  const h = await home(t);
  const asker = await h.ask([SHOT, COLOUR], "--json");
  const [page, network] = await openSlowly(t, h, asker.id);
  network.drop();
  await page.sees("The server cannot be reached.");
  await pick(page, file("photo.png", PHOTO), file("mistake.png", png(2, 2)));
  await page.sees("Waiting to upload");
  await page.press("Submit");
  await page.sees("Not sent, because photo.png has not arrived.");
  await eventually(async () => (await keptInBrowser(page)) === 2);

  network.restore();
  await page.reload();
  await page.armed();
  await page.press("Remove mistake.png");
  await card(page, "Which colour?").evaluate(
    (element, bytes) => {
      const clipboardData = new DataTransfer();
      clipboardData.items.add(new File([new Uint8Array(bytes)], "pasted.png"));
      element.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
    },
    [...png(3, 3)],
  );
  await card(page, "Which colour?").getByRole("button", { name: "Chat about this" }).click();
  await page.getByRole("progressbar", { name: "Upload of photo.png" }).waitFor();

  await page.press("Submit");
  await page.sees("Sending as soon as 2 images have arrived.");
  await page.getByLabel("Note on the whole").fill("wait");
  await page.sees("Not sent, because something was changed meanwhile.");
  await page.press("Submit");
  await page.sees("Sending as soon as");
  page.release();

  const [shot, colour] = JSON.parse(await asker.result()).answers;
  assert.deepEqual(
    [names(shot), names(colour), colour.status],
    [["photo.png"], ["pasted.png"], "discuss"],
  );
  assert.deepEqual(readFileSync(shot.attachments[0]), PHOTO);
  await eventually(async () => (await keptInBrowser(page)) === 0);
  assert.deepEqual(page.errors, []);
});

test("a live Send waits for its image, and forgetting reaches the browser", async (t) => {
  const h = await home(t);
  const { id } = h.leave({
    wait: false,
    questions: [SHOT, { ...SHOT, id: "b", question: "More?" }],
  });
  const [page] = await openSlowly(t, h, id);
  await pick(page, file("photo.png", PHOTO));
  await page.press("Send");
  await page.sees("Sending as soon as photo.png has arrived.");
  page.release();
  await page.shows("More?");
  assert.match(h.attempt("show", id), /^Shot\?.*: attached ".*photo\.png"$/m);

  page.hold();
  await pick(page, file("late.png", png(2, 2)));
  await eventually(async () => (await keptInBrowser(page)) === 1);
  await page.press("History");
  await page.locator(".history").getByText("1 image").waitFor();
  h.run("forget", id);
  await page.sees("No decisions yet.");
  await eventually(async () => (await keptInBrowser(page)) === 0);
});

test("each bad file is named, a typed path is a draft, and a skip stays a skip", async (t) => {
  const h = await home(t);
  h.write("good.png", png(2, 2));
  h.write("cut.png", png(9, 9).subarray(0, 50));
  h.write("huge.png", Buffer.concat([png(2, 2), Buffer.alloc(32 << 20)]));
  h.write("last.png", png(3, 3));
  const asker = await h.ask([SHOT, { ...SHOT, id: "other", question: "Other?" }], "--json");
  const page = await h.open(asker.id);
  await pick(page, ...["good", "cut", "huge", "last"].map((name) => h.path(`${name}.png`)));
  await page.sees("huge.png is larger than 32 MB. cut.png is cut off");

  const path = page.getByLabel("Path of an image for Other?");
  await path.fill("cut.png good.png gone.png");
  await path.press("Enter");
  await page.sees(/cut\.png is cut off.* There is no file at "gone\.png"/);
  await card(page, "Other?").getByRole("button", { name: "Remove good.png" }).click();
  await eventually(async () => (await path.inputValue()) === "cut.png\ngone.png");
  await path.fill("last.png");
  await page.reload();
  await page.armed();
  assert.equal(await path.inputValue(), "last.png");

  await card(page, "Other?").getByRole("button", { name: "Skip" }).click();
  await page.locator(".uploading").first().waitFor({ state: "detached" });
  await page.press("Submit");
  const [shot, other] = JSON.parse(await asker.result()).answers;
  assert.deepEqual(
    [names(shot), other.status, names(other)],
    [["good.png", "last.png"], "skipped", undefined],
  );
  await page.locator("blockquote", { hasText: "last.png" }).waitFor();
});

test("a late image is not taken for the one of its name that was sent", async (t) => {
  const h = await home(t);
  const asker = await h.ask(SHOT);
  const network = await proxy(t, h.port);
  const page = await h.visit(network.through(h.link(asker.id)));
  // A browser gives every pasted image this name.
  const pickOfWidth = (width) =>
    page
      .locator("input[type=file]")
      .setInputFiles({ name: "image.png", mimeType: "image/png", buffer: png(width, 2) });
  await pickOfWidth(2);
  await page.locator(".thumbnails li:not(.uploading)").waitFor();
  await eventually(async () => (await keptInBrowser(page)) === 0);
  network.hang();
  await page.press("Submit");
  await pickOfWidth(3);
  await eventually(() => keptInBrowser(page));
  network.restore();
  await page.sees("image.png was not sent");
  await page.reload();
  await page.sees("image.png was not sent");
});

test("an image that comes too late outlives a reload, and goes after a reopening", async (t) => {
  const h = await home(t);
  const asker = await h.ask({ question: "Shot?", type: "image" });
  const network = await proxy(t, h.port);
  const page = await h.visit(network.through(h.link(asker.id)));
  await page.press("Cancel");
  network.hang();
  await page.press("Cancel them");
  const image = { name: "hull.png", mimeType: "image/png", buffer: png(2, 2) };
  await page.locator("input[type=file]").setInputFiles(image);
  await page.locator(".uploading").waitFor();
  network.restore();
  await page.sees("hull.png was not sent");
  await eventually(() => keptInBrowser(page));
  await page.reload();
  await page.sees("hull.png was not sent");
  await page.press("Reopen");
  await page.press("Submit");
  await page.shows("Submitted");
  assert.match(h.run("show", asker.id), /hull\.png/);
});

test("a comment that is begun while Submit waits for an image holds the submit back", async (t) => {
  const h = await home(t);
  const asker = await h.ask([SHOT, { type: "review", question: "Go ahead?", context: "A plan" }]);
  const [page] = await openSlowly(t, h, asker.id);
  await page.getByRole("radio", { name: "Approve" }).click();
  await pick(page, file("photo.png", PHOTO));
  await page.press("Submit");
  await page.sees("Sending as soon as");
  await page.locator(".document .gutter").click();
  await page.getByLabel("Comment on line 1", { exact: true }).fill("Wait, not");
  await page.sees("Not sent, because something was changed meanwhile.");
});
