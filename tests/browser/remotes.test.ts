// Another machine's questions in the form.

import assert from "node:assert/strict";
import { readFileSync, rmSync } from "node:fs";
import { test } from "node:test";
import { COLOUR, eventually, home, png, remoteOf } from "./support.ts";

test("images go both ways, and words outlive the link and the server", async (t) => {
  const here = await home(t);
  const far = await remoteOf(t, here, "box");
  far.write("map.png", png(30, 20));
  const { id } = far.leave([
    { question: "Why?", context: "![The map](map.png)" },
    { question: "A screenshot?", type: "image" },
    { question: "Which size?", options: ["Small", "Large"] },
  ]);
  const page = await here.open(`box:${id}`);
  const map = page.getByRole("img", { name: "The map" });
  await eventually(() => map.evaluate((image) => image.naturalWidth === 30));
  assert.equal(await page.getByTitle("Machine").textContent(), "box");
  const shot = { name: "shot.png", mimeType: "image/png", buffer: png(8, 8) };
  await page.locator("input[type=file]").last().setInputFiles(shot);
  await eventually(() => far.run("show", id).includes("shot.png"));

  far.write("~/down", "");
  process.kill(Number(readFileSync(far.path("~/link.pid"), "utf8")), "SIGKILL");
  await page.sees("box is offline");
  const why = page.getByRole("textbox", { name: "Why?", exact: true });
  const isKept = (reply) => reply.ok() && reply.request().postData()?.includes("because");
  // A choice that the far side cannot take yet holds up no words behind it.
  await page.getByRole("radio", { name: "Large" }).click();
  await page.getByText("not waiting right now").waitFor({ state: "hidden" });
  await Promise.all([page.waitForResponse(isKept), why.fill("because")]);
  process.kill(here.server().pid, "SIGKILL");
  await page.sees("The server cannot be reached.");
  here.link();
  here.leave(COLOUR);
  await page.getByRole("button", { name: "1 more" }).waitFor();
  assert.equal(await why.inputValue(), "because");

  rmSync(far.path("~/down"));
  await eventually(() => far.run("show", id).includes("because"));
  await page.getByText("box is offline").first().waitFor({ state: "hidden" });
  await page.press("Submit");
  await eventually(() => JSON.parse(far.run("show", id, "--json")).status === "submitted");
  const [words, image, size] = JSON.parse(far.run("show", id, "--json")).answers;
  assert.deepEqual([words.text, size.selected[0].label], ["because", "Large"]);
  assert.deepEqual(readFileSync(image.attachments[0]), shot.buffer);
  assert.deepEqual(page.errors, []);
});
