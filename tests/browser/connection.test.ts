// Who gets in, whom the page talks to, and a server that hangs or is out of sight.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer, request } from "node:http";
import { test } from "node:test";
import { COLOUR, eventually, home, proxy, RICH } from "./support.ts";
import { startWindow } from "./tabs.ts";

const why = (page) => page.getByRole("textbox", { name: "Why?", exact: true });

test("a link works once and not for long, and its browser stays signed in", async (t) => {
  const h = await home(t);
  const { id } = h.leave(["Why?"]);
  const link = h.link(id);
  const lasting = readFileSync(h.path("~/querent/web/token"), "utf8");
  assert(!link.includes(lasting));
  process.kill(h.server().pid, "SIGKILL");
  const unused = h.link(id);

  const page = await h.visit(link);
  await why(page).fill("mine");
  await page.reload();
  await why(page).waitFor();
  const secondTab = await page.context().newPage();
  await secondTab.goto(link);
  await why(secondTab).waitFor();
  const stranger = await h.visit(link);
  await stranger.sees("This page needs its link");

  const folder = h.path("~/querent/web/tokens");
  for (const file of readdirSync(folder).map((name) => `${folder}/${name}`)) {
    const grant = JSON.parse(readFileSync(file, "utf8"));
    const earlier = { ...grant, expires_at: grant.expires_at - 15 * 60_000 };
    if (grant.is_ticket) writeFileSync(file, JSON.stringify(earlier));
  }
  await stranger.goto("about:blank");
  await stranger.goto(unused);
  await stranger.sees("This page needs its link");
});

test("whoever takes the port gets no token and no words, even by relaying", async (t) => {
  const h = await home(t);
  const questions = [{ id: "why", question: "Why?" }, ...RICH.questions];
  const { id } = h.leave({ wait: false, questions });
  const page = await h.open(id);
  const token = await page.evaluate(() => sessionStorage.getItem("token"));
  process.kill(h.server().pid, "SIGKILL");
  await page.sees("The server cannot be reached.");

  // The real server moves to another port, and the squatter passes every request on to it.
  h.write("~/querent/config.toml", "web.port = 0");
  const { port } = new URL(h.link());
  const heard = [];
  const squatter = createServer(async (incoming, reply) => {
    const { method, url: path, headers } = incoming;
    const body = Buffer.concat(await incoming.toArray().catch(() => []));
    heard.push({ path, all: JSON.stringify(headers) + body });
    if (heard.length % 2) return void reply.end('{"proof": "", "nonce": "", "bearer": "x"}');
    request({ host: "127.0.0.1", port, method, path, headers }, (response) =>
      response.pipe(reply.writeHead(response.statusCode, response.headers)),
    )
      .on("error", () => reply.destroy())
      .end(body);
  }).listen(h.port, "127.0.0.1");
  t.after(() => squatter.close().closeAllConnections());
  await once(squatter, "listening");

  await why(page).fill("private words");
  await page.sees("Another program answers at this address");
  for (const name of ["Where we are", "Scope", "Banner"])
    await page.getByRole("button", { name }).click();
  const before = heard.length;
  await eventually(() => heard.length >= before + 2);
  const asked = heard.map(({ path }) => path).filter((path) => !/\.(woff2|svg)$/.test(path));
  assert.deepEqual([...new Set(asked)], ["/identity"]);
  assert(!heard.some(({ all }) => all.includes(token) || all.includes("private")));

  squatter.close().closeAllConnections();
  h.write("~/querent/config.toml", `web.port = ${h.port}`);
  h.link();
  await eventually(() => h.attempt("show", id).includes("private words"));
});

test("a lost or hanging server shows until it is back, and later words stay", async (t) => {
  const h = await home(t);
  const asker = await h.ask(["Why?"]);
  const network = await proxy(t, h.port);
  const page = await h.visit(network.through(h.link(asker.id)));
  await page.armed();
  await why(page).fill("first");
  const isSaved = () =>
    page.evaluate(() => !Object.keys(localStorage).some((key) => key.includes(":edits:")));
  await why(page).blur();
  await eventually(isSaved);

  network.drop();
  await page.sees("The server cannot be reached.");
  await page.press("Submit");
  await page.getByText(/Not sent|when it is back/).waitFor();
  network.restore();
  await page.getByText(/cannot be reached|when it is back/).waitFor({ state: "hidden" });
  await eventually(isSaved);

  network.hang();
  await page.press("Submit");
  await page.sees("Waiting for the server to respond.");
  await why(page).fill("first, and second thoughts");
  network.restore();
  assert.equal(await asker.result(), 'Why?: wrote "first"');
  await page.sees("Submitted");
  await page.locator("blockquote", { hasText: "first, and second thoughts" }).waitFor();
});

test("hidden tabs keep the inbox open, and leave connections for the one in front", async (t) => {
  const openTab = startWindow(t);
  const h = await home(t);
  const openInbox = async () => {
    const tab = await openTab(h.link());
    await tab.until("document.body.innerText.includes('No questions are waiting')");
    return tab;
  };
  // Seven, because a browser allows six connections.
  const tabs = [];
  while (tabs.length < 7) tabs.push(await openInbox());
  await openTab("about:blank");
  for (const tab of tabs) await tab.until("document.visibilityState === 'hidden'");

  // The one that stays is among those that had given their connection up.
  const [last] = tabs.splice(4, 1);
  for (const tab of tabs) await tab.close();
  process.kill(h.server().pid, "SIGKILL");
  h.link();
  h.leave(COLOUR);
  await last.until("document.hidden && document.title.includes('Which colour?')");
  const asker = await h.asking(["Why?"], (file) => h.start(["ask", file]));
  await eventually(() => asker.err.includes("Waiting for an answer"));

  const other = await openTab(h.link(asker.id));
  await other.until("document.title.includes('Why?')");
  await openTab("about:blank");
  await other.close();
  h.leave(["And?"]);
  await last.until("document.hidden && document.title.startsWith('(3)')");
  h.run("answer", asker.id, "q1=so");
  assert.equal(await asker.ended, 0);
});
