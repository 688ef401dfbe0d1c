import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { COLOUR, eventually, home, png, RICH } from "./support.ts";

test("every kind of content is shown, and the form is answered by keyboard alone", async (t) => {
  const h = await home(t);
  h.write("shot one.png", png(4, 4));
  const asker = await h.ask(RICH);
  const page = await h.open(asker.id);
  await eventually(() =>
    page.getByAltText("A diagram").evaluate((image) => image.naturalWidth > 100),
  );
  await page.locator("summary", { hasText: "Data" }).waitFor();
  assert.equal(await page.locator("tr.marked").innerText(), "SQLite\t0.1 ms\tnone");
  assert.equal(await page.locator(".line.marked").getAttribute("data-number"), "12");
  assert.equal(await page.locator("[data-token=keyword]").first().innerText(), "export");
  assert.match(await page.locator(".line.added").innerText(), /^\+ {2}return await retry/);
  assert.equal(await page.locator(".markdown strong").innerText(), "ten times");
  await page.sees("- Tides load **ten times** faster");
  await page.sees("src/tides.ts:10-13");
  await page.frameLocator("iframe >> nth=0").getByRole("img", { name: "A wave" }).waitFor();
  await page.frameLocator("iframe >> nth=1").getByText("High tide").waitFor();
  const box = (selector) => page.locator(selector).first().boundingBox();
  assert((await box("table")).x > (await box(".choices")).x + 200, "the table is at the side");
  assert((await box("canvas")).y > (await box(".multi .choices")).y, "the chart is below");

  await page.keys("ArrowDown", "Space", "Tab");
  await page.keyboard.type("one replica");
  await page.keys("Enter");
  await page.focusIs("With a growing pause");
  await page.keys("Enter");
  await page.focusIs("Alerts");
  await page.keys("Space", "ArrowDown", "ArrowDown", "Enter");
  await page.keyboard.type("maps");
  await page.keys("Control+ArrowRight", "Control+ArrowRight");
  await page.keyboard.type("Two\nlines");
  await page.keys("Control+ArrowRight", "ArrowDown");
  await page.keyboard.type("shot\\ one.png\n");
  await page.sees("shot-one.png");
  await page.keys("Control+Enter");

  const lines = (await asker.result()).split("\n");
  assert.deepEqual(lines.slice(0, 5), [
    'Storage: Redis (clarified: "one replica")',
    "Retries: With a growing pause",
    'Scope: Charts, Export, wrote "maps"',
    "Which indentation?: Two spaces (preselected, and left as it was)",
    'Release notes: wrote "Two\\nlines"',
  ]);
  assert.match(lines[5], /^Banner: attached ".*shot-one\.png"$/);
  assert.equal(lines.length, 6);
  await page.sees("Saved, and delivered to shell.");
  assert.deepEqual(page.errors, []);
  assert(
    page.asked.every((it) =>
      it.url().replace("blob:", "").startsWith(`http://127.0.0.1:${h.port}/`),
    ),
  );
});

test("every other way to answer that the panel has", async (t) => {
  const h = await home(t);
  const asker = await h.ask([
    { ...COLOUR, recommended: "Red" },
    { question: "Shade?", when: { id: "colour", is: "Red" } },
    { question: "Pool?", type: "number", min: 1, max: 9, default: 4 },
    { question: "Who?", options: [{ label: "A team", requiresText: true }] },
    { question: "Extras?", type: "multi", options: ["x"], recommended: "x" },
    { question: "Pier?", options: Array.from({ length: 30 }, (_, n) => `Pier ${n}`) },
    "Skip me?",
    "Chat?",
    { question: "Drop?", header: "Wipe DB", type: "confirm", dangerous: true },
  ]);
  const page = await h.open(asker.id);
  const card = (text) => page.locator(".card", { has: page.getByRole("heading", { name: text }) });
  await page.sees("Shade?");
  await page.keyboard.type("teal");
  await card("Shade?").waitFor({ state: "detached" });
  await card("Pool?").getByRole("textbox").fill("12");
  await page.sees("12 is out of range: enter a number from 1 to 9.");
  await page.keys("ArrowDown");
  await eventually(async () => (await card("Pool?").getByRole("textbox").inputValue()) === "9");
  await card("Who?").getByRole("radio").click();
  await card("Extras?").getByRole("button", { name: "None of these" }).click();
  await page.getByPlaceholder("Filter").fill("r 27");
  await card("Pier?").getByRole("radio").click();
  await card("Skip me?").getByRole("button", { name: "Skip" }).click();
  await card("Skip me?").getByRole("button", { name: "Note" }).click();
  await page.keyboard.type("later");
  await card("Chat?").getByRole("button", { name: "Chat about this" }).click();
  await card("Drop?").getByRole("radio", { name: "Yes" }).click();
  await page.getByLabel("To confirm, type Wipe DB").fill("yes");
  await page.getByLabel("Note on the whole").fill("thanks");

  await page.keys("Control+Enter");
  await page.sees('This is dangerous. Type "Wipe DB" to confirm.');
  await page.focusIs("Details of A team");
  assert.equal(h.pending().length, 1);
  await page.keyboard.type("ops");
  await page.getByLabel("To confirm, type Wipe DB").fill("Wipe DB");
  await page.keys("Control+Enter");
  assert.deepEqual((await asker.result()).split("\n"), [
    'Which colour?: wrote "teal"',
    "Shade?: not asked",
    "Pool?: 9",
    'Who?: A team, wrote "ops"',
    "Extras?: none of the options",
    "Pier?: Pier 27",
    'Skip me?: skipped (note: "later")',
    "Chat?: wants to talk about this first",
    "Wipe DB: Yes",
    'Note on the whole: "thanks"',
  ]);
});

