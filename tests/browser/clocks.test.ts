import assert from "node:assert/strict";
import { copyFileSync, utimesSync } from "node:fs";
import { suite, test } from "node:test";
import { BINARY, COLOUR, eventually, home, isUp, pause } from "./support.ts";

/** Moves the mouse for longer than a time-out of these seconds. */
async function keepBusy(page, seconds) {
  for (let x = 0; x <= seconds * 5; x++) {
    await page.mouse.move(x, 100);
    await pause(200);
  }
}

// These mostly wait for a clock, so they wait side by side.
suite("time passing", { concurrency: true }, () => {
  test("activity resets the countdown, and that of an interview in the queue", async (t) => {
    const h = await home(t);
    const page = await h.open();
    await h.ask(["Why?"], "--timeout", "12");
    await page.getByRole("timer").waitFor();
    await h.ask(["Next?"], "--timeout", "12");
    await keepBusy(page, 13);
    assert.equal(h.pending().length, 2);
  });

  test("the countdown asks before it ends, and then chooses nothing", async (t) => {
    const h = await home(t);
    const page = await h.open();
    const asker = await h.ask([{ ...COLOUR, recommended: "Red" }, "Why?"], "--timeout", "12");
    const why = page.getByRole("textbox", { name: "Why?" });
    await why.fill("the focus");
    await page.shows("Still there?");
    await page.keyboard.type(" stays here");
    await page.getByRole("dialog").waitFor({ state: "detached" });
    assert.equal(await why.inputValue(), "the focus stays here");
    assert.equal(h.pending().length, 1);
    await page.sees("Timed out");
    assert.equal(await asker.ended, 4);
    assert(!asker.out.includes("Red"));
  });

  test("one server is started for all, replaced by a newer binary, and gone when idle", async (t) => {
    const h = await home(t, "web.idle = 3");
    const askers = [
      h.start(["open", "--print"]),
      h.start(["open", "--print"]),
      await h.ask(COLOUR),
    ];
    assert.deepEqual(await Promise.all(askers.slice(0, 2).map(({ ended }) => ended)), [0, 0]);
    assert.equal(new URL(askers[0].out).port, new URL(askers[1].out).port);
    const { pid } = h.server();

    const newer = h.path("~/newer");
    copyFileSync(BINARY, newer);
    utimesSync(newer, new Date(), new Date(Date.now() + 60_000));
    assert.equal(await h.start(["open", "--print"], newer).ended, 0);
    const replaced = h.server().pid;
    assert.notEqual(replaced, pid);
    assert.equal(new URL(h.link()).port, `${h.port}`);
    await pause(4000);
    assert.equal(
      h.server().pid,
      replaced,
      "an older binary does not take it back, and an asker keeps it up",
    );

    askers[2].child.kill("SIGKILL");
    await eventually(async () => !(await isUp(h.port)));
  });
});
