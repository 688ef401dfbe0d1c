// A paired touch browser at 390 px, through Caddy, in Chromium.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { describe, test } from "node:test";
import { PLAN } from "../browser/documents.ts";
import { COLOUR, eventually, faults, isUp, png, proxy } from "../browser/support.ts";
import { homeBehindCaddy, homeForDevices, PHONE } from "./support.ts";

const KEYBOARD = 340;

const button = (page, name) => page.getByRole("button", { name });
const field = (page, name) => page.getByRole("textbox", { name, exact: true });

async function openOnPhone(h, link) {
  const page = await h.visit(link, PHONE);
  await page.shows("Inbox");
  return page;
}

/** Saves a light and a dark picture if SCREENSHOTS names a folder. */
async function screenshot(page, title) {
  const folder = process.env.SCREENSHOTS;
  for (const colorScheme of folder ? ["dark", "light"] : []) {
    await page.emulateMedia({ colorScheme });
    await page.locator(`html:is([data-mode=${colorScheme}], :not([data-mode]))`).waitFor();
    await page.screenshot({ path: join(folder, `phone-${title}-${colorScheme}.png`) });
  }
}

async function fitsOneThumb(page, title) {
  await screenshot(page, title);
  const unfit = await page.evaluate(() => {
    const targets = [...document.querySelectorAll("button, input, textarea, [role=radio]")];
    const isSmall = (it) => Math.min(it.offsetWidth, it.offsetHeight) < 44;
    const small = targets.filter((it) => it.checkVisibility() && isSmall(it));
    const overflow = document.documentElement.scrollWidth > 390 ? ["the page is too wide"] : [];
    return [...small.map((it) => it.outerHTML.slice(0, 120)), ...overflow];
  });
  assert.deepEqual([...unfit, ...(await faults(page))], [], title);
}

/** As on iOS, where the page keeps its size and only the visual viewport shrinks. */
function layKeyboardOver(page, covered) {
  return page.evaluate((it) => {
    Object.defineProperty(visualViewport, "height", {
      value: innerHeight - it,
      configurable: true,
    });
    visualViewport.dispatchEvent(new Event("resize"));
  }, covered);
}

/** Waits until each is whole above the keyboard, and under nothing else. */
async function areAboveKeyboard(...targets) {
  const isClear = (it, floor) => {
    const { top, bottom, x, width } = it.getBoundingClientRect();
    const isOnTop = (y) => it.contains(document.elementFromPoint(x + width / 2, y));
    return top >= 0 && bottom <= floor && isOnTop(top + 2) && isOnTop(bottom - 2);
  };
  for (const target of targets)
    await eventually(() => target.evaluate(isClear, PHONE.viewport.height - KEYBOARD));
}

