import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { hostname } from "node:os";
import { test } from "node:test";
import { COLOUR, eventually, home } from "./support.ts";

/** A stand-in for the person's browser that notes each link it is given. */
function withBrowser(h) {
  const script = h.write("~/browser", '#!/bin/sh\necho "$1" >>"$HOME/opened"\n', 0o755);
  Object.assign(h.env, { BROWSER: script, DISPLAY: ":99" });
  return () =>
    existsSync(h.path("~/opened"))
      ? readFileSync(h.path("~/opened"), "utf8").trim().split("\n")
      : [];
}

test("a reload and a killed server lose nothing, and the page says what is saved", async (t) => {
  const h = await home(t);
  const { id } = h.leave([COLOUR, "Why?"]);
  const page = await h.open(id);
  const why = page.getByRole("textbox", { name: "Why?" });
  await page.getByRole("radio", { name: "Blue" }).click();
  await page.getByLabel("Clarification of Blue").fill("navy");
  await why.fill("it is");
  await page.reload();
  await page.getByRole("radio", { name: "Blue", checked: true }).waitFor();
  assert.equal(await why.inputValue(), "it is");

  process.kill(h.server().pid, "SIGKILL");
  await why.fill("it is calm");
  await page.sees("Your changes are kept in this browser.");
  await page.getByRole("button", { name: "Submit" }).click();
  await page.sees("Not sent,");
  await page.close();

  const again = await page.context().newPage();
  await again.goto(h.link(id));
  await eventually(() => h.run("show", id).includes("it is calm"));
  assert.equal(h.pending().length, 1, "a submit is never replayed");
  await again.getByRole("button", { name: "Submit" }).click();
  await again.getByText("Saved, but not delivered yet").waitFor();
  assert.equal(
    h.run("wait", id),
    'Which colour?: Blue (clarified: "navy")\nWhy?: wrote "it is calm"\n',
  );
  await again.getByText("Saved, and delivered").waitFor();
});

test("a waiting asker restarts a killed server, and the page reconnects by itself", async (t) => {
  const h = await home(t);
  const asker = await h.ask(["Why?"]);
  const page = await h.open(asker.id);
  process.kill(h.server().pid, "SIGKILL");
  await page.keyboard.type("typed in the gap");
  await eventually(() => h.run("show", asker.id).includes("typed in the gap"));
  await page.keys("Control+Enter");
  assert.equal(await asker.result(), 'Why?: wrote "typed in the gap"');
});

test("three agents share one port and one window, which closes after the last", async (t) => {
  const h = await home(t);
  const opened = withBrowser(h);
  const first = await h.ask(["First?"]);
  const second = await h.ask(["Second?"]);
  const [link] = await eventually(() => opened().length > 0 && opened());
  assert(link.startsWith(`http://127.0.0.1:${h.port}/#`));
  assert(!link.includes(readFileSync(h.path("~/querent/web/token"), "utf8")));
  // Opened as the system opens a link: in a tab with no history before it.
  const opener = await h.visit("about:blank");
  const [page] = await Promise.all([
    opener.context().waitForEvent("page"),
    opener.evaluate((it) => window.open(it, "_blank", "noopener"), link),
  ]);
  await page.getByRole("textbox", { name: "First?" }).fill("one");
  assert.equal(
    await page.locator(".origin").innerText(),
    ["shell", "~/harbour", "tides", hostname(), first.id].join("\n"),
  );

  const third = await h.ask(["Third?"]);
  await page.getByText("shell asks: Third?").waitFor();
  assert.equal(await page.title(), "(3) First? · Querent");
  assert(
    await page
      .getByRole("textbox", { name: "First?" })
      .evaluate((it) => it === document.activeElement),
  );
  await page.getByRole("button", { name: "Switch", exact: true }).click();
  for (const [name, words] of [
    ["Third?", "three"],
    ["First?", "one"],
    ["Second?", "two"],
  ]) {
    await page.getByRole("textbox", { name }).fill(words);
    await page.getByRole("button", { name: "Submit" }).click();
  }
  await eventually(() => page.isClosed());
  const results = await Promise.all([first, second, third].map((it) => it.result()));
  assert.deepEqual(results, [
    'First?: wrote "one"',
    'Second?: wrote "two"',
    'Third?: wrote "three"',
  ]);
  assert.equal(opened().length, 1);
  assert(
    ![first, second, third].some(({ out, err }) => (out + err).includes("token")),
    "a pipe never gets the link",
  );

  const { id } = await h.ask(["And one more, just as the window closes?"]);
  assert((await eventually(() => opened()[1])).includes(`id=${id}`));
});

