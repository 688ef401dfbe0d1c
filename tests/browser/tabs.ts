// Chromium as a person runs it. Playwright keeps every tab visible and switches throttling off,
// so this speaks the DevTools protocol itself.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { eventually } from "./home.ts";

const FLAGS = [
  "--headless",
  "--remote-debugging-pipe",
  "--disable-gpu",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup",
  // Timers of a hidden tab are held back as they otherwise are after five minutes.
  "--enable-features=IntensiveWakeUpThrottling:grace_period_seconds/0",
  ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
];

/** Starts a browser, and gives a function that opens a tab in front of the others. */
export function startWindow(test) {
  const profile = mkdtempSync(join(tmpdir(), "querent-browser-"));
  const child = spawn(process.env.CHROMIUM, [...FLAGS, `--user-data-dir=${profile}`], {
    stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"],
    detached: true,
  });
  test.after(async () => {
    process.kill(-child.pid, "SIGKILL");
    await once(child, "exit");
    await rm(profile, { recursive: true, force: true, maxRetries: 10 });
  });

  const waiting = [];
  let unfinished = "";
  child.stdio[3].on("error", () => {});
  child.stdio[4].on("error", () => {});
  child.stdio[4].setEncoding("utf8").on("data", (text) => {
    const messages = (unfinished + text).split("\0");
    unfinished = messages.pop();
    for (const { id, result } of messages.map((it) => JSON.parse(it))) waiting[id]?.(result);
  });
  const send = (method, params, sessionId) =>
    new Promise((resolve) => {
      const id = waiting.push(resolve) - 1;
      child.stdio[3].write(`${JSON.stringify({ id, method, params, sessionId })}\0`);
    });

  return async (url) => {
    const { targetId } = await send("Target.createTarget", { url });
    const { sessionId } = await send("Target.attachToTarget", { targetId, flatten: true });
    const holds = async (expression) =>
      (await send("Runtime.evaluate", { expression }, sessionId))?.result.value;
    return {
      until: (expression) =>
        eventually(Object.assign(() => holds(expression), { toString: () => expression })),
      close: () => send("Target.closeTarget", { targetId }),
    };
  };
}
