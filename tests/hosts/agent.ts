import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { TestContext } from "node:test";
import type { Reply } from "./apis.ts";
import { repeatUntil, within } from "./eventually.ts";
import { Home, type Pane } from "./home.ts";
import { HOSTS, type Host, type HostName, TITLE } from "./hosts.ts";
import { findTool, serveModel, type Turn } from "./model.ts";

/** What the model says before each call. */
export const REMARK = "I looked at the schema first.";
const PENDING = /Pending \(id (\w+)\)/;

/** One prompt, and what came of it. */
export class Step {
  /** The host's requests that followed the prompt. */
  turns: Turn[] = [];
  /** What the model was given as the result of its call, also in later requests. */
  results = new Set<string>();
  typed = Promise.withResolvers<void>();
  number: number;
  call: Call | undefined;

  constructor(number: number, call?: Call) {
    this.number = number;
    this.call = call;
  }

  get result() {
    return [...this.results].join("\n");
  }

  /** The prompt, by which the model knows the step. */
  get word() {
    return `step${this.number}go`;
  }

  get lastWords() {
    return `Finished with ${this.number}.`;
  }
}

export interface Call {
  tool: string;
  input: object;
}

/** A real host in tmux, set up by `querent install`, whose model does what each step says. */
export class Agent {
  home = new Home();
  steps: Step[] = [];
  name: HostName;
  host!: Host;
  pane!: Pane;

  constructor(name: HostName) {
    this.name = name;
  }

  async start() {
    await this.configure();
    this.home.querent("install", this.name);
    await this.open();
  }

  /** Sets the host up for the scripted model, without Querent. */
  async configure() {
    const { home, name } = this;
    const url = await serveModel((turn) => this.reply(turn));
    this.host = HOSTS[name](url, home.project);
    for (const [file, contents] of Object.entries(this.host.files)) home.write(file, contents);
  }

  async open() {
    const { home } = this;
    const variables = Object.entries(this.host.env).map((pair) => pair.join("="));
    this.pane = home.open("env", ...variables, ...this.host.command);
    // If the host dies, its last screen says why.
    home.tmux("set-option", "-p", "-t", this.pane.id, "remain-on-exit", "on");
    await this.pane.sees(this.host.ready);
  }

  /** Runs a scenario as a subtest. If it fails the whole test ends, since the rest would wait in vain. */
  async play(context: TestContext, title: string, scenario: (agent: Agent) => Promise<void>) {
    let hasPassed = false;
    await context.test(title, async () => {
      await scenario(this);
      hasPassed = true;
    });
    if (!hasPassed) assert.fail(this.home.screens());
  }

  /** Depends only on the request, since hosts retry requests and make some of their own. */
  private async reply(turn: Turn): Promise<Reply> {
    let step: Step | undefined;
    let last: string | undefined;
    for (const { from, text } of turn.messages) {
      const number = [...text.matchAll(/step(\d+)go/g)].at(-1)?.[1];
      if (from === "tool") {
        if (!PENDING.test(text)) step?.results.add(text);
        last = text;
      } else if (number) {
        step = this.steps[Number(number)];
        last = undefined;
      }
    }
    if (!step || turn.tools.length === 0) return { text: TITLE };
    step.turns.push(turn);
    // No Enter that is meant for the prompt may reach a dialog.
    await step.typed.promise;
    const id = last?.match(PENDING)?.[1];
    const wait = findTool(turn, "wait_for_answers");
    // Only a slow machine leaves a call unanswered for so long.
    if (id && wait) {
      return {
        text: "Waiting.",
        call: { id: `wait_${turn.messages.length}`, tool: wait, input: { id } },
      };
    }
    const tool = step.call && findTool(turn, step.call.tool);
    if (!step.call || !tool || last !== undefined) return { text: step.lastWords };
    return { text: REMARK, call: { id: `call_${step.number}`, tool, input: step.call.input } };
  }

  private addStep(call?: Call) {
    const step = new Step(this.steps.length, call);
    this.steps.push(step);
    return step;
  }

  /** Runs another copy of the host to its end, with no terminal and outside tmux. */
  async runHeadless(call: Call) {
    const step = this.addStep(call);
    step.typed.resolve();
    const { command, headless, env } = this.host;
    await this.home.runDetached([...command, ...headless, step.word], env);
    return step;
  }

  /** The person sends a prompt, to which the model replies with `call`. */
  async prompt(call?: Call, prefix = "") {
    const { pane } = this;
    const step = this.addStep(call);
    const { word } = step;
    const type = () => pane.type(`${prefix}${word}`);
    await repeatUntil("the prompt to be typed", type, () => pane.shows(word));
    const enter = () => pane.press("Enter");
    await repeatUntil("the prompt to reach the model", enter, () => step.turns.length > 0);
    step.typed.resolve();
    return step;
  }

  /** Waits for the end of the host's turn, and gives the result that the model got. */
  async finish(step: Step) {
    await this.pane.sees(step.lastWords);
    return step.result;
  }

  /** Presses Esc, twice where the host asks for that, until it has stopped. */
  async interrupt() {
    const { pane } = this;
    const { interrupted, confirmsEscape } = this.host;
    if (confirmsEscape) {
      // The second press counts only for a moment, which a busy machine may miss.
      const twice = async () => {
        pane.press("Escape");
        if (await within(5000, () => pane.shows("again to interrupt"))) pane.press("Escape");
      };
      await repeatUntil("the host to stop", twice, () => pane.shows(interrupted), 3000);
    } else {
      pane.press("Escape");
      await pane.sees(interrupted);
    }
  }

  /** Keeps what is on screen, if SCREENS names a folder. */
  saveScreens(name: string) {
    const { SCREENS } = process.env;
    if (SCREENS) writeFileSync(join(SCREENS, `${this.name}-${name}.txt`), this.home.screens());
  }
}
