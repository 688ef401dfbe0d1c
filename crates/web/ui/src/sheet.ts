import { batch, computed, type ReadonlySignal, type Signal, signal } from "@preact/signals";
import { get, post, Refused, reasonOf } from "./api.ts";
import { Declined } from "./declined.ts";
import { Helper } from "./help/helper.ts";
import { Sitting } from "./live/sitting.ts";
import { Outbox } from "./outbox.ts";
import { overlay, replacedBy } from "./overlay.ts";
import { afterPaint } from "./paint.ts";
import { isEqual, shared } from "./sharing.ts";
import type {
  Card,
  Edit,
  EditResult,
  Field,
  InterviewContent,
  InterviewProgress,
  InterviewView,
  LiveQuestion,
  Stance,
} from "./wire.generated.ts";

/** The statuses with which the server says that sending the same again cannot help. */
const FINAL = [400, 404, 413, 422];

/** One question. It stays the same object until something about it changes. */
export interface Item {
  /** Among all the questions, asked or not. */
  position: number;
  card: Card;
  field: Field;
  /** How it stands in a live interview. */
  row: LiveQuestion | undefined;
}

/** One interview in this page: the stored state, with the person's unconfirmed edits on top. */
export class Sheet {
  readonly id: string;
  readonly content: Signal<InterviewContent>;
  readonly helper: Helper;
  /** Set for a live interview. */
  readonly sitting: Sitting | undefined;
  readonly outbox: Outbox;
  readonly declined: Declined;
  readonly progress: ReadonlySignal<InterviewProgress>;
  /** The questions on screen. */
  readonly items: ReadonlySignal<Item[]>;
  /** The same questions under their headings. */
  readonly sections: ReadonlySignal<{ heading: string | null; items: Item[] }[]>;
  /** What the server last said about each question; about the whole under null. */
  readonly remarks = signal(new Map<string | null, { text: string; isProblem: boolean }>());
  /** Image paths that are typed and not attached yet. */
  readonly paths = signal(new Map<string, string>());
  /** Why edits are not reaching the store. */
  readonly trouble = signal<string | undefined>(undefined);
  private readonly stored: Signal<InterviewProgress>;
  private readonly ids = computed(() => this.content.value.cards.map(({ id }) => id));
  /** Each typed confirmation, with the draft that it was typed for. */
  private readonly phrases = signal(new Map<string, { typed: string; draft: string }>());
  private flushing: Promise<void> | undefined;

  constructor({ content, progress }: InterviewView) {
    this.id = progress.summary.id;
    this.content = signal(content);
    this.stored = signal(progress);
    const { ids } = this;
    this.outbox = new Outbox(this.id, () => [this.stored.value, ids.value]);
    this.declined = new Declined(this.id);
    this.progress = computed(() => overlay(this.stored.value, ids.value, this.outbox.edits.value));
    const known: Item[] = [];
    this.items = computed(() => {
      const { fields, live } = this.progress.value;
      return this.content.value.cards.flatMap((card, position) => {
        const [field, row, item] = [fields[position], live?.questions[position], known[position]];
        if (!field || !(field.asked || row)) return [];
        const isSame = item?.card === card && item.field === field && item.row === row;
        known[position] = isSame ? item : { position, card, field, row };
        return known[position];
      });
    });
    this.sections = computed(() => {
      const items = new Map(this.items.value.map((item) => [item.position, item]));
      return this.stored.value.sections.map(({ heading, positions }) => ({
        heading,
        items: positions.flatMap((position) => items.get(position) ?? []),
      }));
    });
    this.outbox.restore();
    this.helper = new Helper(this.id, () => this.catchUp());
    this.sitting = progress.live ? new Sitting(this) : undefined;
  }

  /** What was entered for an interview that has ended, and never reached its asker. */
  unsent(): string[] {
    const declined = this.declined.texts.value;
    const isNew = (text: string): boolean => !declined.some((later) => later.startsWith(text));
    return [...this.progress.value.unsent.filter(isNew), ...declined];
  }

  /** Whether something entered for this question is waiting for the server to come back. */
  isUnsaved(question: string): boolean {
    const isOwn = (edit: Edit): boolean => "question" in edit && edit.question === question;
    return this.trouble.value !== undefined && this.outbox.edits.value.some(isOwn);
  }

  item(id: string | undefined): Item | undefined {
    return this.items.value.find(({ card }) => card.id === id);
  }

  async receive(progress: InterviewProgress): Promise<void> {
    const { revision, contentHash } = this.stored.value;
    if (progress.revision < revision) return;
    if (progress.contentHash === contentHash) this.store(progress);
    else await this.catchUp();
  }