test("images come by picker, drop and clipboard, are judged by their bytes, and are scaled to fit", async (t) => {
  const h = await home(t);
  const asker = await h.ask([{ question: "Shot?", type: "image" }, COLOUR], "--json");
  const page = await h.open(asker.id);
  const pick = (name, buffer) =>
    page.locator("input[type=file]").setInputFiles({ name, mimeType: "image/png", buffer });
  await pick("fake.png", Buffer.from("<svg onload=alert(1)>"));
  await page.sees("fake.png is not a PNG, JPEG, GIF or WebP image.");
  await pick("wide.png", png(8192, 20));
  await page.sees("wide.png was too large, and was scaled down to 4096x10.");
  for (const [type, side] of [
    ["drop", 2],
    ["paste", 3],
    ["drop", 4],
  ]) {
    const give = (card, [type, name, bytes]) => {
      const data = new DataTransfer();
      data.items.add(new File([new Uint8Array(bytes)], name));
      const init = { bubbles: true, dataTransfer: data, clipboardData: data };
      card.dispatchEvent(new (type === "drop" ? DragEvent : ClipboardEvent)(type, init));
    };
    await page
      .locator(".card.single")
      .evaluate(give, [type, `${type}${side}.png`, [...png(side, side)]]);
    await page.sees(`${type}${side}.png`);
  }
  await page.getByRole("button", { name: "Remove drop4.png" }).click();
  await eventually(() =>
    page
      .locator(".thumbnails img")
      .first()
      .evaluate((image) => image.naturalWidth === 4096),
  );
  await page.getByRole("radio", { name: "Blue" }).click();
  await page.getByRole("button", { name: "Submit" }).click();
  const [shot, colour] = JSON.parse(await asker.result()).answers;
  assert.equal(readFileSync(shot.attachments[0]).readUInt32BE(16), 4096);
  assert.deepEqual(
    colour.attachments.map((path) => readFileSync(path)),
    [png(2, 2), png(3, 3)],
  );
  assert.equal(colour.selected[0].label, "Blue");
});

test("a broken block shows its source and the error", async (t) => {
  const h = await home(t);
  h.write("real.png", png(7, 7));
  const context = [
    "```mermaid\ngraph LR\n A -->> ((\n```",
    "```chart\n{not json\n```",
    '```chart\n{"type": "nonesuch", "data": {"datasets": [{"data": [1]}]}}\n```',
    '```chart\n{"type": "bar", "data": {"datasets": [{"data": {"width": 3, "length": 2000}}]}}\n```',
    `![gone](gone.png) ![bad](data:image/png;base64,AAAA) ![real](real.png) ![inline](data:image/png;base64,${png(9, 9).toString("base64")})`,
  ].join("\n\n");
  const page = await h.open((await h.ask({ ...COLOUR, context })).id);
  await eventually(async () => (await page.locator(".broken").count()) === 5);
  const broken = await page.locator(".broken").allInnerTexts();
  assert.match(broken[0], /^This diagram cannot be shown: .+A -->> \(\(/s);
  assert.match(broken[1], /JSON.+\{not json/s);
  assert.match(broken[2], /nonesuch" is not a registered/);
  assert.match(broken[3], /no such file.+gone\.png/s);
  const rows = await page.locator(".drawing tbody tr").allTextContents();
  assert.deepEqual(rows, ["width3", "length2000"], "data by name is no list");
  for (const [alt, side] of [
    ["real", 7],
    ["inline", 9],
  ]) {
    await eventually(
      async () => (await page.getByAltText(alt).evaluate((image) => image.naturalWidth)) === side,
    );
  }
});

test("the arrows go on from a clarification or a click, and a click on a preview chooses", async (t) => {
  const h = await home(t);
  const options = ["Plain", { label: "Typed", preview: "```kotlin\nval tide = 1\n```" }];
  const asker = await h.ask([
    { ...COLOUR, recommended: "Red" },
    { question: "Style?", options },
    "Why?",
  ]);
  const page = await h.open(asker.id);
  await page.keys("Tab");
  await page.focusIs("Clarification of Red");
  await page.keys("ArrowDown");
  await page.focusIs("Green");
  await page.getByRole("heading", { name: "Style?" }).click();
  await page.keys("Control+ArrowRight");
  await page.focusIs("Why?");
  await page.keyboard.type("safer");
  await page.locator("[data-token=keyword]", { hasText: "val" }).click();
  await page.keys("Control+Enter");
  assert.equal(
    await asker.result(),
    'Which colour?: Red (preselected, and left as it was)\nStyle?: Typed\nWhy?: wrote "safer"',
  );
});