function setHidden(page, isHidden) {
  return page.evaluate((value) => {
    Object.defineProperty(document, "hidden", { value, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
  }, isHidden);
}

describe("a phone", { concurrency: 2 }, () => {
  test("pairs by its link, answers from the list, and stays paired until it is revoked", async (t) => {
    const h = await homeBehindCaddy(t);
    const link = h.pairingLink();
    let page = await openOnPhone(h, link);
    await page.sees("No questions are waiting");
    assert.equal(page.url(), `${h.url}/`);
    await screenshot(page, "empty");

    h.write("chart.png", png(120, 60));
    const questions = [
      { ...COLOUR, context: "![The chart](chart.png)" },
      { question: "Photo?", type: "image" },
      { question: "Key?", type: "secret", name: "KEY", into: ".env" },
    ];
    const asker = await h.asking({ title: "The harbour's new sign", questions }, (file) =>
      h.start(["ask", file]),
    );
    const live = h.leave({ wait: false, title: "Tide tables", questions: [COLOUR, "When?"] });
    await button(page, /Tide tables/).waitFor();
    await fitsOneThumb(page, "list");
    assert((await button(page, /new sign/).boundingBox()).y < 200, "the list starts at the top");

    await button(page, /Tide tables/).tap();
    await page.getByRole("radio", { name: "Blue" }).tap();
    await fitsOneThumb(page, "live");
    await button(page, /^Send$/).tap();
    await eventually(() => /: Blue$/m.test(h.attempt("show", live.id)));
    await page.goBack();
    await button(page, /new sign/).tap();
    await eventually(() => page.getByAltText("The chart").evaluate((it) => it.naturalWidth));
    await page.getByRole("radio", { name: "Green" }).tap();
    const photo = { name: "bay.png", mimeType: "image/png", buffer: png(64, 48) };
    await page.locator("input[type=file]").setInputFiles(photo);
    await button(page, "Remove bay.png").waitFor();
    await page.sees("~/harbour/.env as KEY");
    await page.getByLabel("Key?", { exact: true }).fill("zebraquartz");
    await fitsOneThumb(page, "form");
    assert.equal(
      await page.getByText("Save", { exact: true }).or(page.getByPlaceholder("path")).count(),
      0,
    );
    await button(page, "Submit").tap();
    const [, copy] = /^Which colour\?: Green\nPhoto\?: attached "(.*)"\nKey/.exec(
      await asker.result(),
    );
    assert.match(readFileSync(h.path(".env"), "utf8"), /^KEY=.?zebraquartz/);
    assert.deepEqual(readFileSync(copy), photo.buffer);
    await page.shows("Inbox");
    const deciders = JSON.parse(h.run("log", "--json")).map(({ by }) => by.split(" ").at(-1));
    assert.deepEqual([...new Set(deciders)], ["(iphone)"]);
    assert.deepEqual(page.errors, []);

    // Another tab has none of this one's storage, and the link is used up.
    const closed = page;
    page = await closed.context().newPage();
    await closed.close();
    await page.goto(link);
    await button(page, /Tide tables/).tap();
    await field(page, "When?").waitFor();
    h.run("devices", "remove", "iphone");
    await field(page, "Pairing code").waitFor();
    assert.doesNotMatch(await page.locator("html").textContent(), /Tide|When/);
  });

  test("installs, pairs from inside by a typed code, and waits for a computer that is away", async (t) => {
    const h = await homeBehindCaddy(t);
    const code = h.pairingCode();
    const page = await h.visit(h.url, PHONE);
    const address = await page.locator("link[rel=manifest]").getAttribute("href");
    const session = await page.context().newCDPSession(page);
    const { errors, data } = await session.send("Page.getAppManifest");
    const { display, icons } = JSON.parse(data);
    assert.deepEqual([address, errors, display], ["/manifest.webmanifest", [], "standalone"]);
    for (const { src, sizes } of icons) {
      const size = await page.evaluate(async (it) => {
        const { width, height } = await createImageBitmap(await (await fetch(it)).blob());
        return `${width}x${height}`;
      }, src);
      assert.equal(size, sizes);
    }

    await field(page, "Pairing code").fill("2222-2222");
    await button(page, "Pair").tap();
    await page.sees("That did not work");
    await fitsOneThumb(page, "pair");
    await field(page, "Pairing code").fill(code.toLowerCase());
    await layKeyboardOver(page, KEYBOARD);
    await areAboveKeyboard(field(page, "Pairing code"), button(page, "Pair"));
    await button(page, "Pair").tap();
    await page.sees("No questions are waiting");
    await page.goto(h.pairingLink());
    await eventually(() => JSON.parse(readFileSync(h.registry, "utf8")).offer === null);
    assert.match(h.run("devices"), /^iphone {2}paired [^\n]*\n$/);

    await page.evaluate(() => navigator.serviceWorker.ready.then(() => {}));
    process.kill(h.server().pid, "SIGKILL");
    await page.sees("Your computer cannot be reached");
    await page.reload();
    await page.shows("Your computer cannot be reached");
    await screenshot(page, "away");
    h.leave(["Back again?"]);
    await button(page, /Back again/).waitFor();
  });

  test("keeps the field and the button above the on-screen keyboard", async (t) => {
    const h = await homeForDevices(t);
    h.leave({ title: "Long", questions: [COLOUR, "Why?", "How?"] });
    h.leave({
      wait: false,
      title: "Live",
      questions: [{ ...COLOUR, context: "So.\n\n".repeat(9) }],
    });
    h.leave({ type: "review", question: "Go ahead?", context: PLAN });
    const page = await openOnPhone(h, h.pairingLink());
    await button(page, /Long/).tap();
    const [why, note] = [field(page, "Why?"), field(page, "Note on the whole")];
    await why.tap();
    await layKeyboardOver(page, KEYBOARD);
    await areAboveKeyboard(why, button(page, "Submit"));
    await note.focus();
    await page.keyboard.insertText("a line\n".repeat(20));
    await areAboveKeyboard(note, button(page, "Submit"));
    await screenshot(page, "keyboard");

    await page.goto(h.url);
    await button(page, /Go ahead/).tap();
    await page.getByText("Read from it").tap();
    await button(page, /^Comment$/).tap();
    await layKeyboardOver(page, KEYBOARD);
    await page.keyboard.insertText("Which index?");
    await areAboveKeyboard(field(page, "Comment on line 10"), button(page, "Done"));
    await screenshot(page, "keyboard-review");

    await page.goto(h.url);
    await button(page, /Live/).tap();
    const ownWords = page.locator(".current-question textarea").last();
    await ownWords.tap();
    await page.keyboard.type("Teal");
    // As on Android, where the page itself shrinks.
    await page.setViewportSize({ width: 390, height: PHONE.viewport.height - KEYBOARD });
    await areAboveKeyboard(ownWords, button(page, /^Send$/));
    await screenshot(page, "keyboard-live");
  });

  test("catches up when it wakes, and when its connection has died in silence", async (t) => {
    const h = await homeForDevices(t);
    const network = await proxy(t, h.devicePort);
    h.run("config", "devices.url", `http://127.0.0.1:${network.port}`);
    const first = h.leave(["First?"]);
    const page = await h.visit("about:blank", PHONE);
    await page.clock.install();
    await page.goto(h.pairingLink());
    await button(page, /First/).waitFor();

    await setHidden(page, true);
    h.run("answer", first.id, "q1=so");
    h.leave(["Second?"]);
    await setHidden(page, false);
    await button(page, /Second/).waitFor();
    assert.equal(await button(page, /First/).count(), 0);

    network.hang();
    await eventually(async () => {
      await page.clock.fastForward(11_000);
      return page.getByText("cannot be reached").isVisible();
    });
    h.leave(["Third?"]);
    network.restore();
    await button(page, /Third/).waitFor();
  });

  test("gives no token and no words to another program on the port", async (t) => {
    const h = await homeForDevices(t);
    const { id } = h.leave(["Why?"]);
    const page = await openOnPhone(h, h.pairingLink());
    await button(page, /Why/).tap();
    await field(page, "Why?").tap();
    const token = await page.evaluate(() => localStorage["querent:device-token"]);
    process.kill(h.server().pid, "SIGKILL");
    await page.sees("cannot be reached");
    await eventually(async () => !(await isUp(h.devicePort)));

    const heard = [];
    const other = createServer(async (request, reply) => {
      const body = Buffer.concat(await request.toArray().catch(() => []));
      heard.push(`${request.url} ${JSON.stringify(request.headers)} ${body}`);
      reply.end('{"proof": "", "nonce": "", "bearer": "x"}');
    }).listen(h.devicePort, "127.0.0.1");
    t.after(() => other.close().closeAllConnections());
    await once(other, "listening");
    await field(page, "Why?").fill("private words");
    await eventually(() => heard.filter((it) => it.startsWith("/identity")).length >= 3);
    assert(!heard.some((it) => it.includes(token) || /private|^\/api/.test(it)));

    other.close().closeAllConnections();
    h.link();
    await eventually(() => h.attempt("show", id).includes("private words"));
  });
});
