import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { COLOUR, eventually, home, pause, png, RICH } from "./support.ts";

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
    "Which indentation?: Two spaces",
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

test("a preselection is stored nowhere, and sent only by a submit", async (t) => {
  const h = await home(t);
  const advised = (extra) => ({ question: "Q?", options: ["a", "b"], recommended: "b", ...extra });
  const request = [
    advised({}),
    advised({ conviction: "slight" }),
    advised({ dangerous: true }),
    advised({ when: { id: "q1", is: "b" } }),
  ];
  const asker = await h.ask(request, "--json");
  const page = await h.open(asker.id);
  assert.equal(await page.getByRole("radio", { checked: true }).count(), 2);
  await page.keys("ArrowUp", "Control+ArrowRight");
  assert(!h.run("show", asker.id, "--json").includes("unconfirmed"));
  await page.keys("Control+Enter");
  await page.sees("2 unanswered");
  await page.getByRole("button", { name: "Submit anyway" }).click();
  const { answers } = JSON.parse(await asker.result());
  assert.deepEqual(
    answers.map((it) => it.selected?.[0].value ?? it.status),
    ["b", "unanswered", "unanswered", "b"],
  );
  assert.equal(answers[0].via, "browser");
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

test("keys meant for something else send nothing", async (t) => {
  const h = await home(t);
  const page = await h.open();
  await page.sees("No questions are waiting");
  // Typed from inside the page, so that a busy machine cannot open a gap between the keys.
  await page.evaluate(() => {
    const press = (init) =>
      document.activeElement.dispatchEvent(
        new KeyboardEvent("keydown", { bubbles: true, ...init }),
      );
    window.typist = setInterval(
      () => press({ key: "a" }) + press({ key: "Enter", ctrlKey: true }),
      40,
    );
  });
  const asker = await h.ask({ ...COLOUR, recommended: "Red" });
  await page.sees(/You were typing as this came up: a{9}/);
  await page.evaluate(() => clearInterval(window.typist));
  await page.armed();

  const own = page.getByPlaceholder("Something else…");
  await own.fill("緑");
  for (const init of [{ isComposing: true }, { keyCode: 229 }, { keyCode: 229, ctrlKey: true }]) {
    await own.dispatchEvent("keydown", { key: "Enter", bubbles: true, ...init });
  }
  await page.focusIs("Your own answer");
  await page.keys("Escape");
  await page.sees("Cancel these questions?");
  await page.keys("Enter");
  assert.equal(h.pending().length, 1);

  await page.keys("Escape", "Escape");
  assert.equal(await asker.ended, 3);
  await page.getByRole("button", { name: "Reopen" }).click();
  assert.equal(await own.inputValue(), "緑");
});

test("a typed confirmation holds for one answer, and “none” needs it too", async (t) => {
  const h = await home(t);
  const danger = {
    question: "Wipe which?",
    header: "Wipe",
    dangerous: true,
    options: ["staging", "production"],
  };
  const asker = await h.ask([
    { ...danger, id: "constructor" },
    { ...danger, type: "multi" },
  ]);
  const page = await h.open(asker.id);
  const phrase = page.getByLabel("To confirm, type Wipe");
  await page.getByRole("radio", { name: "staging" }).click();
  await phrase.fill("Wipe");
  await page.keys("Enter");
  await phrase.waitFor({ state: "detached" });
  await page.getByRole("radio", { name: "production" }).click();
  assert.equal(await phrase.inputValue(), "");
  await phrase.fill("Wipe");
  await page.keys("Enter");
  await phrase.waitFor({ state: "detached" });
  await page.getByRole("button", { name: "None of these" }).click();
  await phrase.fill("Wipe");
  await page.keys("Enter", "Control+Enter");
  assert.equal(await asker.result(), "Wipe: production\nWipe: none of the options");
});

test("words left over from an unticked option do not count as an answer", async (t) => {
  const h = await home(t);
  const options = [{ label: "A team", requiresText: true }];
  const page = await h.open(
    (await h.ask({ question: "Who?", type: "multi", allowOther: false, options })).id,
  );
  await page.getByRole("checkbox").click();
  await page.getByLabel("Details of A team").fill("ops");
  await page.sees("1 of 1 answered");
  await page.getByRole("checkbox").click();
  await page.sees("0 of 1 answered");
});

test("typed words land where they were meant, and none is dropped at a submit", async (t) => {
  const h = await home(t);
  h.write("a.png", png(2, 2));
  const asker = await h.ask([
    COLOUR,
    { question: "Why red?", when: { id: "colour", is: "Red" } },
    { question: "Size?", options: ["S", "L"], recommended: "L", allowOther: false },
    { question: "Drop?", header: "Wipe DB", type: "confirm", dangerous: true },
    { question: "Shot?", type: "image" },
  ]);
  const page = await h.open(asker.id);
  await page.keyboard.type("\nbecause warm");
  await page.focusIs("Why red?");
  await page.getByRole("radio", { name: "S", exact: true }).focus();
  await page.keyboard.type("no not that");
  await page.getByRole("radio", { name: "Yes" }).click();
  await page.sees("To confirm");
  await page.keyboard.type("Wipe DB");
  await page.getByLabel("Path of an image").fill("a.png");
  await page.keys("Control+Enter");
  const lines = (await asker.result()).split("\n");
  assert.deepEqual(lines.slice(0, 4), [
    "Which colour?: Red",
    'Why red?: wrote "because warm"',
    'Size?: L (note: "no not that")',
    "Wipe DB: Yes",
  ]);
  assert.match(lines[4], /attached/);
});

test("words that another surface's submit left behind stay on screen", async (t) => {
  const h = await home(t);
  const asker = await h.ask([COLOUR, "Why?"]);
  const page = await h.open(asker.id);
  await page.getByRole("textbox", { name: "Why?" }).fill("half a thought");
  await eventually(() => h.run("show", asker.id).includes("half a thought"));
  h.run("answer", asker.id, "colour=Red");
  await page.sees("This was entered and not sent");
  assert.equal(await page.locator("blockquote").innerText(), "half a thought");
});

function focusIsInSight() {
  const { x, y, height } = document.activeElement.getBoundingClientRect();
  return document.activeElement.contains(document.elementFromPoint(x + 20, y + height / 2));
}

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
  assert.equal(await asker.result(), 'Which colour?: Red\nStyle?: Typed\nWhy?: wrote "safer"');
});

