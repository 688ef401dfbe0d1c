// Each scenario starts and ends with an idle host and nothing pending, but for the headless one,
// which comes last.
import assert from "node:assert/strict";
import { type Agent, type Call, REMARK, type Step } from "./agent.ts";
import { eventually, repeatUntil } from "./eventually.ts";
import { BINARY, type Pane } from "./home.ts";
import { type HostName, TITLE } from "./hosts.ts";
import { findTool, type Turn } from "./model.ts";
import {
  ARMED,
  chooseInForm,
  chooseInPanel,
  confirmInForm,
  OPTIONS,
  type Option,
} from "./person.ts";

/** Part of the server's `instructions`. */
const WAITING_RULE = "never assume an answer";
/** The hosts whose own question tool Querent joins. They also tell it about the conversation. */
export const WITH_OWN_TOOL: HostName[] = ["claude", "opencode"];
const OWN_DIALOG = /4\. Type (something else|your own answer)/;
const FIRST_QUESTION = "Which store for the tides?";

export const askHuman = (question: string): Call => ({
  tool: "ask_human",
  input: { questions: [{ question, options: OPTIONS.map((label) => ({ label })) }] },
});

export function ownQuestion({ name }: Agent, question: string): Call {
  const options = OPTIONS.map((label) => ({ label, description: "A database" }));
  const asked = { question, header: "Store", options };
  return name === "claude"
    ? { tool: "AskUserQuestion", input: { questions: [{ ...asked, multiSelect: false }] } }
    : { tool: "question", input: { questions: [asked] } };
}

/** Nobody grants a permission here, so a host that asks for one never gets this far. */
export async function ask(agent: Agent, call: Call) {
  const step = await agent.prompt(call);
  const { id } = await eventually("the question to be pending", () => {
    assert.equal(step.result, "", "the call ended before anyone answered");
    return agent.home.pending().find(({ askerWaiting }) => askerWaiting);
  });
  return { step, id };
}

const optionsIn = (text: string) => OPTIONS.filter((option) => text.includes(option));

const nothingPending = ({ home }: Agent) =>
  eventually("the interview to close", () => home.pending().length === 0);

const noPaneBeside = ({ pane }: Agent) =>
  eventually("Querent's pane to close", () => pane.neighbours().length === 0);

async function paneBeside({ pane }: Agent, question: string) {
  const panel = await eventually("Querent's pane", () => pane.neighbours()[0]);
  await panel.sees(question);
  assert(pane.hasFocus());
  return panel;
}

/** What makes the inbox enough to decide from. */
async function showsOrigin(inbox: Pane) {
  await inbox.sees(REMARK);
  await inbox.sees(TITLE);
}

export async function modelGets(agent: Agent, step: Step, option: Option) {
  const result = await agent.finish(step);
  assert.deepEqual(optionsIn(result), [option], result);
  await nothingPending(agent);
  await noPaneBeside(agent);
}

async function openInbox({ home }: Agent) {
  const inbox = home.open(BINARY, "inbox");
  await inbox.sees("No questions are waiting.");
  return inbox;
}

export async function seesTheTool(agent: Agent) {
  // Hosts take prompts before their servers have connected.
  const isTold = (turn: Turn) =>
    findTool(turn, "ask_human") &&
    findTool(turn, "wait_for_answers") &&
    (!agent.host.passesInstructions || JSON.stringify(turn.body).includes(WAITING_RULE));
  await eventually("the tools and the waiting rule to reach the model", async () => {
    const step = await agent.prompt();
    await agent.finish(step);
    return step.turns.some(isTold);
  });
}

export async function answersInPane(agent: Agent) {
  const { step } = await ask(agent, askHuman(FIRST_QUESTION));
  const panel = await paneBeside(agent, FIRST_QUESTION);
  agent.saveScreens("pane");
  await chooseInPanel(panel, FIRST_QUESTION, "Postgres");
  await modelGets(agent, step, "Postgres");
}

export async function answersInForm(agent: Agent) {
  const { step } = await ask(agent, askHuman(FIRST_QUESTION));
  await agent.pane.sees(/move down to your answer|Answer\*: +▸ not set/);
  await agent.pane.sees(FIRST_QUESTION);
  assert.deepEqual(agent.pane.neighbours(), []);
  agent.saveScreens("form");
  await chooseInForm(agent.pane, "Postgres", agent.name === "claude");
  if (agent.name === "codex") await confirmInForm(agent.pane);
  await modelGets(agent, step, "Postgres");
}

