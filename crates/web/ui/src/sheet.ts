import { computed, type ReadonlySignal, type Signal, signal } from "@preact/signals";
import { post, Refused, reasonOf } from "./api.ts";
import { Outbox } from "./outbox.ts";
import { overlay, replacedBy } from "./overlay.ts";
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
  /** What the server last said about each question; about the whole under null. */
  readonly remarks = signal(new Map<string | null, { text: string; isProblem: boolean }>());
  /** Image paths that are typed and not attached yet. */
  readonly paths = signal(new Map<string, string>());
  /** Why edits are not reaching the store. */
  readonly trouble = signal<string | undefined>(undefined);
  private readonly stored: Signal<Progress>;
  /** Each typed confirmation, with the draft that it was typed for. */
  private readonly phrases = signal(new Map<string, { typed: string; draft: string }>());
  private flushing: Promise<void> | undefined;

  constructor(paper: Paper, progress: Progress) {
    this.id = progress.summary.id;
    this.paper = paper;

    this.stored = signal(progress);
    const ids = paper.cards.map(({ id }) => id);
    this.outbox = new Outbox(this.id, (edit) => replacedBy(edit, this.stored.value, ids));
    this.progress = computed(() => overlay(this.stored.value, ids, this.outbox.edits.value));
    this.items = computed(() =>
      paper.cards.flatMap((card, position) => {
        const field = this.progress.value.fields[position];
        return field?.asked ? [{ card, field }] : [];
      }),
    );
    this.outbox.restore((edit) => replacedBy(edit, this.progress.value, ids));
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

  /** A confirmation holds for the answer that it was typed for, and for no other. */
  phrase({ card, field }: Item): string {
    const phrase = this.phrases.value.get(card.id);
    return phrase?.draft === JSON.stringify(field.draft) ? phrase.typed : "";
  }

  setPhrase({ card, field }: Item, typed: string): void {
    this.phrases.value = new Map(this.phrases.value).set(card.id, {
      typed,
      draft: JSON.stringify(field.draft),
    });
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

  /** Sends what was on screen when the person asked, whatever other surfaces do meanwhile. */
  async submit(): Promise<void> {
    // Only the server knows what a nudge comes to.
    if (this.outbox.edits.value.some(({ edit }) => edit === "nudge")) await this.flush();
    const seen = new Map(this.items.value.map((item) => [item.card.id, item]));
    await this.flush();
    const items = this.items.value.map(({ card }) => seen.get(card.id));
    this.remarks.value = new Map();
    if (this.outbox.edits.value.length > 0) {
      this.remark(null, "Not sent, because your changes could not be saved then. Submit again.");
    } else if (!items.every((item) => item !== undefined)) {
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

  /** Saves a snapshot of what is on screen, and returns its path. */
  async save(): Promise<string> {
    await this.attachPaths();
    await this.flush();
    if (this.trouble.value) throw new Refused(503, this.trouble.value);
    return post<string>(`interviews/${this.id}/snapshots`, {});
  }

  setPath(question: string, path: string): void {
    this.paths.value = new Map(this.paths.value).set(question, path);
  }

  /** Attaches every path that was typed, and says whether all were images. */
  async attachPaths(): Promise<boolean> {
    for (const item of this.items.value) {
      const path = this.paths.value.get(item.card.id)?.trim();
      if (path && !(await this.attach(item, path))) return false;
      if (path) this.setPath(item.card.id, "");
    }
    return true;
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

  private fill(item: Item, stance: Stance = item.field.stance): Edit {
    const phrase = this.phrase(item) || null;
    return { edit: "fill", question: item.card.id, stance, draft: item.field.draft, phrase };
  }

  private async drain(): Promise<void> {
    const send = async (edits: Edit[]): Promise<void> => {
      try {
        this.take(null, await post<Outcome>(`interviews/${this.id}/edits`, edits));
      } catch (error) {
        if (!(error instanceof Refused && FINAL.includes(error.status))) throw error;
        this.remark(null, `Not saved. ${error.message}`);
      }
    };
    try {
      while (this.outbox.edits.value.length > 0) await this.outbox.send(send);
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
    const remarks = new Map(this.remarks.value);
    if (text) remarks.set(question, { text, isProblem });
    if (text || remarks.delete(question)) this.remarks.value = remarks;
  }
}

export function isUnanswered({ card, field }: Item): boolean {
  return card.kind !== "info" && !field.answered;
}

export function isReady({ field }: Item): boolean {
  return field.answered && !field.problem && !field.phrase;
}
