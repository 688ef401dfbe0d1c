import type { ChildProcess } from "node:child_process";
import type { Random } from "./random.ts";

interface Job {
  child: ChildProcess;
  out: string;
  ended: Promise<unknown>;
}

/** The part of a scratch home that a scenario uses. */
export interface Home {
  start(args: string[]): Job;
  write(name: string, contents: string): string;
  server(): { pid: number };
}

export interface Question {
  id: string;
  type: string;
  question: string;
  options?: { label: string; recommended: boolean; requiresText: boolean }[];
  allowOther?: boolean;
  multiline?: boolean;
  min?: number;
  when?: { id: string; is: string };
  /** The same for a question and its replacements. It is not part of the call. */
  place?: string;
}

export interface Answer {
  question: string;
  status: string;
  preselected?: boolean;
  selected?: { label: string; note?: string }[];
  text?: string;
  number?: number;
  note?: string;
  attachments?: string[];
}

export interface Sent {
  interview: string;
  isLive: boolean;
  answer: Answer;
}

interface Request {
  questions: Question[];
  wait: boolean;
}

/** What a command prints. */
export async function run(home: Home, ...args: string[]): Promise<string> {
  const job = home.start(args);
  await job.ended;
  return job.out;
}

/** Agents that arrive, replace and withdraw questions, and die. No two wordings or labels are alike. */
export class Agents {
  /** `job` waits for the answers, if anything does. */
  readonly interviews: { id: string; request: Request; job?: Job }[] = [];
  /** Every question that was asked, by its wording. */
  readonly questions = new Map<string, Question>();
  readonly #home: Home;
  readonly #random: Random;

  constructor(home: Home, random: Random) {
    this.#home = home;
    this.#random = random;
  }

  async arrive(): Promise<void> {
    const [isLive, waits] = [this.#random.oneIn(2), this.#random.oneIn(2)];
    const questions = Array.from({ length: 2 + this.#random.below(3) }, (_, at) =>
      this.#question(`q${at}`, this.interviews.length),
    );
    const [option, last] = [questions[0]?.options?.[0], questions.at(-1)];
    if (this.#random.oneIn(3) && option && last) last.when = { id: "q0", is: option.label };
    await this.#ask({ questions, wait: !isLive }, waits && !isLive);
  }

  replace(): Promise<void> {
    return this.#amend((id, at) => ({ questions: [this.#question(id, at)] }));
  }

  withdraw(): Promise<void> {
    return this.#amend((id) => ({ withdraw: [{ id, reason: "Not needed" }] }));
  }

  add(): Promise<void> {
    return this.#amend((_, at) => ({ questions: [this.#question(`n${this.questions.size}`, at)] }));
  }

  /** An agent that makes the same call afterwards takes the drafts over. */
  async die(): Promise<void> {
    const asksAgain = this.#random.oneIn(2);
    const dying = this.#random.pick(this.interviews.filter(({ job }) => job));
    if (!dying?.job?.child.kill("SIGKILL")) return;
    await dying.job.ended;
    if (asksAgain) await this.#ask(dying.request, false);
  }

  /** The decisions that the agents can collect, and as text all that the person has sent them. */
  async results(): Promise<{ sent: Sent[]; text: string }> {
    const sent: Sent[] = [];
    let text = "";
    for (const { id, request } of this.interviews) {
      const [answers, notes] = await (request.wait ? this.#result(id) : this.#updates(id));
      text += JSON.stringify([answers, notes], (key, it) => (key === "unconfirmed" ? null : it));
      for (const answer of answers)
        if (["answered", "skipped", "discuss"].includes(answer.status))
          sent.push({ interview: id, isLive: !request.wait, answer });
    }
    return { sent, text };
  }

  async leave(): Promise<void> {
    for (const { job } of this.interviews) job?.child.kill("SIGKILL");
    await Promise.all(this.interviews.map(({ job }) => job?.ended));
    await run(this.#home, "forget", "--project");
  }

  async #result(id: string): Promise<[Answer[], string[]]> {
    const { status, answers, notes } = JSON.parse(await run(this.#home, "show", id, "--json"));
    return status === "submitted" ? [answers, notes] : [[], []];
  }

  async #updates(id: string): Promise<[Answer[], string[]]> {
    const lines = (await run(this.#home, "events", id, "--no-follow")).split("\n");
    const events = lines.filter(Boolean).map((line) => JSON.parse(line));
    const named = (name: string) => events.filter(({ event }) => event === name);
    return [named("decided").map(({ answer }) => answer), named("noted").map(({ text }) => text)];
  }

  async #ask(request: Request, waits: boolean): Promise<void> {
    const { id } = JSON.parse(await this.#call(request));
    if (this.interviews.some((it) => it.id === id)) return;
    this.interviews.push({ id, request, job: waits ? this.#home.start(["wait", id]) : undefined });
  }

  /** The call may be refused, as when the question has just been answered. */
  async #amend(change: (question: string, interview: number) => object): Promise<void> {
    const question = `q${this.#random.below(2)}`;
    const live = this.#random.pick(this.interviews.filter(({ request }) => !request.wait));
    if (!live) return;
    await this.#call({ interview: live.id, ...change(question, this.interviews.indexOf(live)) });
  }

  #call(request: object): Promise<string> {
    const file = this.#home.write("request.json", JSON.stringify(request));
    return run(this.#home, "ask", file, "--no-wait", "--json");
  }

  #question(id: string, interview: number): Question {
    const random = this.#random;
    const name = `Q${this.questions.size}`;
    const type = random.weighted({ single: 6, multi: 3, text: 2, number: 1 });
    const question: Question = { id, type, question: `${name}?` };
    if (type === "text") question.multiline = random.oneIn(2);
    if (type === "number") question.min = 1;
    if (type === "single" || type === "multi") {
      const [recommended, requiresText] = [random.below(5), random.oneIn(3)];
      question.allowOther = !random.oneIn(4);
      question.options = ["a", "b", "c"].map((letter, at) => ({
        label: name + letter,
        recommended: at === recommended,
        requiresText,
      }));
    }
    this.questions.set(question.question, { ...question, place: `${interview} ${id}` });
    return question;
  }
}
