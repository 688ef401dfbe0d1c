// Firefox and WebKitGTK, driven through their WebDriver servers.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { eventually, freePort } from "../browser/home.ts";

const ELEMENT = "element-6066-11e4-a52e-4f735466cecf";
export const KEY = { enter: "\uE007", control: "\uE009" };

/** Starts a browser with a scratch HOME, which is closed with the test. */
export async function startBrowser(test, name: "Firefox" | "WebKit", wanted = {}) {
  const home = mkdtempSync(join(tmpdir(), "querent-browser-"));
  const env = { PATH: process.env.PATH, HOME: home, TMPDIR: home };
  const children = [];
  const start = (program, args, stdio = "ignore") => {
    // In a group of its own, so that the browser's processes end with it.
    children.push(spawn(program, args, { env, stdio, detached: true }));
    return children.at(-1);
  };
  test.after(async () => {
    for (const child of children.reverse().filter((it) => it.exitCode === null)) {
      process.kill(-child.pid, child.spawnfile === "Xvfb" ? "SIGTERM" : "SIGKILL");
      await once(child, "exit");
    }
    await rm(home, { recursive: true, force: true, maxRetries: 10 });
  });

  let capabilities = {};
  if (name === "Firefox") {
    const binary = execFileSync("sh", ["-c", "command -v firefox-esr || command -v firefox"]);
    capabilities = { "moz:firefoxOptions": { binary: `${binary}`.trim(), args: ["-headless"] } };
  } else {
    const args = ["-displayfd", "1", "-screen", "0", "1280x1024x24", "-nolisten", "tcp"];
    const [display] = await once(start("Xvfb", args, ["ignore", "pipe", "ignore"]).stdout, "data");
    // Its toolbar would keep the window wider than a phone.
    for (const folder of ["gtk-3.0", "gtk-4.0"].map((it) => join(home, ".config", it))) {
      mkdirSync(folder, { recursive: true });
      writeFileSync(join(folder, "gtk.css"), "button, entry { min-width: 0; padding: 0; }");
    }
    // Without a graphics processor, emulating one only costs time.
    Object.assign(env, { DISPLAY: `:${display}`.trim(), WEBKIT_DISABLE_COMPOSITING_MODE: "1" });
  }
  const port = await freePort();
  if (name === "Firefox") start("geckodriver", [`--port=${port}`, "--websocket-port=0"]);
  else start("WebKitWebDriver", [`--port=${port}`]);

  const browser = new Browser(name, `http://127.0.0.1:${port}`);
  await eventually(() => browser.call("/status").catch(() => false));
  const { sessionId } = await browser.call("/session", {
    capabilities: { alwaysMatch: { ...capabilities, ...wanted, pageLoadStrategy: "none" } },
  });
  browser.address += `/session/${sessionId}`;
  await browser.call("/window/rect", { width: 1100, height: 900 });
  return browser;
}

/** Elements are found by XPath, and waited for. */
class Browser {
  constructor(name, address) {
    Object.assign(this, { name, address });
  }

  async call(path, body) {
    const headers = { "content-type": "application/json" };
    const init = body && { method: "POST", headers, body: JSON.stringify(body) };
    const signal = AbortSignal.timeout(60_000);
    const response = await fetch(this.address + path, { ...init, signal }).catch((cause) => {
      throw new Error(`${path} got no reply`, { cause });
    });
    const { value } = await response.json();
    if (response.ok) return value;
    throw Object.assign(new Error(`${path}: ${value.error}: ${value.message}`), { value });
  }

  run(script, ...args) {
    return this.call("/execute/sync", { script: `return (${script})(...arguments)`, args });
  }

  visit(url) {
    return this.#navigate("/url", { url });
  }

  reload() {
    return this.#navigate("/refresh", {});
  }

  async find(xpath) {
    const probe = async () => (await this.call("/elements", { using: "xpath", value: xpath }))[0];
    return eventually(Object.assign(probe, { toString: () => xpath }));
  }

  sees(text) {
    return this.find(`//main[contains(., "${text}")]`);
  }

  /** Scrolls to an element, and clicks once nothing covers it. */
  async click(xpath) {
    const isOnTop = (element) => {
      element.scrollIntoView({ block: "center", behavior: "instant" });
      const { x, y, width, height } = element.getBoundingClientRect();
      return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
    };
    const element = await this.find(xpath);
    // A preview that is still being drawn would move it from under the click.
    const place = () => this.run((it) => it.getBoundingClientRect().y + scrollY, element);
    await eventually(async () => {
      const before = await place();
      return (await this.run(isOnTop, element)) && before === (await place());
    });
    await this.call(`/element/${element[ELEMENT]}/click`, {});
  }

  /** Types wherever the focus is. */
  type(text) {
    return this.#press([...text].flatMap((value) => [down(value), up(value)]));
  }

  chord(modifier, key) {
    return this.#press([down(modifier), down(key), up(key), up(modifier)]);
  }

  async pickFile(xpath, path) {
    await this.call(`/element/${(await this.find(xpath))[ELEMENT]}/value`, { text: path });
  }

  /** Saves a picture if SCREENSHOTS names a folder. */
  async screenshot(title) {
    const folder = process.env.SCREENSHOTS;
    if (!folder) return;
    const picture = await this.call("/screenshot");
    writeFileSync(join(folder, `${this.name}-${title}.png`), picture, "base64");
  }

  /** A driver that misses the end of a load waits for minutes, so this looks at the page instead. */
  async #navigate(path, body) {
    await this.run(() => document.documentElement.setAttribute("data-left", ""));
    await this.call(path, body);
    const isNew = () =>
      document.readyState === "complete" && !document.querySelector("[data-left]");
    // A script fails if its page goes meanwhile.
    await eventually(() => this.run(isNew).catch(() => false));
  }

  #press(actions) {
    return this.call("/actions", { actions: [{ type: "key", id: "keyboard", actions }] });
  }
}

const down = (value) => ({ type: "keyDown", value });
const up = (value) => ({ type: "keyUp", value });