/** Follows a scenario that has asked the first question. */
export async function asksAgain(agent: Agent) {
  const { step, id } = await ask(agent, askHuman(FIRST_QUESTION));
  const inbox = agent.home.open(BINARY, "inbox", id);
  await chooseInPanel(inbox, FIRST_QUESTION, "Redis");
  await modelGets(agent, step, "Redis");
  await inbox.closes();
}

export async function survivesEscape(agent: Agent) {
  const question = "Which store for the berths?";
  const aborted = await ask(agent, askHuman(question));
  await paneBeside(agent, question);
  await agent.interrupt();
  await noPaneBeside(agent);

  const step = await agent.prompt(askHuman(question));
  await chooseInPanel(await paneBeside(agent, question), question, "Redis");
  await modelGets(agent, step, "Redis");
  assert.deepEqual(optionsIn(aborted.step.result), [], aborted.step.result);
}

/** For hosts that do not tell the server of an Esc, so that the first call goes on waiting. */
export async function survivesSilentEscape(agent: Agent) {
  const question = "Which store for the berths?";
  // With an inbox open there is no form, which would take the Esc for itself.
  const inbox = await openInbox(agent);
  const aborted = await ask(agent, askHuman(question));
  await agent.interrupt();

  const step = await agent.prompt(askHuman(question));
  await agent.pane.sees(/(cancelled|interrupted).*schema.*(querent inbox|Calling querent)/s);
  await chooseInPanel(inbox, question, "Redis");
  await eventually("the repeat to end", () => {
    // An answer that overtakes the repeat goes to the first call, and the person is asked again.
    const again = agent.home.pending().find(({ id }) => id !== aborted.id);
    if (again) agent.home.querent("answer", again.id, "q1=Redis");
    return again || step.result;
  });
  await modelGets(agent, step, "Redis");
  assert.deepEqual(optionsIn(aborted.step.result), [], aborted.step.result);
  await inbox.close();
}

export async function turnsPaneOff(agent: Agent) {
  const question = "Which store for the buoys?";
  agent.home.querent("config", "set", "tmux.pane", "false");
  const inbox = await openInbox(agent);
  const { step } = await ask(agent, askHuman(question));
  await inbox.sees(question);
  if (WITH_OWN_TOOL.includes(agent.name)) await showsOrigin(inbox);
  agent.saveScreens("inbox");
  await chooseInPanel(inbox, question, "SQLite");
  await modelGets(agent, step, "SQLite");
  // tmux numbers panes in order, so this also finds one that came and went.
  const next = agent.home.open("true");
  assert.equal(Number(next.id.slice(1)), Number(inbox.id.slice(1)) + 1);
  await inbox.close();
}

async function askOwnQuestion(agent: Agent, question: string) {
  const inbox = await openInbox(agent);
  const { step } = await ask(agent, ownQuestion(agent, question));
  await agent.pane.sees(OWN_DIALOG);
  await agent.pane.sees(question);
  await inbox.sees(question);
  await showsOrigin(inbox);
  assert.deepEqual(agent.pane.neighbours(), []);
  return { step, inbox };
}

export async function ownDialogWins(agent: Agent) {
  const question = "Which store for the charts?";
  const { step, inbox } = await askOwnQuestion(agent, question);
  agent.saveScreens("own-dialog");
  await repeatUntil(
    "the dialog to take the key",
    () => agent.pane.press("2"),
    () => step.result,
  );
  await modelGets(agent, step, "Postgres");
  await eventually("the inbox to drop the question", () => !inbox.shows("3. Redis"));
  assert.deepEqual(optionsIn(agent.home.querent("log", "charts")), ["Postgres"]);
  await inbox.close();
}

export async function ownDialogLoses(agent: Agent) {
  const question = "Which store for the moorings?";
  const { step, inbox } = await askOwnQuestion(agent, question);
  await chooseInPanel(inbox, question, "Redis");
  await modelGets(agent, step, "Redis");
  await eventually("the dialog to close", () => !agent.pane.shows(OWN_DIALOG));
  await inbox.close();
}

