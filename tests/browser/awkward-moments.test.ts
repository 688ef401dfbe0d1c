/** What is entered at an awkward moment is kept. The simulation found each of these. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, home, keptInBrowser, png, proxy } from "./support.ts";

test("typing goes on in its field after a click has closed a dialog", async (t) => {
  const h = await home(t);
  const asker = await h.ask(["Why?", "How?"]);
  const page = await h.open(asker.id);
  await page.keyboard.type("it calm");
  await page.keys(...Array(4).fill("ArrowLeft"), "Escape");
  await page.press("Keep answering");
  await page.keyboard.type("is ");
  assert.equal(await page.getByRole("textbox", { name: "Why?" }).inputValue(), "it is calm");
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