test("an interview whose asker has gone is marked and can be dismissed", async (t) => {
  const h = await home(t);
  const [shown, gone] = [await h.ask(["Here?"]), await h.ask(["Gone?"])];
  const page = await h.open(shown.id);
  gone.child.kill("SIGKILL");
  await page.press("1 more");
  await page.sees("not waiting");
  await page.getByRole("button", { name: "Dismiss" }).click();
  await eventually(() => h.pending().length === 1);
  shown.child.kill("SIGKILL");
  await page.sees("The agent is not waiting right now.");
});

test("terminal and browser show each other's edits, and the browser's submit wins", async (t) => {
  const h = await home(t);
  const panel = await h.askInTerminal([COLOUR, "Why?", "When?"]);
  panel.send("\x0f");
  await panel.sees("ssh -L");
  const page = await h.visit(/http:\S+&id=\w+/.exec(panel.out)[0]);
  const when = page.getByRole("textbox", { name: "When?" });
  await when.fill("at dawn");
  await page.keys("Home");
  await panel.sees("*");
  panel.send("3\rit is calm");
  await page.getByRole("radio", { name: "Blue", checked: true }).waitFor();
  await eventually(
    async () => (await page.getByRole("textbox", { name: "Why?" }).inputValue()) === "it is calm",
  );
  await page.keyboard.type("not ");
  panel.send("\t");
  await panel.sees("not at dawn");
  await page.keys("Control+Enter");
  assert.equal(await panel.ended, 0);
  assert(panel.out.includes("Submitted in the browser"));
  const { answers } = JSON.parse(h.run("show", panel.id, "--json"));
  assert.deepEqual(
    answers.map(({ via }) => via),
    ["terminal", "browser", "browser"],
  );
});

test("a submit in the terminal wins too, and the page says so", async (t) => {
  const h = await home(t);
  const panel = await h.askInTerminal([COLOUR, COLOUR].map((it, n) => ({ ...it, id: `c${n}` })));
  const page = await h.open(panel.id);
  panel.send("\r");
  await page.getByRole("radio", { name: "Red", checked: true }).waitFor();
  await page.getByRole("radio", { name: "Green" }).last().click();
  await panel.sees("Green\x1b[32m ✓");
  panel.send("\t");
  await panel.sees("Ready to send");
  panel.send("\r");
  await page.sees("Submitted in a terminal");
  assert.equal(
    h.run("show", panel.id),
    "Which colour? (id c0): Red\nWhich colour? (id c1): Green\n",
  );
});

test("with no terminal, a desktop gets the form, but SSH and WSL get the way in", async (t) => {
  const h = await home(t);
  const opened = withBrowser(h);
  const file = h.write("r.json", JSON.stringify(COLOUR));
  const asker = h.start(["ask", file]);
  const page = await h.visit(await eventually(() => opened()[0]));
  await page.getByRole("radio", { name: "Red" }).click();
  await page.getByRole("button", { name: "Submit" }).click();
  assert.equal(await asker.ended, 0);

  for (const [name, advice] of [
    ["SSH_CONNECTION", /ssh -L \d+:127\.0\.0\.1:\d+/],
    ["WSL_DISTRO_NAME", /Windows browser/],
  ]) {
    const remote = await home(t, "", { [name]: "x", DISPLAY: ":99" });
    assert.equal(await remote.start(["ask", file]).ended, 5);
    const opening = remote.start(["open"]);
    await opening.ended;
    assert.match(opening.err, advice);
  }
});

