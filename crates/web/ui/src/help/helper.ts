import { signal } from "@preact/signals";
import { get, lines, reasonOf, sending } from "../api.ts";
import type { AssistRequest, AssistUpdate, Block, Task } from "../wire.generated.ts";

/** Each holds one of the six connections that a browser allows, and drafts need theirs. */
const MOST_AT_ONCE = 3;

export interface Errand {
  task: Task;
  /** What the model has said so far. */
  reply: Block[];
  /** Set once it has failed. */
  why?: string;
}

/** One interview's requests to a model, at most one a question. */
export class Helper {
  readonly isOffered = signal(false);
  /** By question: the request that is running, or the last if that failed. */
  readonly errands = signal(new Map<string, Errand>());
  /** The person's choice of a model for what they ask, or nothing for the usual one. */
  readonly model = signal("");
  readonly models = signal<string[]>([]);
  private readonly running = new Map<string, AbortController>();
  private readonly route: string;
  private readonly catchUp: () => Promise<void>;

  constructor(id: string, catchUp: () => Promise<void>) {
    this.route = `interviews/${id}`;
    this.catchUp = catchUp;
  }

  /** Says whether the reply was applied. */
  async start(question: string, task: Task): Promise<boolean> {
    if (this.running.has(question)) return false;
    const note = (change: Partial<Errand>): void =>
      this.note(question, { task, reply: [], ...change });
    if (this.running.size >= MOST_AT_ONCE) {
      note({ why: "Other requests are still running. Try again when one has ended." });
      return false;
    }
    const stop = new AbortController();
    this.running.set(question, stop);
    note({});
    const request: AssistRequest = {
      question,
      task,
      model: task.task === "ask" ? this.model.value : null,
    };
    let why: string | undefined = "The server went away before the model had replied.";
    try {
      const init = { ...sending(request), signal: stop.signal };
      for await (const news of lines<AssistUpdate>(`${this.route}/help`, init)) {
        if (news.state === "running") note({ reply: news.reply });
        else why = news.state === "failed" ? news.why : undefined;
      }
    } catch (error) {
      why = reasonOf(error);
    }
    if (!why) await this.catchUp();
    this.running.delete(question);
    if (why && !stop.signal.aborted) note({ why });
    else this.note(question, undefined);
    return !why;
  }

  forgetFailure(question: string): void {
    if (this.errands.value.get(question)?.why) this.note(question, undefined);
  }

  cancel(question: string): void {
    this.running.get(question)?.abort();
  }

  async listModels(): Promise<void> {
    this.models.value = await get<string[]>(`${this.route}/models`).catch(() => []);
  }

  private note(question: string, errand: Errand | undefined): void {
    const errands = new Map(this.errands.value);
    if (errand) errands.set(question, errand);
    else errands.delete(question);
    this.errands.value = errands;
  }
}
