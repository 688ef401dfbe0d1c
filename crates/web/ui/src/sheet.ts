import { computed, type ReadonlySignal, type Signal, signal } from "@preact/signals";
import { post, Refused, reasonOf } from "./api.ts";
import { Outbox, overlay } from "./outbox.ts";
import type { Card, Edit, Field, Outcome, Paper, Progress, Stance } from "./wire.generated.ts";

/** The statuses with which the server says that sending the same again cannot help. */
const FINAL = [400, 404, 413, 422];

export interface Item {
  card: Card;
  field: Field;
}

/** One interview in this page: the stored state, with the person's unconfirmed edits on top. */
export class Sheet {
  readonly id: string;
  readonly paper: Paper;
  readonly outbox: Outbox;
  readonly progress: ReadonlySignal<Progress>;
  /** The questions on screen. */
  readonly items: ReadonlySignal<Item[]>;
  readonly phrases = signal<Record<string, string>>({});
  /** What the server last said about each question; about the whole under "". */
  readonly remarks = signal<Record<string, { text: string; isProblem: boolean }>>({});
  /** Why edits are not reaching the store. */
  readonly trouble = signal<string | undefined>(undefined);
  private readonly stored: Signal<Progress>;
  private flushing: Promise<void> | undefined;

  constructor(paper: Paper, progress: Progress) {
    this.id = progress.summary.id;
    this.paper = paper;
    this.outbox = new Outbox(this.id);
    this.stored = signal(progress);
    const ids = paper.cards.map(({ id }) => id);
    this.progress = computed(() => overlay(this.stored.value, ids, this.outbox.edits.value));
    this.items = computed(() =>
      paper.cards.flatMap((card, position) => {
        const field = this.progress.value.fields[position];
        return field?.asked ? [{ card, field }] : [];
      }),
    );
  }

  receive(progress: Progress): void {
    if (progress.revision >= this.stored.value.revision) this.stored.value = progress;
  }

  edit(edit: Edit): void {
    if (edit.edit !== "touch" && edit.edit !== "fill") {
      this.remark("question" in edit ? edit.question : null, undefined);
    }
    this.outbox.add(edit);
    void this.flush();
  }

  /** Changes a question's draft. A preselection on screen becomes the person's own first. */
  revise({ card, field }: Item, edit: Edit): void {
    const { selected, text } = field.draft;
    if (field.preselected && selected.length > 0)
      this.edit({ edit: "select", question: card.id, selected });
    if (field.preselected && text) this.edit({ edit: "type", question: card.id, text });
    this.edit(edit);
  }

  /** Commits what a question shows, so that a terminal shows it as answered too. */
  settle(id: string, stance?: Stance): void {
    const item = this.items.value.find(({ card }) => card.id === id);
    if (item && (stance || !item.field.preselected)) this.edit(this.fill(item, stance));
  }

  /** Resolves when the outbox is empty, or cannot be emptied now. */
  flush(): Promise<void> {
    this.flushing ??= this.drain().finally(() => {
      this.flushing = undefined;
    });
    return this.flushing;
  }

  /** Ends or reopens the interview now or not at all: such an edit must never be replayed later. */
  async act(edit: Edit): Promise<void> {
    await this.flush();
    await this.call(null, "edits", [edit]);
  }

  async submit(): Promise<void> {
    const seen = this.items.value.map(({ card }) => card.id);
    await this.flush();
    const items = this.items.value;
    this.remarks.value = {};
    if (this.outbox.edits.value.length > 0) {
      this.remark(null, `Not sent. ${this.trouble.value ?? ""} Submit again when it is back.`);
    } else if (items.some(({ card }) => !seen.includes(card.id))) {
      this.remark(null, "Not sent: another question has come up.");
    } else {
      const answerable = items.filter(({ card }) => card.kind !== "info");
      await this.call(
        null,
        "submit",
        answerable.map((item) => this.fill(item)),
      );
    }
  }

  /** Attaches a file, or the files at typed paths, and says whether that worked. */
  async attach(item: Item, source: File | string): Promise<boolean> {
    const question = item.card.id;
    this.revise(item, { edit: "touch" });
    await this.flush();
    const name = typeof source === "string" ? "" : source.name;
    const route = `${typeof source === "string" ? "paths" : "images"}?${new URLSearchParams({ question, name })}`;
    const worked = await this.call(question, route, source);
    if (worked) this.settle(question);
    return worked;
  }

  private fill({ card, field }: Item, stance: Stance = field.stance): Edit {
    const phrase = this.phrases.value[card.id] ?? null;
    return { edit: "fill", question: card.id, stance, draft: field.draft, phrase };
  }

  private async drain(): Promise<void> {
    const send = (edits: Edit[]): Promise<Outcome | undefined> =>
      post<Outcome>(`interviews/${this.id}/edits`, edits).catch((error) => {
        if (!(error instanceof Refused && FINAL.includes(error.status))) throw error;
        this.remark(null, `Not saved. ${error.message}`);
        return undefined;
      });
    try {
      while (this.outbox.edits.value.length > 0) {
        await this.outbox.send(send, (outcome) => outcome && this.take(null, outcome));
      }
      this.trouble.value = undefined;
    } catch (error) {
      this.trouble.value = reasonOf(error);
    }
  }

  private async call(
    question: string | null,
    route: string,
    body: Blob | string | object,
  ): Promise<boolean> {
    try {
      this.remark(question, undefined);
      const outcome = await post<Outcome>(`interviews/${this.id}/${route}`, body);
      this.take(question, outcome);
      return outcome.problems.length === 0;
    } catch (error) {
      const doubt =
        error instanceof Refused ? "" : " This page will show what happened when it is back.";
      this.remark(question, reasonOf(error) + doubt);
      return false;
    }
  }

  private take(question: string | null, { progress, problems, remarks }: Outcome): void {
    this.receive(progress);
    if (remarks.length > 0) this.remark(question, remarks.join(" "), false);
    for (const problem of problems) this.remark(problem.question, problem.message);
  }

  private remark(question: string | null, text: string | undefined, isProblem = true): void {
    const { [question ?? ""]: earlier, ...others } = this.remarks.value;
    if (text) this.remarks.value = { ...others, [question ?? ""]: { text, isProblem } };
    else if (earlier) this.remarks.value = others;
  }
}

/** Whether a submit would report nothing for this question. */
export function isUnanswered({ card, field: { stance, draft } }: Item): boolean {
  const isEmpty = draft.selected.length + draft.attachments.length === 0 && !draft.text.trim();
  return card.kind !== "info" && stance === "open" && isEmpty;
}
