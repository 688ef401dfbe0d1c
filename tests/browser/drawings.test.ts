/** Diagrams, charts, a model's pages and very long content. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { COLOUR, eventually, faults, home } from "./support.ts";

const fence = (language, text) => `~~~${language}\n${text}\n~~~\n`;
const many = (length, make) => Array.from({ length }, (_, at) => make(at));

test("a wide diagram stays readable on a phone and can be enlarged, and slices differ", async (t) => {
  const here = await home(t);
  const pie = { type: "pie", data: { datasets: [{ data: many(9, () => 1), borderColor: "red" }] } };
  const preview = fence("mermaid", `graph LR\n${many(9, (at) => `Station${at}`).join("-->")}`);
  const context = fence("chart", JSON.stringify(pie));
  const asker = await here.ask({
    ...COLOUR,
    context,
    options: [{ label: "Red", preview }, "Blue"],
  });
  const page = await here.open(asker.id, { viewport: { width: 390, height: 844 } });
  const scale = (image) => image.evaluate((it) => it.width / it.naturalWidth);
  await eventually(async () => (await scale(page.getByAltText("A diagram"))) > 0.6);

  await page.press("Enlarge the diagram");
  const enlarged = page.getByRole("dialog").getByRole("img");
  await eventually(async () => (await scale(enlarged)) > 0.99);
  await page.press("Zoom in");
  await eventually(async () => (await scale(enlarged)) > 1.4);
  assert.deepEqual(await faults(page, "dialog"), []);
  await enlarged.click();
  await page.keys("Control+Enter", "Escape");
  await page.focusIs("Enlarge the diagram");
  assert.equal(await page.locator("dialog, [aria-checked=true]").count(), 0);

  const sliceColours = () => Chart.getChart(document.querySelector("canvas")).data.datasets[0];
  await page.getByText("Data", { exact: true }).waitFor();
  assert.equal(new Set((await page.evaluate(sliceColours)).backgroundColor).size, 9);
});

test("a model's whole page keeps its colours, and gets a window of a sensible height", async (t) => {
  const here = await home(t);
  const pages = [
    '<body style="margin: 0; background: #123; color: #fe9"><div style="height: 100vh">Hero</div>',
    '<style>html, .x { height: 100% } .x { background: #fee }</style><body class="x">Short',
  ];
  const context = pages.map((html) => fence("html", html)).join("\n");
  const page = await here.open((await here.ask({ ...COLOUR, context })).id);
  const looks = () => `${getComputedStyle(document.body).backgroundColor}, ${innerHeight} px`;
  for (const [at, wanted] of ["rgb(17, 34, 51), 360 px", "rgb(255, 238, 238), 45 px"].entries()) {
    const body = page.frameLocator("iframe").nth(at).locator("body");
    await eventually(async () => (await body.evaluate(looks)) === wanted);
  }
});

test("very long content is drawn as it comes into view, and all of it can be reached", async (t) => {
  const here = await home(t);
  const context = [
    `|a|b|c|\n|-|-|-|\n${many(2000, (at) => `|row ${at}|x|y|`).join("\n")}`,
    many(2000, (at) => `1. item ${at}`).join("\n"),
    fence("text", many(2000, (at) => `code ${at}`).join("\n")),
  ];
  const page = await here.open((await here.ask({ ...COLOUR, context: context.join("\n\n") })).id);
  assert((await page.locator("tr, li, .line").count()) < 1500);
  const scrollOn = () =>
    document.querySelector(":is(.content > .deferred, .deferred:last-child)")?.scrollIntoView();
  await eventually(async () => {
    await page.evaluate(scrollOn);
    return (await page.getByText(/row 1999|item 1999|code 1999/).count()) === 3;
  });
  assert.equal(await page.locator("ol > li").last().getAttribute("value"), "2000");
});
