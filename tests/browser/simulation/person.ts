import { setTimeout as pause } from "node:timers/promises";
import type { CDPSession, Page } from "playwright-core";
import type { Random } from "./random.ts";

const FIRST_CHARACTER = 0x4e00;
/** Long enough for a question that has just come up to take keys and clicks. */
const READING_MS = 340;
const PIXEL =
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";

interface Spot {
  x: number;
  y: number;
  name: string;
}

/** Runs in the page. Gives the middle of each matching control that a person could find by eye. */
function controlsInSight({ selector, words }: { selector: string; words: string }): Spot[] {
  return [...document.querySelectorAll(selector)].flatMap((it) => {
    const { x, y, width, height } = it.getBoundingClientRect();
    const spot = { x: x + width / 2, y: y + height / 2 };
    const isSolid = (above: Element) => !above.matches(".click-shield");
    const isShown = it.contains(document.elementsFromPoint(spot.x, spot.y).find(isSolid) ?? null);
    const name = (it.ariaLabel ?? it.textContent).trim().slice(0, 30);
    return isShown && new RegExp(words).test(name) ? { ...spot, name } : [];
  });
}

/** Runs in the page. Says whether there was still a question at that spot to take the image. */
function dropImage({ x, y, name, base64 }: Spot & { base64: string }): boolean {
  const card = document.elementFromPoint(x, y)?.closest(".card:not(fieldset:disabled *)");
  const dataTransfer = new DataTransfer();
  const bytes = Uint8Array.from(atob(base64), (it) => it.charCodeAt(0));
  dataTransfer.items.add(new File([bytes], `${name}.png`));
  card?.dispatchEvent(new DragEvent("drop", { bubbles: true, dataTransfer }));
  return !!card;
}

/** A hasty person, who uses raw keys and clicks. Every character and image that they enter is unique. */
export class Person {
  /** Characters and names of images that were entered, and not deleted straight away. */
  readonly entered: string[] = [];
  readonly #page: Page;
  readonly #devtools: CDPSession;
  readonly #random: Random;
  readonly #steps: string[];
  #count = 0;
  #lastRead: string | undefined;

  constructor(page: Page, devtools: CDPSession, random: Random, steps: string[]) {
    this.#page = page;
    this.#devtools = devtools;
    this.#random = random;
    this.#steps = steps;
  }

