// The changelog's steps, for a Claude Code that the last release has set up.
import assert from "node:assert/strict";
import { copyFileSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Agent } from "./agent.ts";
import { eventually } from "./eventually.ts";
import { BINARY } from "./home.ts";
import * as play from "./scenarios.ts";

const RELEASED = process.env.QUERENT_RELEASED ?? assert.fail("use scripts/test-upgrade claude");

test("claude, upgraded from the last release", async (context) => {
  const agent = new Agent("claude");
  const { home } = agent;
  const program = join(home.root, "querent");
  const querent = (...args: string[]) => home.run(program, args);
  home.env.PATH = `${home.root}:${home.env.PATH}`;
  await agent.configure();
  let answered = "";

  await agent.play(context, "the last release sets it up, and keeps an answer", async () => {
    copyFileSync(RELEASED, program);
    querent("install", "claude", "--hook");
    // That release leaves the permission to the person.
    const settings = JSON.parse(readFileSync(join(home.root, ".claude/settings.json"), "utf8"));
    home.write(".claude/settings.json", { ...settings, permissions: { allow: ["mcp__querent"] } });
    querent("config", "ui", "inbox");
    await agent.open();
    const asked = () => JSON.parse(querent("list", "--json"))[0]?.id;
    // Claude Code takes prompts before the server has connected.
    const step = await eventually("a call of the old tool", async () => {
      const step = await agent.prompt(play.askHuman("Which store for the almanac?"));
      await eventually("a question or an end", () => asked() || agent.pane.shows(step.lastWords));
      return asked() && step;
    });
    answered = asked();
    querent("answer", answered, "q1=Redis");
    assert.match(await agent.finish(step), /Redis/);
    querent("config", "unset", "ui");
  });
  await agent.play(context, "the new one says that it is out of date, and mends that", async () => {
    rmSync(program);
    symlinkSync(BINARY, program);
    assert.match(querent("install"), /claude +out of date/);
    querent("install", "claude");
    assert.match(querent("install"), /claude +installed/);
    assert.match(querent("show", answered), /almanac\?: Redis/);
    await agent.pane.close();
    await agent.open();
    await play.seesTheTool(agent);
  });
  await agent.play(context, "the tool asks", play.answersInPane);
  await agent.play(context, "the new hooks take its own question", play.ownDialogLoses);
});