test("the far end of a long form and of a long list can be reached and answered", async (t) => {
  const h = await home(t);
  const ports = {
    question: "Port?",
    options: Array.from({ length: 120 }, (_, at) => `Port ${at}`),
  };
  const rest = Array.from({ length: 24 }, (_, at) => ({
    ...COLOUR,
    id: `c${at}`,
    recommended: "Red",
  }));
  const asker = await h.ask({ questions: [...rest, ports] });
  const page = await h.open(asker.id);
  await page.getByRole("radio", { name: "Port 74" }).focus();
  await page.keys("ArrowDown", "Space");
  await page.getByLabel("Filter").fill("port 119");
  await page.getByRole("radio", { name: "Port 74" }).waitFor({ state: "detached" });
  const shown = page.locator(".card").last().getByRole("radio").locator(".label");
  await eventually(async () => `${await shown.allTextContents()}` === "Port 75,Port 119");
  await page.sees("1 of 120 options · Chosen: Port 75");
  for (const [key, name] of [
    ["ArrowDown", "Port 119"],
    ["ArrowUp", "Port 75"],
    ["Control+ArrowLeft", "Red"],
    ["Control+ArrowRight", "Port 75"],
  ]) {
    await page.keys(key);
    await page.focusIs(name);
    await eventually(() => page.evaluate(focusIsInSight));
  }
  await page.keys("Control+Enter");
  assert.match(await asker.result(), /^(Which colour\?: Red\n){24}Port\?: Port 75$/);
});

test("End reaches the end of a long list and of a long form, but in a field stays there", async (t) => {
  const h = await home(t);
  const many = (length, make) => Array.from({ length }, (_, at) => make(at));
  const port = (at) => ({
    label: `Port ${at}`,
    description: "A port",
    preview: "Deep\n\nwater\n\nand\n\ncranes",
  });
  for (const [questions, options] of [
    [1, 60],
    [100, 3],
  ]) {
    const call = many(questions, (at) => ({ question: `${at}?`, options: many(options, port) }));
    const page = await h.open((await h.ask(call)).id);
    await page.getByRole("radio").first().focus();
    await page.keys("End");
    const below = () => document.documentElement.scrollHeight - innerHeight - scrollY;
    // The page can be at its end for a moment, and then grow.
    await eventually(async () => {
      const before = await page.evaluate(below);
      await pause(300);
      return Math.max(before, await page.evaluate(below)) < 1;
    });
    const own = page.locator(".own textarea").first();
    await own.fill("b");
    await page.keys("Home", "a", "End", "c");
    assert.equal(await own.inputValue(), "abc");
  }
});

test("a long list names its preselection, and the filter's keys choose and cancel nothing", async (t) => {
  const h = await home(t);
  const options = Array.from({ length: 60 }, (_, at) => `Port ${at}`);
  const page = await h.open(
    (await h.ask({ question: "Port?", options, recommended: "Port 40" })).id,
  );
  await page.sees("60 options · Preselected: Port 40");
  const filter = page.getByLabel("Filter");
  await filter.fill("port 7");
  await page.keys("Escape");
  await page.getByRole("radio", { name: "Port 0" }).waitFor();
  assert.deepEqual([await filter.inputValue(), await page.getByRole("dialog").count()], ["", 0]);
  await page.keys("Enter");
  await page.focusIs("Port 40");
  await filter.fill("port 59");
  await page.keys("Enter");
  await page.focusIs("Port 59");
  await page.sees("1 of 60 options · Preselected: Port 40");
});

test("a filter that finds more than a screenful leaves all that fit in reach, and no others", async (t) => {
  const h = await home(t);
  const options = Array.from({ length: 300 }, (_, at) => `Port ${at}`);
  const asker = await h.ask({ question: "Port?", options });
  const page = await h.open(asker.id);
  const shown = page.locator(".run:not([hidden]) > .option:not([hidden]) .label");
  const filter = page.getByLabel("Filter");
  await filter.focus();
  for (const keys of [["1"], ["2"], ["Backspace"], ["Backspace", "2", "Backspace"], ["7"]]) {
    await page.keys(...keys);
    const words = await filter.inputValue();
    const fitting = options.filter((it) => it.includes(words));
    await eventually(async () => `${await shown.allTextContents()}` === `${fitting}`);
  }
  await page.getByRole("radio", { name: "Port 297" }).click();
  await page.press("Submit");
  assert.equal(await asker.result(), "Port?: Port 297");
});

test("an option that the filter does not find stays in reach when it is unticked", async (t) => {
  const h = await home(t);
  const options = Array.from({ length: 12 }, (_, at) => `Port ${at}`);
  const page = await h.open((await h.ask({ question: "Ports?", type: "multi", options })).id);
  const stray = page.getByRole("checkbox", { name: "Port 3" });
  await stray.click();
  await page.getByLabel("Filter").fill("port 7");
  await stray.focus();
  await page.keys("Space", "ArrowDown");
  await page.focusIs("Port 7");
  assert.equal(await stray.isChecked(), false);
  await page.getByLabel("Filter").fill("port 8");
  await stray.waitFor({ state: "hidden" });
});
