import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { BINARY, COLOUR, eventually, home, png, RICH } from "./support.ts";

const WHY = { id: "why", question: "Why?" };

function filesIn(folder) {
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return names.filter((name) => !name.startsWith(".")).map((name) => `${folder}/${name}`);
}

test("Save keeps what the form shows, and that reopens filled in and unsent", async (t) => {
  const here = await home(t);
  const job = await here.ask({ questions: [{ ...COLOUR, recommended: "Green" }, WHY] });
  const page = await here.open(job.id);
  await page.getByLabel("Why?").fill("the <b>sea</b>");
  assert.equal(await page.getByRole("button", { name: "Save" }).count(), 2);
  await page.getByRole("button", { name: "Save" }).first().click();
  const path = await page.locator(".toast code").textContent();
  assert.equal(here.pending().length, 1);

  const saved = await here.visit(pathToFileURL(path).href);
  await saved.sees("Not submitted.");
  await saved.sees("the <b>sea</b>");
  assert.match(await saved.locator(".chosen").textContent(), /Green/);

  const again = await here.asking({}, () => here.start(["ask", path, "--ui", "browser"]));
  const form = await here.open(again.id);
  assert.equal(await form.getByLabel("Why?").inputValue(), "the <b>sea</b>");
  await form.keys("Control+Enter");
  assert.equal(await again.result(), 'Which colour?: Green\nWhy?: wrote "the <b>sea</b>"');
});

test("a Save that fails says why", async (t) => {
  const here = await home(t, "snapshots.folder = '~/querent/config.toml'");
  const page = await here.open((await here.ask({ questions: [COLOUR] })).id);
  await page.getByRole("button", { name: "Save" }).last().click();
  await page.sees("No snapshot was saved: cannot save a snapshot in");
});

test("leaving the page writes a recovery file; a submit with no asker replaces it by a snapshot", async (t) => {
  const here = await home(t);
  const { id } = await here.ask({ questions: [WHY] }, "--no-wait");
  const first = await here.open(id);
  await first.getByLabel("Why?").fill("the sea");
  await eventually(() => here.run("show", id).includes("the sea"));
  await first.close();
  const recovery = await eventually(() => filesIn(here.path("~/querent/recovery"))[0]);
  assert.equal(JSON.parse(readFileSync(recovery, "utf8")).savedAnswers[0].value, "the sea");

  await (await here.open(id)).keys("Control+Enter");
  const folder = await eventually(() => filesIn(here.path("~/querent/snapshots"))[0]);
  assert.match(folder, /interview-harbour-tides-[\d-]{17}-submitted$/);
  await eventually(() => existsSync(`${folder}/index.html`));
  assert(!existsSync(recovery));
});

test("a time-out over MCP leaves a recovery file", async (t) => {
  const here = await home(t, "ui = 'inbox'\ntimeout = 1");
  const client = new Client({ name: "any", version: "1" });
  const server = { command: BINARY, args: ["mcp"], cwd: here.path(""), env: here.env };
  await client.connect(new StdioClientTransport(server));
  const { content } = await client.callTool({ name: "ask_human", arguments: COLOUR });
  assert.match(content[0].text, /^Timed out/);
  await client.close();
  const recovery = await eventually(() => filesIn(here.path("~/querent/recovery"))[0]);
  assert.match(here.run("check", recovery), /Which colour/);
});

test("a snapshot shows rich content and its images, runs nothing and loads nothing else", async (t) => {
  const here = await home(t);
  here.write("bay.png", png(40, 30));
  const elsewhere = `http://127.0.0.1:${here.port}/image.png`;
  const markup = `<p>still</p><script>document.body.append("ran")</script><img src="${elsewhere}">`;
  const context = `![Bay](bay.png) ![Far](${elsewhere})\n\n~~~html\n${markup}\n~~~`;
  const { id } = await here.ask(
    { ...RICH, questions: [{ ...WHY, context }, ...RICH.questions] },
    "--no-wait",
  );
  const page = await here.visit(pathToFileURL(here.run("export", id).trim()).href);
  assert.equal(await page.getByAltText("Bay").evaluate((image) => image.naturalWidth), 40);
  const framed = await page.frameLocator("iframe").first().locator("body").innerText();
  assert.equal(framed.trim(), "still");
  for (const part of [".added", ".removed", "table", "text=Mermaid diagram", "text=Data of a"])
    assert((await page.locator(part).count()) > 0, part);
  const outward = page.asked.filter((request) => request.url().startsWith("http"));
  for (const request of outward) assert.match(request.failure()?.errorText ?? "", /csp/i);
});
