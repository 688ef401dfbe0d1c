// Plays the scenarios in the host that HOST names. A host is slow to start, so they share one.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Agent } from "./agent.ts";
import { HOSTS, type HostName } from "./hosts.ts";
import * as play from "./scenarios.ts";

const ALL = Object.keys(HOSTS) as HostName[];
/** Codex does not tell its servers which pane it is in. */
const WITH_PANE = ALL.filter((name) => name !== "codex");
const SILENT_ON_ESCAPE: HostName[] = ["codex", "gemini"];
const CANCELLING = ALL.filter((name) => !SILENT_ON_ESCAPE.includes(name));
const { WITH_OWN_TOOL } = play;

const SCENARIOS: [string, HostName[], (agent: Agent) => Promise<void>][] = [
  ["starts after `querent install`", ALL, (agent) => agent.start()],
  ["offers the model the tools", ALL, play.seesTheTool],
  ["a pane opens beside it, without the focus, and closes", WITH_PANE, play.answersInPane],
  ["its own form shows the question", ["codex"], play.answersInForm],
  ["the same call is asked again, and answered in the inbox", ALL, play.asksAgain],
  ["Esc closes the pane with no answer, and a repeat gets one", CANCELLING, play.survivesEscape],
  ["Esc gives no answer, and a repeat gets one", SILENT_ON_ESCAPE, play.survivesSilentEscape],
  ["/grill passes on the whole line", ["claude"], play.grillTakesTheLine],
  ["its own dialog answers first", WITH_OWN_TOOL, play.ownDialogWins],
  ["the inbox answers before its own dialog", WITH_OWN_TOOL, play.ownDialogLoses],
  ["Esc in its own dialog withdraws the question", WITH_OWN_TOOL, play.ownDialogIsDismissed],
  ["a setting turns the pane off", WITH_PANE, play.turnsPaneOff],
  ["plan mode needs no permission either", ["claude"], play.asksInPlanMode],
  ["a plan is reviewed in the inbox, beside its own dialog", ["claude"], play.reviewsPlan],
  ["without a pane, its own form shows the question", ["claude", "copilot"], play.answersInForm],
  ["headless, a call is unavailable at once", ALL, play.isUnavailableHeadless],
];

const name = ALL.find((name) => name === process.env.HOST) ?? assert.fail(`HOST is one of ${ALL}`);

test(name, async (context) => {
  const agent = new Agent(name);
  for (const [title, hosts, scenario] of SCENARIOS) {
    if (hosts.includes(name)) await agent.play(context, title, scenario);
  }
});
