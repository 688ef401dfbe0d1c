import assert from "node:assert/strict";
import { readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { resolve } from "node:path";
import { test } from "node:test";
import { PLAN } from "./documents.ts";
import { scriptedModel } from "./model.ts";
import { COLOUR, DATABASE, eventually, home } from "./support.ts";

const PI = resolve("node_modules/.bin/pi");

/** pi takes a second to transpile an extension, and caches the result by the file's real path. */
function shareExtension(here) {
  const installed = here.path("~/.pi/agent/extensions/querent/querent.mjs");
  // Inside the checkout it would import a second copy of pi's packages, as no user's does.
  const shared = resolve(tmpdir(), `querent-browser-${process.getuid()}.mjs`);
  writeFileSync(shared, readFileSync(installed));
  rmSync(installed);
  symlinkSync(shared, installed);
}

/** Real pi in a terminal, on a scripted model. */
async function startPi(t, prompt, interview = {}) {
  const model = await scriptedModel(t);
  const env = { PI_OFFLINE: "1" };
  const here = await home(t, 'pi.tools = ["ask_human", "interview"]', env);
  const models = ["script", "cheap", "large"].map((id) => ({ id }));
  const scripted = { api: "openai-completions", baseUrl: model.url, apiKey: "sk-hidden", models };
  here.write("~/.pi/agent/models.json", JSON.stringify({ providers: { scripted } }));
  const settings = { defaultProvider: "scripted", defaultModel: "script", quietStartup: true };
  here.write("~/.pi/agent/settings.json", JSON.stringify({ ...settings, interview }));
  here.run("install", "pi");
  shareExtension(here);
  const terminal = here.inTerminal(`exec '${PI}' '${prompt}'`);
  const open = async () => here.open((await eventually(() => here.pending()[0])).id);
  return { model, here, terminal, open };
}

test("pi's models do all three kinds of help for the page, and their failures are said", async (t) => {
  const { model, open } = await startPi(t, "go", { generateModel: "scripted/cheap" });
  (await model.turn()).call("ask_human", COLOUR);
  const page = await open();
  const turnOf = async (name) => {
    const turn = await model.turn();
    assert.equal(turn.body.model, name);
    return turn;
  };

  await page.press("More options");
  (await turnOf("cheap")).refuse(500, "down");
  (await turnOf("script")).finish(["Teal"]);
  await page.getByRole("radio", { name: "Teal" }).click();
  for (const [fail, words] of [
    [(turn) => turn.refuse(429, "slow down"), "slow down"],
    [(turn) => turn.refuse(401, "sk-hidden is wrong"), "[key] is wrong"],
    [(turn) => turn.say('{"question": "Wh').cut(), "failed, so nothing was changed: Stream ended"],
  ]) {
    await page.press("Review");
    for (const name of ["cheap", "script"]) fail(await turnOf(name));
    await page.sees(words);
  }
  await page.press("Review");
  (await turnOf("cheap")).finish("I like turtles");
  await page.sees("could not be read");
  await page.press("Review");
  const stopped = await turnOf("cheap");
  await page.press("Stop");
  await stopped.hungUp;
  await page.press("Review");
  (await turnOf("cheap")).finish({
    question: "Which paint?",
    options: [{ value: "o1", label: "Rust" }],
  });
  await page.sees("Which paint?");

  await page.press("Ask about Teal");
  await page.getByText("Advanced").click();
  await page.locator("option[value='scripted/large']").waitFor({ state: "attached" });
  await page.getByLabel("Provider and model").fill("scripted/large");
  await page.press("Explain this option");
  const explaining = (await turnOf("large")).say("Blue with");
  await page.sees("Blue with");
  explaining.finish(" some green.");
  await page.getByRole("button", { name: "Analysis of Teal" }).waitFor();
  await page.press("Submit");
  assert.match(
    (await model.turn()).newMessages,
    /Teal \(not one of yours.*reworded to "Which paint\?"/,
  );
});

test("a whole design interview, answered in pi and in the browser by turns", async (t) => {
  const { model, terminal, open } = await startPi(t, "/grill a storage layer");
  const hears = async (words) => {
    const turn = await model.turn();
    assert.match(turn.newMessages, words);
    return turn;
  };
  const publish = async (turn, call) => {
    turn.call("grill_ask", call);
    (await model.turn()).finish("Waiting.");
  };
  const inPi = async (words, keys) => {
    await terminal.armed(words);
    terminal.send(keys);
  };
  const backup = {
    ...DATABASE,
    id: "backup",
    question: "Backed up how often?",
    options: ["Hourly", "Daily"],
  };
  const name = {
    id: "name",
    section: "Naming",
    question: "Called what?",
    options: ["Store", "Vault"],
  };

  await publish(await hears(/a storage layer/), {
    questions: [{ ...DATABASE, recommended: "SQLite" }],
  });
  const page = await open();
  await inPi("2. Postgres", "\r");
  await page.sees("Nothing is open");
  await publish(await hears(/db: SQLite/), { questions: [{ ...backup, dependsOn: ["db"] }, name] });
  await page.getByRole("navigation").getByText("name Called what?").waitFor();
  await page.getByLabel("Note on the whole").fill("keep it small");
  await page.press("Send note");
  (await hears(/keep it small/)).finish("Noted.");
  await inPi("1. Hourly", "\x13");
  (await hears(/backup: skipped/)).finish("Noted.");
  await page.getByLabel("Your own answer to Called what?").fill("Cellar");
  await page.press("Send");
  await publish(await hears(/name: .*Cellar/), { converge: true });
  await page.send("Yes");
  (await hears(/The person confirmed/)).call("grill_ask", { plan: "# Cellar" });
  (await hears(/The plan is saved/)).finish("Done.");

  const plan = readFileSync(await page.locator(".plan").textContent(), "utf8");
  assert.match(plan, /^# Cellar\n\n## Interview transcript/);
  for (const part of ["Choice: SQLite", "Status: skipped", "Own answer: Cellar", "- keep it small"])
    assert(plan.includes(part), part);
});

test("the interview tool saves its submit, and asks again from that snapshot", async (t) => {
  const { model, here, open } = await startPi(t, "go");
  const questions = here.write("questions.json", JSON.stringify({ questions: [COLOUR] }));
  (await model.turn()).call("interview", { questions });
  const page = await open();
  await page.getByRole("radio", { name: "Blue" }).click();
  await page.press("Submit");
  const turn = await model.turn();
  const files = () => readdirSync(here.path("~/.pi"), { recursive: true });
  const saved = await eventually(() => files().find((it) => it.endsWith("-submitted/index.html")));
  turn.call("interview", { questions: `~/.pi/${saved}` });
  await page.getByRole("radio", { name: "Blue", checked: true }).waitFor();
  assert.equal(model.turns.length, 0);
  await page.press("Submit");
  assert.match((await model.turn()).newMessages, /- colour: Blue/);
});

test("a review is answered half in pi and half in the browser, through a kill, and comes round again", async (t) => {
  const { model, here, terminal, open } = await startPi(t, "go");
  const review = { type: "review", question: "Go ahead?", file: "plan.md" };
  here.write("plan.md", PLAN);
  (await model.turn()).call("ask_human", review);
  const page = await open();
  await terminal.armed("Add a table");
  terminal.send("/with an index\r");
  await terminal.sees("match 1 of 1");
  terminal.send("On which column?\r");
  await page.sees("On which column?");
  process.kill(Number(readFileSync(here.pidFiles[0], "utf8")), "SIGKILL");
  await terminal.ended;

  await page.keyboard.type("/drop table\nKeep the logins\n");
  await eventually(() => here.attempt("show", here.pending()[0].id).includes("Keep the logins"));
  const resumed = here.inTerminal(`exec '${PI}' -c`);
  await resumed.armed("On which column?");
  await page.getByRole("radio", { name: "Request changes" }).click();
  await page.press("Submit");
  const turn = await model.turn();
  const heard = [
    "Go ahead?: Request changes, made 2 comments",
    '  1. plan.md, line 9: "   - with an index"',
    '     Comment: "On which column?"',
    '  2. plan.md, line 19: "DROP TABLE logins;"',
    '     Comment: "Keep the logins"',
    "  Do not go ahead yet.",
  ];
  assert(turn.newMessages.includes(heard.join("\n")), turn.newMessages);

  const revised = PLAN.replace("DROP TABLE logins;\n", "").replace("1. Add", "1. Back up\n1. Add");
  here.write("plan.md", revised);
  turn.call("ask_human", review);
  await page.sees("Round 2: 2 changes, 2 earlier comments");
  assert.match(await page.locator(".changed").innerText(), /Back up/);
  assert.match(await page.locator("[data-line='10'] + .earlier").innerText(), /On which column/);
  const gone = page.locator(".earlier", { hasText: "Its text is gone" });
  assert.match(await gone.innerText(), /DROP TABLE logins;\s+Keep the logins/);
  await resumed.armed("Round 2");
  resumed.send("\t");
  await resumed.sees("1. Approve");
  resumed.send("\r");
  await page.sees("Submitted in a terminal");
  assert.match((await model.turn()).newMessages, /^Go ahead\?: Approve$/m);
});