  edit(edit: Edit): void {
    if (edit.edit !== "touch" && edit.edit !== "fill") {
      this.remark("question" in edit ? edit.question : null, undefined);
    }
    const isByPosition = edit.edit === "select" || edit.edit === "clarify";
    const questionVersion = isByPosition && {
      questionVersion: this.item(edit.question)?.field.draft.questionVersion ?? 0,
    };
    this.outbox.add(
      { ...edit, ...questionVersion },
      replacedBy(edit, this.progress.value, this.ids.value),
    );
    // Sending wakes the server and the asker, which must not hold up the frame that shows the key.
    if (document.hidden) void this.flush();
    else afterPaint(() => this.flush());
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
    // In a live interview that would send it, which takes an act of its own.
    const item = this.sitting ? undefined : this.item(id);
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

  /** Sends the edits that a live question comes to as it is on screen, and says whether it did. */
  async send(id: string, editsFor: (item: Item) => Edit[] | undefined): Promise<boolean> {
    if (this.paths.value.get(id)?.trim() && !(await this.attachPaths())) return false;
    if (this.outbox.edits.value.some(({ edit }) => edit === "nudge")) await this.flush();
    const item = this.item(id);
    const edits = item && editsFor(item);
    if (!edits) this.remark(id, "Nothing is entered yet.");
    return edits !== undefined && this.sendEdits(id, edits);
  }

  /** Applies edits after the drafts, and now or not at all. */
  async sendEdits(question: string | null, edits: Edit[]): Promise<boolean> {
    await this.flush();
    if (!this.trouble.value) return this.call(question, this.sitting ? "submit" : "edits", edits);
    this.remark(question, "Not sent, because your changes could not be saved then. Try again.");
    return false;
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

  fill(item: Item, stance: Stance = item.field.stance): Edit {
    const phrase = this.phrase(item) || null;
    return { edit: "fill", question: item.card.id, stance, draft: item.field.draft, phrase };
  }

  remark(question: string | null, text: string | undefined, isProblem = true): void {
    const remarks = new Map(this.remarks.value);
    if (text) remarks.set(question, { text, isProblem });
    if (text || remarks.delete(question)) this.remarks.value = remarks;
  }

  /** Reads the wording again, with the state that goes with it. The next update retries a failure. */
  private async catchUp(): Promise<void> {
    await this.reread().catch(() => {});
  }

  private async reread(): Promise<void> {
    const view = await get<InterviewView>(`interviews/${this.id}`);
    if (view.progress.revision < this.stored.value.revision) return;
    batch(() => {
      this.content.value = {
        ...view.content,
        cards: shared(this.content.value.cards, view.content.cards),
      };
      this.store(view.progress);
    });
  }

  private store({ fields, live, ...rest }: InterviewProgress): void {
    const known = this.stored.value;
    const fresh = {
      ...rest,
      fields: shared(known.fields, fields),
      live: live && { ...live, questions: shared(known.live?.questions, live.questions) },
    };
    if (!isEqual(known, fresh)) this.stored.value = fresh;
  }

  private async drain(): Promise<void> {
    const send = async (edits: Edit[]): Promise<void> => {
      try {
        const outcome = await post<EditResult>(`interviews/${this.id}/edits`, edits);
        await this.take(null, outcome);
        this.declined.keep(edits, this.ids.value, outcome);
      } catch (error) {
        if (!(error instanceof Refused && FINAL.includes(error.status))) throw error;
        this.remark(null, `Not saved. ${error.message}`);
        this.declined.keep(edits, this.ids.value);
      }
    };
    try {
      // Other surfaces may have gone on while this one was cut off.
      if (this.trouble.value) await this.reread().then(() => this.outbox.rebase());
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
      const outcome = await post<EditResult>(`interviews/${this.id}/${route}`, body);
      await this.take(question, outcome);
      return outcome.problems.length === 0;
    } catch (error) {
      const doubt =
        error instanceof Refused ? "" : " This page will show what happened when it is back.";
      this.remark(question, reasonOf(error) + doubt);
      return false;
    }
  }

  private async take(question: string | null, outcome: EditResult): Promise<void> {
    const { progress, problems, remarks } = outcome;
    await this.receive(progress);
    if (remarks.length > 0) this.remark(question, remarks.join(" "), false);
    for (const problem of problems) this.remark(problem.question, problem.message);
  }
}

export function isUnanswered({ card, field }: Item): boolean {
  return card.kind !== "info" && !field.answered;
}

export function isReady({ field }: Item): boolean {
  return field.answered && !field.problem && !field.phrase;
}
