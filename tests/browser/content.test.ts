/** The form and snapshots draw the same document tree. */

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { home } from "./support.ts";

/** The core and the panel are tested on the same diffs. */
const DIFFS = JSON.parse(readFileSync("crates/core/tests/diffs.json", "utf8"));

async function formAndSnapshot(t, context) {
  const here = await home(t);
  const { id } = await here.ask({ question: "Why?", context }, "--no-wait");
  const snapshot = await here.visit(pathToFileURL(here.run("export", id).trim()).href);
  const form = await here.open(id);
  await form.locator(".content").waitFor();
  return [form, snapshot];
}

test("each line of a diff has the class of its kind", async (t) => {
  const fence = ({ lines }) => `~~~patch\n${lines.map(([, text]) => text).join("\n")}\n~~~`;
  for (const page of await formAndSnapshot(t, DIFFS.map(fence).join("\n\n"))) {
    const shown = await page
      .locator("pre > span, pre .line")
      .evaluateAll((lines) =>
        lines.map((line) => [
          [...line.classList].find((name) => name !== "line") ?? "context",
          line.textContent.slice(0, -1),
        ]),
      );
    assert.deepEqual(
      shown,
      DIFFS.flatMap(({ lines }) => lines),
    );
  }
});

test("lists, links, columns and line numbers come out the same", async (t) => {
  const context = [
    "3. [x] [web](https://example.com)\n4. [script](javascript:go()) <b>raw</b>",
    "| Store | Read |\n|-|-:|\n| SQLite | 0.1 |",
    "```file=a.rs\nfn a() {}\n```",
  ];
  for (const page of await formAndSnapshot(t, context.join("\n\n"))) {
    const items = await page.locator(".content ol[start='3'] > li").allTextContents();
    assert.deepEqual(items, ["☑ web", "script <b>raw</b>"]);
    assert.deepEqual(await page.locator(".content a").allTextContents(), ["web"]);
    const cell = page.getByRole("cell", { name: "0.1" });
    assert.equal(await cell.evaluate((it) => getComputedStyle(it).textAlign), "end");
    assert.equal(await page.locator("[data-number='1']").textContent(), "fn a() {}\n");
  }
});

test("paths and mock-ups keep their shape on a phone, and labels have code", async (t) => {
  const here = await home(t);
  const edge = `+${"-".repeat(70)}+`;
  const preview = `${edge}\n| Name ${"[Save]".padStart(63)} |\n${edge}`;
  const options = [{ label: "Use `pnpm`", description: "**Much** faster", preview }, "No"];
  const context = "Deletes src/*.ts, lib/*.ts and C:\\Users\\me\\.ssh";
  const { id } = await here.ask({ question: "Drop `npm`?", context, options }, "--no-wait");
  const snapshot = await here.visit(pathToFileURL(here.run("export", id).trim()).href);
  for (const page of [snapshot, await here.open(id)]) {
    await page.setViewportSize({ width: 390, height: 800 });
    await page.getByText(context).waitFor();
    assert.deepEqual(await page.locator(".card :not(pre) > code").allTextContents(), [
      "npm",
      "pnpm",
    ]);
    assert.equal(await page.locator(".detail strong").textContent(), "Much");
    const shape = await page.locator("pre.art").evaluate((pre) => ({
      rows: Math.floor(pre.clientHeight / Number.parseFloat(getComputedStyle(pre).lineHeight)),
      scrolls: pre.scrollWidth > pre.clientWidth,
      pageScrolls: document.documentElement.scrollWidth > innerWidth,
    }));
    assert.ok(shape.rows <= 4 && shape.scrolls && !shape.pageScrolls, JSON.stringify(shape));
  }
});
