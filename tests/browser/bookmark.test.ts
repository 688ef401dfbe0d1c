// Coming to the form by oneself: a bookmark, and what tells where a question came from.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { DatabaseSync } from "node:sqlite";
import { test } from "node:test";
import { COLOUR, eventually, faults, home, isUp } from "./support.ts";

function keptKeys(page) {
  return page.evaluate(async () => {
    const done = (request) => new Promise((resolve) => (request.onsuccess = resolve));
    // Opening it before the page has would create it, empty.
    if (!(await indexedDB.databases()).some(({ name }) => name === "querent-sign-in")) return [];
    const database = (await done(indexedDB.open("querent-sign-in"))).target.result;
    const { target } = await done(database.transaction("keys").objectStore("keys").getAll());
    return target.result.map((it) => ({
      fields: Object.keys(it).join(),
      isReadable: it.key.extractable,
    }));
  });
}

test("a bookmark leads to the waiting question, with no tab or server left from before", async (t) => {
  const h = await home(t);
  const { id } = h.leave(["Earlier?"]);
  assert(!existsSync(h.path("~/querent/web")), "nobody has used the form");
  const first = await h.open(id);
  const [bookmark, browser] = [first.url(), first.context()];
  await eventually(async () => (await keptKeys(first)).length > 0);
  assert.deepEqual(await keptKeys(first), [{ fields: "digest,key,usedAt", isReadable: false }]);
  await first.close();
  h.run("answer", id, "q1=so");
  process.kill(h.server().pid, "SIGKILL");
  await eventually(async () => !(await isUp(h.port)));

  h.leave(COLOUR);
  await eventually(() => isUp(h.port));
  const page = await browser.newPage();
  await page.goto(bookmark);
  await page.getByRole("radio", { name: "Green" }).waitFor();
  const lasting = await page.evaluate(() => JSON.stringify(localStorage));
  assert(!lasting.includes(await page.evaluate(() => sessionStorage.token)));
  await (await h.visit(bookmark)).sees("This page needs its link");
});

test("what the agent said shows as text, and follows a later call", async (t) => {
  const h = await home(t);
  const { id } = h.leave({ wait: false, questions: [COLOUR] });
  const said = `First **this**.\n\n${"And so on. ".repeat(40)}<img src=x onerror=alert(1)> Last.`;
  const store = new DatabaseSync(h.path("~/querent/querent.db"), { timeout: 10_000 });
  const origin = JSON.stringify({ said, conversation_name: "Fix login" });
  store.prepare("UPDATE interviews SET brief = json_set(brief, '$.origin', json(?))").run(origin);
  store.close();

  const page = await h.open(id);
  await page.sees("Fix login");
  const block = page.locator(".said");
  assert.match(await block.innerText(), /^shell said ….*<img src=x onerror=alert\(1\)> Last\.$/);
  assert.deepEqual(await faults(page, ".said"), []);
  await block.locator("summary").click();
  await block.locator("strong", { hasText: "this" }).waitFor();
  assert.equal(await block.locator("img").count(), 0);

  h.leave({ interview: id, questions: ["Why?"] });
  await block.waitFor({ state: "detached" });
});