test("Glimpse is used where it is installed, and kept open by its pipe", async (t) => {
  const h = await home(t);
  const opened = withBrowser(h);
  const glimpse = `#!/bin/sh
    echo '{"type":"ready"}'
    read -r line
    echo "$line" >"$HOME/told"
    exec 3<&0
    (cat <&3 && touch "$HOME/dropped") &
    while [ -e "$HOME/told" ]; do sleep 0.2; done`;
  h.write("~/.pi/agent/npm/node_modules/glimpseui/src/glimpse", glimpse, 0o755);
  const page = await h.visit("about:blank");
  const asker = await h.ask(COLOUR);
  const told = await eventually(
    () => existsSync(h.path("~/told")) && readFileSync(h.path("~/told"), "utf8"),
  );
  await page.addInitScript(() =>
    Object.assign(window, {
      close() {},
      glimpse: { send: () => Object.assign(window, { told: true }) },
    }),
  );
  await page.setContent(atob(JSON.parse(told).html), { waitUntil: "commit" });
  await page.getByRole("radio", { name: "Red" }).click();
  await page.getByRole("button", { name: "Submit" }).click();
  await page.waitForFunction(() => window.told);
  assert.equal(await asker.result(), "Which colour?: Red");
  assert(!existsSync(h.path("~/dropped")) && opened().length === 0);
});

test("if Glimpse does not come up, the browser does", async (t) => {
  const h = await home(t);
  const opened = withBrowser(h);
  h.env.GLIMPSE_BINARY_PATH = h.write("~/glimpse", '#!/bin/sh\necho \'{"type":"ready"}\'\n', 0o755);
  await h.ask(COLOUR);
  await eventually(() => opened().length === 1);
});

test("passing through a field commits nothing, and a submit sends what was on screen", async (t) => {
  const h = await home(t);
  const panel = await h.askInTerminal(["Why?", COLOUR]);
  panel.send("half a thou\t");
  await eventually(() => h.run("show", panel.id).includes("half a thou"));
  const page = await h.open(panel.id);
  await page.getByRole("radio", { name: "Green" }).click();
  await panel.sees("Green\x1b[32m ✓");
  assert(!/✓ \S*Why/.test(panel.out));

  const held = Promise.withResolvers();
  await page.route("**/edits", (route) => held.promise.then(() => route.continue()));
  await page.getByLabel("Note on the whole").fill("slow");
  await page.keys("Control+Enter");
  panel.send("3\r");
  await page.getByRole("radio", { name: "Blue", checked: true }).waitFor();
  held.resolve();
  await panel.ended;
  assert.match(h.run("show", panel.id), /Which colour\?: Green/);
});

test("text kept by two tabs goes after newer text, and over none", async (t) => {
  const h = await home(t);
  const { id } = h.leave(["Why?"]);
  const first = await h.open(id);
  const second = await first.context().newPage();
  await second.goto(h.link(id));
  const box = (page) => page.getByRole("textbox", { name: "Why?" });
  await box(second).waitFor();
  process.kill(h.server().pid, "SIGKILL");
  await box(first).fill("one");
  await box(second).fill("two");
  await Promise.all([first.close(), second.close()]);

  await box(await h.open(id)).fill("newer");
  await eventually(() => h.run("show", id).includes("newer"));
  const again = await first.context().newPage();
  await again.goto(h.link(id));
  assert.deepEqual((await box(again).inputValue()).split("\n").sort(), ["newer", "one", "two"]);
});

test("a damaged interview is named, and its link leads on to the others", async (t) => {
  const h = await home(t);
  const [broken, sound] = [await h.ask(["Broken?"]), await h.ask(COLOUR)];
  const link = h.link(broken.id);
  await h.damage(broken.id);
  const page = await h.visit(link);
  await page.sees(`querent forget ${broken.id}`);
  await page.getByRole("radio", { name: "Red" }).click();
  await page.press("Submit");
  assert.equal(await sound.result(), "Which colour?: Red");
});
