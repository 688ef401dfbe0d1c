import assert from "node:assert/strict";
import { test } from "node:test";
import { COLOUR, eventually, faults, home, RICH } from "./support.ts";

for (const theme of ["default", "tufte"]) {
  test(`axe reports nothing and nothing overflows in the ${theme} theme`, async (t) => {
    const h = await home(t, `web.theme = "${theme}"`);
    const more = [
      { question: "Drop?", type: "confirm", dangerous: true },
      { question: "N?", type: "number", max: 1 },
    ];
    const asker = await h.ask(
      { ...RICH, questions: [...RICH.questions, ...more] },
      "--timeout",
      "600",
    );
    await h.ask(COLOUR);
    for (const [colorScheme, width] of [
      ["light", 1200],
      ["dark", 360],
    ]) {
      const page = await h.open(asker.id, { colorScheme, viewport: { width, height: 800 } });
      await page.getByRole("radio", { name: "Yes" }).click();
      await page.getByLabel("N?", { exact: true }).fill("5");
      await page.sees("out of range");
      await page.getByAltText("A diagram").waitFor();
      assert.deepEqual(await page.evaluate(() => ({ ...document.documentElement.dataset })), {
        theme,
        mode: colorScheme,
      });
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
      assert.deepEqual(await faults(page), []);
      await page.getByRole("button", { name: "1 more waiting" }).click();
      assert.deepEqual(await faults(page, "#switcher"), []);
      await page.keys("Escape", "Escape");
      await page.getByRole("dialog").waitFor();
      assert.deepEqual(await faults(page, "dialog"), []);
    }
  });
}

test("the empty inbox and the ending pass axe too", async (t) => {
  const h = await home(t);
  const page = await h.open();
  await page.sees("No questions are waiting");
  assert.deepEqual(await faults(page), []);
  const asker = await h.ask(COLOUR);
  await page.sees("Which colour?");
  h.run("answer", asker.id, "colour=Red");
  await page.sees("Submitted by a script");
  assert.deepEqual(await faults(page), []);
});

test("a person's style sheets apply by mode, and the toggle key's choice lasts", async (t) => {
  const h = await home(
    t,
    'web.mode = "dark"\nweb.dark_css = "night.css"\nweb.light_css = "~/day.css"\nweb.toggle_key = "alt+t"',
  );
  h.write("~/querent/night.css", ":root { --bg-body: rgb(1, 2, 3); }");
  h.write("~/day.css", ":root { --bg-body: rgb(251, 252, 253); }");
  h.write(".querent.toml", 'web.dark_css = "/etc/passwd"');
  const page = await h.open((await h.ask(COLOUR)).id, { colorScheme: "light" });
  const backgroundIs = (colour) =>
    eventually(() =>
      page.evaluate((it) => getComputedStyle(document.body).backgroundColor === it, colour),
    );
  await backgroundIs("rgb(1, 2, 3)");
  await page.sees("Alt+T");
  await page.keys("Alt+t");
  await backgroundIs("rgb(251, 252, 253)");
  await page.reload();
  await backgroundIs("rgb(251, 252, 253)");
});

test("a model's HTML wears the theme, unless its own colours need another ground", async (t) => {
  const h = await home(t);
  const media = [
    '<p>Plain <b style="color: var(--accent)">and themed</b></p>',
    '<p style="color: #222">For paper</p>',
    '<p style="color: white">For the dark</p>',
  ].map((html) => ({ type: "html", html }));
  const page = await h.open((await h.ask({ ...COLOUR, media })).id, { colorScheme: "dark" });
  const styleOf = (element, name) => getComputedStyle(element)[name];
  const inFrame = (at, selector) => page.frameLocator("iframe").nth(at).locator(selector);
  const groundsAre = (...wanted) =>
    eventually(async () => {
      const grounds = media.map((_, at) =>
        inFrame(at, "body").evaluate(styleOf, "backgroundColor"),
      );
      return `${await Promise.all(grounds)}` === `${wanted}`;
    });
  const [dark, light] = ["rgb(25, 28, 32)", "rgb(255, 255, 255)"];
  await groundsAre(dark, light, dark);
  assert.equal(
    await inFrame(0, "b").evaluate(styleOf, "color"),
    await page.getByRole("button", { name: "Submit" }).evaluate(styleOf, "backgroundColor"),
  );
  await page.press("Switch to light mode");
  await groundsAre(light, light, dark);
});

test("a form without code, a diagram or a chart loads at most 60 KB of script and style", async (t) => {
  const h = await home(t);
  const page = await h.open((await h.ask({ ...COLOUR, context: "It is **urgent**." })).id);
  await page.sees("urgent");
  const loaded = page.asked.filter((it) => ["script", "stylesheet"].includes(it.resourceType()));
  const sizes = await Promise.all(loaded.map(async (it) => (await it.sizes()).responseBodySize));
  const bytes = sizes.reduce((all, size) => all + size);
  t.diagnostic(`${bytes} bytes`);
  assert(bytes > 10_000 && bytes <= 60_000, `${bytes} bytes`);
});