  /** Mostly, they take a moment over a new question. Says whether there is one. */
  async read(): Promise<boolean> {
    const isHasty = this.#random.oneIn(4);
    const shown = await this.#page.evaluate(() => document.querySelector(".card h2")?.textContent);
    if (shown !== this.#lastRead) this.#steps.push(`sees ${shown ?? "no question"}`);
    if (shown !== this.#lastRead && !isHasty) await pause(READING_MS);
    this.#lastRead = shown;
    return shown !== undefined;
  }

  async type(): Promise<void> {
    const ending = this.#random.weighted({ "": 6, ", Backspace": 1, ", holding the last": 1 });
    const word = Array.from({ length: 1 + this.#random.below(3) }, () =>
      String.fromCodePoint(FIRST_CHARACTER + this.#count++),
    );
    this.#steps.push(`types ${word.join("")}${ending}`);
    for (const key of word) {
      const repeats = ending === ", holding the last" && key === word.at(-1) ? 2 : 0;
      for (let at = 0; at <= repeats; at++) {
        const down = { type: "keyDown", key, text: key, autoRepeat: at > 0 } as const;
        await this.#devtools.send("Input.dispatchKeyEvent", down);
      }
      await this.#devtools.send("Input.dispatchKeyEvent", { type: "keyUp", key });
    }
    if (ending === ", Backspace") {
      await this.#page.keyboard.press("Backspace");
      word.pop();
    }
    this.entered.push(...word);
  }

  async write(): Promise<void> {
    await this.#click(".card textarea, [aria-label='Note on the whole']");
    await this.type();
  }

  async choose(): Promise<void> {
    const explains = this.#random.oneIn(2);
    await this.#click(".option > button");
    if (explains) await this.type();
  }

  /** Chooses and goes on, as most people mostly do, and may not let go of the key in time. */
  async answer(): Promise<void> {
    const holds = this.#random.oneIn(2);
    await this.choose();
    await (holds ? this.#hold("Enter") : this.#press("Enter"));
  }

  /** Explains an option, and then takes another of the same question. */
  async reconsider(): Promise<void> {
    await this.#click(".option > button");
    if (await this.#click(".option:focus-within textarea")) await this.type();
    await this.#click(".card:focus-within .option:not(.chosen) > button");
  }

  /** Goes on from an interview that has ended, or has nothing open. */
  async moveOn(): Promise<void> {
    if (!(await this.#click("main button", "^(Reopen|Next|Switch)"))) await this.switch();
  }

  /** Says what is on their mind, and leaves the question for a chat. */
  async chat(): Promise<void> {
    if (await this.#click(":is(.words, .own) textarea")) await this.type();
    if (this.#random.oneIn(2)) await this.attach();
    await this.#click(".card button", "^Chat");
  }

  async attach(): Promise<void> {
    const name = `image${this.#count++}x`;
    // Bytes after a PNG's end make each file different.
    const base64 = btoa(atob(PIXEL) + name);
    const spot = await this.#find(".card :is(h2, .label)");
    if (!spot || !(await this.#page.evaluate(dropImage, { ...spot, name, base64 }))) return;
    this.#steps.push(`drops ${name} on ${spot.name}`);
    this.entered.push(name);
  }

  async button(): Promise<void> {
    const words = this.#random.weighted({
      Chat: 1,
      Skip: 2,
      "Note|Clear|None": 3,
      "Image|Remove|Discard|Send ": 1,
      "Go back|Reopen|Keep|Next": 2,
    });
    await this.#click("main button", `^(${words})`);
  }

  async key(): Promise<void> {
    const moves = { ArrowDown: 5, ArrowUp: 1, Tab: 2, "Control+ArrowRight": 2 };
    await this.#press(this.#random.weighted({ Enter: 6, Space: 2, Escape: 2, ...moves }));
  }

  async hold(): Promise<void> {
    await this.#hold(this.#random.weighted({ Enter: 3, ArrowDown: 1, Space: 1, Escape: 1 }));
  }

  async scroll(): Promise<void> {
    const by = this.#random.oneOf(-400, 250, 400, 2000);
    this.#steps.push(`scrolls by ${by}`);
    await this.#page.evaluate((top) => scrollBy({ top }), by);
  }

  async switch(): Promise<void> {
    const words = this.#random.oneIn(4) ? "Dismiss" : "shell";
    if (this.#random.oneIn(2) && (await this.#click("nav li button"))) return;
    if (!(await this.#click("[popovertarget]"))) return;
    await this.pause();
    await this.#click("#switcher button", words);
  }

  async reload(): Promise<void> {
    this.#steps.push("reloads");
    await this.#page.reload();
  }

  async pause(): Promise<void> {
    const milliseconds = this.#random.oneOf(50, 200, READING_MS);
    this.#steps.push(`pauses for ${milliseconds} ms`);
    await pause(milliseconds);
  }

  /** Submits or sends, and insists if the form asks. */
  async send(): Promise<void> {
    const isClicked = this.#random.oneIn(2) && (await this.#click("button", "^(Submit|Send)$"));
    if (!isClicked) await this.#press("Control+Enter");
    await this.#click("dialog button", "Submit anyway");
  }

  /** Deals with whatever is in the way of a submit, and says whether there was anything. */
  async clearTheWay(): Promise<boolean> {
    const obstacle = ".card:has(.problem), dialog[open], :popover-open, .stray-text.in-use";
    const [found] = await this.#page.evaluate((selector) => {
      const elements = [...document.querySelectorAll(selector)];
      elements[0]?.scrollIntoView({ block: "center" });
      return elements.map((it) => (it.matches(".card") ? "problem" : "cover"));
    }, obstacle);
    if (found === "cover") await this.#click(".top-bar .origin, dialog .primary");
    else if (found && (await this.#click("[data-required]"))) await this.type();
    else if (found) await this.#click(".card:has(.problem) button", "Skip");
    return found !== undefined;
  }

  async #find(selector: string, words = ""): Promise<Spot | undefined> {
    return this.#random.pick(await this.#page.evaluate(controlsInSight, { selector, words }));
  }

  async #click(selector: string, words = ""): Promise<boolean> {
    const [clicks, gap] = [this.#random.oneIn(5) ? 2 : 1, this.#random.oneOf(0, 120, 400)];
    const spot = await this.#find(selector, words);
    if (!spot) return false;
    const { x, y, name } = spot;
    this.#steps.push(clicks > 1 ? `double-clicks ${name}, in ${gap} ms` : `clicks ${name}`);
    for (let clickCount = 1; clickCount <= clicks; clickCount++) {
      if (clickCount > 1) await pause(gap);
      for (const type of ["mousePressed", "mouseReleased"] as const) {
        const event = { type, x, y, button: "left", clickCount } as const;
        await this.#devtools.send("Input.dispatchMouseEvent", event);
      }
    }
    return true;
  }

  async #hold(key: string): Promise<void> {
    const [delay, interval] = this.#random.oneOf([500, 33], [150, 15], [500, 120]);
    this.#steps.push(`holds ${key}, which repeats at ${delay} and every ${interval} ms`);
    for (const wait of [delay, ...Array(6).fill(interval)]) {
      await this.#page.keyboard.down(key);
      await pause(wait);
    }
    await this.#page.keyboard.up(key);
  }

  async #press(key: string): Promise<void> {
    this.#steps.push(`presses ${key}`);
    await this.#page.keyboard.press(key);
  }
}
