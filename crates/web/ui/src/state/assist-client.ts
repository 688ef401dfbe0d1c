import { signal } from "@preact/signals";
import { get, lines, reasonOf, sending } from "../api.ts";
import type { AssistRequest, AssistUpdate, Block, Task } from "../wire.generated.ts";

/** A request holds one of the six connections that a browser allows, and drafts need theirs. */
const MOST_AT_ONCE = 3;

/** A request to a model that is running or has failed. */
export interface AssistJob {
  task: Task;
  /** What the model has said so far. */
  reply: Block[];
  /** Set once it has failed. */
  why?: string;
}

/** One interview's requests to a model, at most one a question. */
export class AssistClient {
  readonly hasModel = signal(false);
  /** By question: the request that is running, or the last if that failed. */
  readonly jobs = signal(new Map<string, AssistJob>());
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

  /** `onEnd` is told whether the reply was applied, in the same frame as the job ends. */
  async start(question: string, task: Task, onEnd?: (isApplied: boolean) => void): Promise<void> {
    if (this.running.has(question)) return;
    const update = (change: Partial<AssistJob>): void =>
      this.setJob(question, { task, reply: [], ...change });
    if (this.running.size >= MOST_AT_ONCE) {
      update({ why: "Other requests are still running. Try again when one has ended." });
      return onEnd?.(false);
    }
    const stop = new AbortController();
    this.running.set(question, stop);
    update({});
    const request: AssistRequest = {
      question,
      task,
      model: task.task === "ask" ? this.model.value : null,
    };
    let why: string | undefined = "The server went away before the model had replied.";
    try {
      const init = { ...sending(request), signal: stop.signal };
      for await (const line of lines<AssistUpdate>(`${this.route}/assist`, init)) {
        if (line.state === "running") update({ reply: line.reply });
        else why = line.state === "failed" ? line.why : undefined;
      }
    } catch (error) {
      why = reasonOf(error);
    }
    if (!why) await this.catchUp();
    this.running.delete(question);
    if (why && !stop.signal.aborted) update({ why });
    else this.setJob(question, undefined);
    onEnd?.(!why);
  }

  /** A failure stays until the next request, or until the question is reworded. */
  forgetFailure(question: string): void {
    if (this.jobs.value.get(question)?.why) this.setJob(question, undefined);
  }

  cancel(question: string): void {
    this.running.get(question)?.abort();
  }

  async listModels(): Promise<void> {
    this.models.value = await get<string[]>(`${this.route}/models`).catch(() => []);
  }

  private setJob(question: string, job: AssistJob | undefined): void {
    const jobs = new Map(this.jobs.value);
    if (job) jobs.set(question, job);
    else jobs.delete(question);
    this.jobs.value = jobs;
  }
}
