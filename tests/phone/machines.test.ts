// One phone for the agents on three machines, through Caddy, in both engines that phones have.

import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { describe, test } from "node:test";
import { COLOUR, eventually, remoteOf } from "../browser/support.ts";
import { startBrowser } from "../webdriver/driver.ts";
import { homeBehindCaddy, PHONE } from "./support.ts";

const MACHINES = { here: "Red", box: "Green", web: "Blue" };

/** Each opens a link, and gives the few things that the test does with a phone. */
const BROWSERS = {
  async Chromium(_, h, link) {
    const page = await h.visit(link, PHONE);
    return {
      tap: (xpath) => page.locator(xpath).tap(),
      find: (xpath) => page.locator(xpath).waitFor(),
      run: (script) => page.evaluate(script),
    };
  },
  /** Its driver turns a touch into a click. */
  async WebKit(t, _, link) {
    const browser = await startBrowser(t, "WebKit", { acceptInsecureCerts: true });
    await browser.call("/window/rect", PHONE.viewport);
    await browser.visit(link);
    return {
      tap: (xpath) => browser.screenshot("phone").then(() => browser.click(xpath)),
      find: (xpath) => browser.find(xpath),
      run: (script) => browser.run(script),
    };
  },
};

const row = (text) => `//div[@class="inbox"]//button[contains(., "${text}")]`;

function isAskerKeptWaiting(machine) {
  const presence = machine.path("~/querent/presence");
  return existsSync(presence) && readdirSync(presence).some((it) => /^device-.*lock$/.test(it));
}

describe("a phone answers the agents on three machines", { concurrency: true }, () => {
  for (const [name, open] of Object.entries(BROWSERS)) {
    test(name, async (t) => {
      const here = await homeBehindCaddy(t);
      const homes = {
        here,
        box: await remoteOf(t, here, "box"),
        web: await remoteOf(t, here, "web"),
      };
      const phone = await open(t, here, here.pairingLink());
      await phone.find('//h2[.="No questions are waiting"]');

      // With no terminal and no inbox, these wait only because a phone is paired.
      const askers = {};
      for (const [machine, h] of Object.entries(homes)) {
        await eventually(() => isAskerKeptWaiting(h));
        const file = h.write(
          "request.json",
          JSON.stringify({ title: `On ${machine}`, questions: [COLOUR] }),
        );
        askers[machine] = h.start(["ask", file]);
        await phone.find(row(`On ${machine}`));
      }
      await phone.find(`${row("On web")}/small[contains(., " · web")]`);
      const widths = () => [innerWidth, document.documentElement.scrollWidth <= innerWidth];
      assert.deepEqual(await phone.run(widths), [390, true]);

      for (const machine of ["web", "here", "box"]) {
        await phone.tap(row(`On ${machine}`));
        await phone.tap(`//*[@role="radio"][contains(., "${MACHINES[machine]}")]`);
        await phone.tap('//button[.="Submit"]');
        assert.equal(await askers[machine].ended, 0);
        assert.equal(askers[machine].out, `Which colour?: ${MACHINES[machine]}\n`);
        const [{ by }, ...others] = JSON.parse(homes[machine].run("log", "--json"));
        assert.deepEqual([/ \((iphone|browser)\)$/.test(by), others], [true, []], by);
      }
      await phone.find('//main[contains(., "Saved, and delivered to shell.")]');
    });
  }
});
