// The form's main path in the two engines that the other browser tests do not use.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { describe, test } from "node:test";
import { eventually, home } from "../browser/home.ts";
import { COLOUR, png, RICH } from "../browser/support.ts";
import { KEY, startBrowser } from "./driver.ts";

const [DIAGRAM, STORAGE] = RICH.questions;
const QUESTIONS = [
  DIAGRAM,
  STORAGE,
  { question: "Extras?", type: "multi", options: ["Charts", "Alerts", "Export"] },
  {
    question: "Look?",
    options: [{ label: "Calm", preview: "```html\n<h3>Tide</h3>\n```" }, "Loud"],
  },
  { question: "Why?" },
  { question: "Pool?", type: "number", min: 1, max: 9 },
  { question: "Ship?", type: "confirm" },
  { question: "Banner?", type: "image" },
];

const card = (question) => `//div[contains(@class, "card ")][h2="${question}"]`;
const button = (name) => `//button[normalize-space()="${name}"]`;
const option = (label) => `//*[@role="radio" or @role="checkbox"][contains(., "${label}")]`;

async function answersEveryKind(browser, h) {
  const photo = png(64, 48);
  const asker = await h.ask({ title: RICH.title, questions: QUESTIONS });
  await browser.visit(h.link(asker.id));
  await armed(browser);
  await hasLoaded(browser, '//img[starts-with(@alt, "A diagram")]');
  await browser.screenshot("top");

  await browser.click(option("Redis"));
  await browser.click(option("Charts"));
  await browser.click(option("Export"));
  await browser.click(option("Loud"));
  await browser.screenshot("middle");
  await browser.click(`${card("Why?")}//textarea`);
  await browser.type("it is calm");
  await browser.click(card("Why?") + button("Note"));
  await eventually(() => browser.run(() => document.activeElement.ariaLabel === "Note on Why?"));
  await browser.type("for now");
  await browser.click(`${card("Pool?")}//textarea`);
  await browser.type("7");
  await browser.click(card("Ship?") + option("Yes"));
  await browser.pickFile('//input[@type="file"]', h.write("bay.png", photo));
  await eventually(() => h.attempt("show", asker.id).includes("bay.png"));

  await browser.reload();
  await armed(browser);
  await browser.find(`${option("Redis")}[@aria-checked="true"]`);
  await hasLoaded(browser, '//ul[@class="thumbnails"]//img');
  await hasLoaded(browser, '//img[starts-with(@alt, "A diagram")]');
  await browser.click('//textarea[@aria-label="Note on the whole"]');
  await browser.type("thanks");
  await browser.screenshot("end");
  await browser.chord(KEY.control, KEY.enter);

  await browser.sees("Saved, and delivered to shell.");
  const result = await asker.result();
  const [, copy] = /attached "(.*)"/.exec(result);
  assert.deepEqual(result.split("\n"), [
    "Storage: Redis",
    "Extras?: Charts, Export",
    "Look?: Loud",
    'Why?: wrote "it is calm" (note: "for now")',
    "Pool?: 7",
    "Ship?: Yes",
    `Banner?: attached "${copy}"`,
    'Note on the whole: "thanks"',
  ]);
  assert.deepEqual(readFileSync(copy), photo);
}

async function answersLive(browser, h) {
  const { id } = h.leave({ wait: false, questions: [COLOUR, { question: "When?" }] });
  await browser.visit("about:blank");
  await browser.visit(h.link(id));
  await browser.click(option("Green"));
  await browser.screenshot("live");
  await browser.click(`${button("Send")}[@aria-disabled="false"]`);
  await browser.find(card("When?"));
  assert.match(h.attempt("show", id), /^Which colour\?.*: Green$/m);
}

function armed(browser) {
  return eventually(() => browser.run(() => document.activeElement?.matches("[data-stop]")));
}

async function hasLoaded(browser, xpath) {
  const image = await browser.find(xpath);
  await eventually(() => browser.run((it) => it.naturalWidth > 0, image));
}

describe("the form's main path", { concurrency: true }, () => {
  for (const name of ["Firefox", "WebKit"]) {
    test(name, async (t) => {
      const browser = await startBrowser(t, name);
      const h = await home(t);
      await answersEveryKind(browser, h);
      await answersLive(browser, h);
    });
  }
});