export async function ownDialogIsDismissed(agent: Agent) {
  const { step, inbox } = await askOwnQuestion(agent, "Which store for the ferries?");
  // Further presses would open the host's history, so they come late.
  const dismiss = () => agent.pane.press("Escape");
  await repeatUntil("the interview to close", dismiss, () => !agent.home.pending().length, 10_000);
  await agent.finish(await agent.prompt());
  assert.deepEqual(optionsIn(step.result), [], step.result);
  assert.deepEqual(JSON.parse(agent.home.querent("log", "--json", "ferries")), []);
  await inbox.close();
}

export async function grillTakesTheLine(agent: Agent, command = "/grill") {
  const idea = "an app for tide tables";
  const step = await agent.prompt(
    { tool: "ask_human", input: { grill: idea } },
    `${command} ${idea} `,
  );
  assert.match(await agent.finish(step), new RegExp(idea));
  const prompt = step.turns.at(-1)?.messages.findLast(({ from }) => from === "user");
  assert.match(prompt?.text ?? "", new RegExp(`ask_human.*${idea}`, "s"));
}

/** In plan mode, Claude Code asks before it runs any tool that is not marked as read-only. */
export async function asksInPlanMode(agent: Agent) {
  for (const mode of ["accept edits on", "plan mode on"]) {
    agent.pane.press("BTab");
    await agent.pane.sees(mode);
  }
  const { step, id } = await ask(agent, askHuman("Which store for the plan?"));
  agent.home.querent("answer", id, "q1=SQLite");
  await modelGets(agent, step, "SQLite");
}

/** Follows a scenario that has turned plan mode on. */
export async function reviewsPlan(agent: Agent) {
  const inbox = await openInbox(agent);
  const instructions = JSON.stringify(agent.steps.at(-1)?.turns.at(-1)?.body);
  const file =
    instructions.match(/\.claude\/plans\/[\w-]+\.md/)?.[0] ?? assert.fail("no plan file");
  const search = { query: "select:ExitPlanMode", max_results: 1 };
  await agent.finish(await agent.prompt({ tool: "ToolSearch", input: search }));
  const propose = async (minutes: string) => {
    agent.home.write(file, `# Tides\n\n- Cache them for ${minutes} minutes.\n- Draw a chart.\n`);
    const { step } = await ask(agent, { tool: "ExitPlanMode", input: {} });
    await agent.pane.sees(/1\. Yes/);
    await eventually("the reader to take keys", () => inbox.shows(minutes) && inbox.shows(ARMED));
    return step;
  };
  const comment = async (words: string, text: string) => {
    inbox.type(`/${words}`);
    inbox.press("Enter");
    await inbox.sees("match 1 of 1");
    inbox.type(text);
    inbox.press("Tab");
    await inbox.sees("❯ 2. Request changes");
  };

  const first = await propose("sixty");
  await comment("sixty", "Too long");
  agent.saveScreens("plan");
  inbox.press("Enter");
  assert.match(await agent.finish(first), /Request changes.*line 3.*sixty.*Too long/s);

  const second = await propose("five");
  await inbox.sees("Round 2");
  await comment("chart", "Label the axes");
  inbox.press("Up");
  await inbox.sees("❯ 1. Approve");
  inbox.press("Enter");
  assert.match(await agent.finish(second), /approved your plan/);
  assert.match(JSON.stringify(second.turns.at(-1)?.body), /Draw a chart.{1,40}Label the axes/);

  // Claude Code goes back to the mode that it had before.
  await agent.pane.sees("accept edits on");
  agent.pane.press("BTab");
  await agent.pane.sees("plan mode on");
  const third = await propose("eleven");
  await repeatUntil(
    "the dialog to take the key",
    () => agent.pane.press("2"),
    () => third.result,
  );
  assert.match(await agent.finish(third), /approved your plan/);
  await nothingPending(agent);
  await inbox.close();
}

export async function isUnavailableHeadless(agent: Agent) {
  const step = await eventually("a headless run to be offered the tool", async () => {
    const step = await agent.runHeadless(askHuman("Which store for the night?"));
    return step.result !== "" && step;
  });
  assert.match(step.result, /Unavailable \(id/);
  assert.equal(step.turns.filter((turn) => findTool(turn, "ask_human")).length, 2);
}
