// Claude Code with the plugin from this checkout's marketplace, alone and beside `querent install`.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { Agent } from "./agent.ts";
import * as play from "./scenarios.ts";

const CHECKOUT = join(import.meta.dirname, "../..");

test("claude, with the plugin", async (context) => {
  const agent = new Agent("claude");
  const { home } = agent;
  await agent.configure();
  const plugin = (...args: string[]) => home.run(agent.host.command[0] ?? "", ["plugin", ...args]);

  await agent.play(context, "the validator accepts it", async () => {
    for (const folder of [".", "packaging/claude-plugin"]) {
      plugin("validate", "--strict", join(CHECKOUT, folder));
    }
  });
  await agent.play(context, "installs from the marketplace", async () => {
    plugin("marketplace", "add", CHECKOUT);
    plugin("install", "querent@querent");
    assert.match(home.querent("install"), /claude +installed/);
    await agent.open();
    await play.seesTheTool(agent);
  });
  await agent.play(context, "asks without a permission prompt", play.answersInPane);
  await agent.play(context, "the inbox answers before its own dialog", play.ownDialogLoses);
  await agent.play(context, "has a command for design interviews", () =>
    play.grillTakesTheLine(agent, "/querent:grill"),
  );
  await agent.play(context, "with `querent install` too, nothing comes twice", async () => {
    await agent.pane.close();
    home.querent("install", "claude");
    await agent.open();
    await play.seesTheTool(agent);
    const interviews = () => JSON.parse(home.querent("list", "--all", "--json")).length;
    const before = interviews();
    await play.ownDialogLoses(agent);
    assert.equal(interviews(), before + 1);
    const tools = agent.steps
      .at(-1)
      ?.turns.at(-1)
      ?.tools.map(({ name }) => name);
    assert.deepEqual(
      tools?.filter((name) => name.endsWith("ask_human")),
      ["mcp__querent__ask_human"],
    );
  });
});
