import { batch, computed, type ReadonlySignal, type Signal, signal } from "@preact/signals";
import { HttpError, post, reasonOf } from "../api.ts";
import { afterPaint } from "../paint.ts";
import type {
  Edit,
  EditResult,
  InterviewContent,
  InterviewProgress,
  InterviewView,
  Stance,
  Unsent,
} from "../wire.generated.ts";
import { AssistClient } from "./assist-client.ts";
import { isEqual, reuseUnchanged } from "./equality.ts";
import { type Item, shownAnswer } from "./item.ts";
import { LiveNavigator } from "./live-navigator.ts";
import { Outbox } from "./outbox.ts";
import { overlay, replacedBy } from "./overlay.ts";
import { PendingImages } from "./pending-images.ts";
import { RefusedText } from "./refused-text.ts";
import { Secrets } from "./secrets.ts";
import { SeenParts } from "./seen.ts";
import { tabSignal } from "./tab-storage.ts";
import { Uploads } from "./uploads.ts";
import { readView } from "./views.ts";
import { WholeNotes } from "./whole-notes.ts";

/** HTTP statuses after which sending the same edits again cannot help. */
const PERMANENT_STATUSES = [400, 404, 413, 422];

/** These edits mean something only for the wording that was on screen. */
const VERSIONED = ["type", "select", "clarify", "comment", "typePrompt"];

const OUTCOME_UNKNOWN = "This page will show what happened when it is back.";

export interface UnsentText {
  label: string;
  text: string;
}

/** What came of a request. Without a reply, the server may or may not have carried it out. */
type CallResult = "accepted" | "declined" | "unknown";

/** One interview in this page: the stored state, with the person's unconfirmed edits on top. */
export class InterviewState {
  readonly id: string;
  readonly content: Signal<InterviewContent>;
  readonly assist: AssistClient;
  /** Set for a live interview. */
  readonly liveNavigator: LiveNavigator | undefined;
  readonly outbox: Outbox;
  readonly refused: RefusedText;
  readonly seen: SeenParts;
  readonly secrets: Secrets;
  readonly wholeNotes: WholeNotes;
  readonly uploads: Uploads;
  readonly pendingImages: PendingImages;
  /** What came of this tab's latest submit. */
  readonly submission: Signal<CallResult | undefined>;
  readonly isSubmitting = signal(false);
  /** What the store holds and will not send. */
  readonly storedUnsent: ReadonlySignal<Unsent[]>;
  readonly progress: ReadonlySignal<InterviewProgress>;
  /** The questions on screen. */
  readonly items: ReadonlySignal<Item[]>;
  /** The same questions under their headings. */
  readonly sections: ReadonlySignal<{ heading: string | null; items: Item[] }[]>;
  /** The latest message about each question, by id. One about the whole interview is under null. */
  readonly remarks = signal(new Map<string | null, { text: string; isProblem: boolean }>());
  /** Why edits are not reaching the store. */
  readonly saveError = signal<string | undefined>(undefined);
  private readonly stored: Signal<InterviewProgress>;
  private readonly cards = computed(() => this.content.value.cards);
  /** Each typed confirmation, with the draft that it was typed for. */
  private readonly phrases = signal(new Map<string, { typed: string; draft: string }>());
  private flushing: Promise<void> | undefined;

  constructor({ content, progress }: InterviewView) {
    this.id = progress.summary.id;
    this.content = signal(content);
    this.stored = signal(progress);
    const { cards } = this;
    this.outbox = new Outbox(this.id, () => [this.stored.value, cards.value]);
    this.refused = new RefusedText(this.id);
    this.seen = new SeenParts(this.id);
    this.secrets = new Secrets(this);
    this.submission = tabSignal<CallResult | undefined>(`submission:${this.id}`, undefined);
    this.storedUnsent = computed(() => this.stored.value.unsent);
    this.progress = computed(() =>
      overlay(this.stored.value, cards.value, this.outbox.edits.value),
    );
    const known: Item[] = [];
    this.items = computed(() => {
      const { fields, live: liveProgress } = this.progress.value;
      return this.content.value.cards.flatMap((card, position) => {
        const [field, item] = [fields[position], known[position]];
        const live = liveProgress?.questions[position];
        if (!field || !(field.asked || live)) return [];
        const isSame = item?.card === card && item.field === field && item.live === live;
        known[position] = isSame ? item : { position, card, field, live };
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
    this.uploads = new Uploads(this);
    this.pendingImages = new PendingImages(this);
    this.wholeNotes = new WholeNotes(this);
    this.assist = new AssistClient(this.id, () => this.catchUp());
    this.liveNavigator = progress.live ? new LiveNavigator(this) : undefined;
  }

  /** What was entered for an interview that has ended, and never reached its asker. */
  unsent(): UnsentText[] {
    const queued = this.outbox.edits.value.flatMap((edit) => ("text" in edit ? edit.text : []));
    const unsaved = [...new Set([...this.refused.texts.value, ...queued])].filter((it) =>
      it.trim(),
    );
    const isLatest = ({ text }: Unsent): boolean => !unsaved.some((it) => it.startsWith(text));
    return [
      ...this.storedUnsent.value.filter(isLatest).map((it) => this.named(it)),
      ...unsaved.map((text) => ({ label: "Only in this tab", text })),
    ];
  }

  /** With its question's name, for a list that is away from the question. */
  named({ question, label, text }: Unsent): UnsentText {
    const name = this.cards.value.find(({ id }) => id === question)?.name;
    return { label: name ? `${name} · ${label}` : label, text };
  }

  /** Whether something entered for this question is waiting for the server to come back. */
  isUnsaved(question: string): boolean {
    const isOwn = (edit: Edit): boolean => "question" in edit && edit.question === question;
    return this.saveError.value !== undefined && this.outbox.edits.value.some(isOwn);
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

  /** The server has been heard from, so the page shows how things stand and can send what waits. */
  resume(): void {
    for (const [question, { text }] of this.remarks.value) {
      if (!text.endsWith(OUTCOME_UNKNOWN)) continue;
      const wasSubmit = question === null && this.submission.value === "unknown";
      this.remark(
        question,
        wasSubmit ? "Not sent, because the server was away. Submit again." : "",
      );
    }
    void this.flush();
    void this.uploads.resume();
  }

  edit(edit: Edit): void {
    if (edit.edit !== "touch" && edit.edit !== "fill") {
      this.remark("question" in edit ? edit.question : null, undefined);
    }
    const field = "question" in edit ? this.item(edit.question ?? undefined)?.field : undefined;
    const questionVersion = VERSIONED.includes(edit.edit) && {
      questionVersion: field?.draft.questionVersion ?? 0,
    };
    this.outbox.add(
      { ...edit, ...questionVersion },
      replacedBy(edit, this.progress.value, this.cards.value),
    );
    // Words typed after "Chat about this" are for that chat, and do not turn into an answer.
    const isWords = edit.edit === "type" || edit.edit === "comment";
    if (isWords && field?.stance === "discuss") this.commit(edit.question, "discuss");
    // Sending wakes the server and the asker, which must not hold up the frame that shows the key.
    if (document.hidden) void this.flush();
    else afterPaint(() => this.flush());
  }

  /** Changes a question's draft. A preselection on screen becomes the person's own first. */
  revise(item: Item, edit: Edit): void {
    const { card, field } = item;
    const [selected, text] = [this.seen.selection(item), field.draft.text];
    if (field.preselected && selected.length > 0)
      this.edit({ edit: "select", question: card.id, selected });
    if (field.preselected && text) this.edit({ edit: "type", question: card.id, text });
    this.edit(edit);
  }

  /** Commits what a question shows, so that a terminal shows it as answered too. */
  commit(id: string, stance?: Stance): void {
    // In a live interview that would send it, which only the Send button and Enter may do.
    const item = this.liveNavigator ? undefined : this.item(id);
    if (item && (stance || !item.field.preselected)) this.edit(this.fill(item, stance));
  }

  /** A confirmation holds for the answer that it was typed for, and for no other. */
  phrase({ card, field }: Item): string {
    const phrase = this.phrases.value.get(card.id);
    return phrase?.draft === JSON.stringify(field.draft) ? phrase.typed : "";
  }

  setPhrase({ card, field }: Item, typed: string): void {
    this.remark(card.id, undefined);
    this.phrases.value = new Map(this.phrases.value).set(card.id, {
      typed,
      draft: JSON.stringify(field.draft),
    });
  }

  /** Resolves when every edit that is due has been saved, or cannot be saved now. */
  flush(): Promise<void> {
    this.flushing ??= this.drain().finally(() => {
      this.flushing = undefined;
    });
    return this.flushing;
  }

  /** Ends or reopens the interview. It bypasses the outbox, so it is never replayed later. */
  async applyNow(edit: Edit): Promise<void> {
    await this.inOrder(() => this.attempt(null, "edits", [edit]));
  }

  /** Sends what was on screen when the person asked, whatever other surfaces do meanwhile. */
  async submit(): Promise<void> {
    if (this.isSubmitting.value) return;
    this.isSubmitting.value = true;
    const withheld = new Set(this.seen.withheld(this.items.value).map(({ card }) => card.id));
    // Only the server knows the number that a nudge gives.
    if (this.outbox.edits.value.some(({ edit }) => edit === "nudge")) await this.flush();
    const shown = this.items.value;
    const sent = shown.filter(({ card }) => card.kind !== "info" && !withheld.has(card.id));
    const fills = new Map(sent.map((item) => [item.card.id, this.fill(item)]));
    const result = await this.inOrder(() => this.submitAsShown(shown, fills));
    batch(() => {
      // An earlier try that got no reply may be the very submit that was in the way.
      if (result === "accepted" || this.submission.value !== "unknown")
        this.submission.value = result;
      if (this.submission.value === "declined") this.keepOverruled(sent);
      this.isSubmitting.value = false;
    });
  }

  private async submitAsShown(shown: Item[], fills: Map<string, Edit>): Promise<CallResult> {
    const shownIds = new Set(shown.map(({ card }) => card.id));
    const ids = this.items.value.map(({ card }) => card.id);
    this.remarks.value = new Map();
    if (this.outbox.hasDue()) {
      this.remark(null, "Not sent, because your changes could not be saved then. Submit again.");
    } else if (!ids.every((id) => shownIds.has(id))) {
      this.remark(null, "Not sent: another question has come up.");
    } else {
      const edits = ids.flatMap((id) => fills.get(id) ?? []);
      const result = await this.attempt(null, "submit", edits);
      if (result === "declined") await this.catchUp();
      else this.keepOverruled(this.items.value.filter((item) => this.hasUnsavedChoice(item)));
      return result;
    }
    return "declined";
  }

  private hasUnsavedChoice({ position, field }: Item): boolean {
    const { stance, draft } = this.stored.value.fields[position] ?? field;
    return stance !== field.stance || !isEqual(draft.selected, field.draft.selected);
  }

  /** Keeps in sight the answers that a submit came before. */
  private keepOverruled(items: Item[]): void {
    const { status, fields } = this.stored.value;
    if (status !== "submitted") return;
    for (const item of items) {
      const [mine, field] = [shownAnswer(item), fields[item.position] ?? item.field];
      if (mine && mine !== shownAnswer({ ...item, field }))
        this.refused.add(`${item.card.name}: ${mine}`);
    }
  }

  /** Sends a live question as it is on screen, and returns whether the server took it. */
  async send(id: string, editsFor: (item: Item) => Edit[] | undefined): Promise<boolean> {
    if (this.outbox.edits.value.some(({ edit }) => edit === "nudge")) await this.flush();
    const item = this.item(id);
    const edits = item && editsFor(item);
    if (!edits) this.remark(id, "Nothing is entered yet.");
    return edits !== undefined && this.sendEdits(id, edits);
  }

  /** Saves the drafts, then applies `edits`. They bypass the outbox, so are never replayed later. */
  sendEdits(question: string | null, edits: Edit[]): Promise<boolean> {
    return this.command(question, this.liveNavigator ? "submit" : "edits", edits);
  }

  /** Saves the drafts, then posts to one of the interview's routes. Says whether that was accepted. */
  command(question: string | null, route: string, body: string | object): Promise<boolean> {
    return this.inOrder(async () => {
      if (!this.saveError.value) return (await this.attempt(question, route, body)) === "accepted";
      this.remark(question, "Not sent, because your changes could not be saved then. Try again.");
      return false;
    });
  }

  /** Saves a snapshot of what is on screen, and returns its path. */
  async save(): Promise<string> {
    await this.pendingImages.attachPaths();
    await this.flush();
    const [upload] = this.pendingImages.uploads();
    if (upload) throw new HttpError(409, `${upload.name} has not arrived yet.`);
    if (this.saveError.value) throw new HttpError(503, this.saveError.value);
    return post<string>(`interviews/${this.id}/snapshots`, {});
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

  /** Reads the content and the progress again. A failure is ignored: the next update retries. */
  private async catchUp(): Promise<void> {
    await this.reread().catch(() => {});
  }

  private async reread(): Promise<void> {
    const view = await readView(this.id);
    if (view.progress.revision < this.stored.value.revision) return;
    batch(() => {
      this.content.value = {
        ...view.content,
        cards: reuseUnchanged(this.content.value.cards, view.content.cards),
      };
      this.store(view.progress);
    });
  }

  private store({ fields, live, unsent, ...rest }: InterviewProgress): void {
    const known = this.stored.value;
    const fresh = {
      ...rest,
      unsent: isEqual(known.unsent, unsent) ? known.unsent : unsent,
      fields: reuseUnchanged(known.fields, fields),
      live: live && { ...live, questions: reuseUnchanged(known.live?.questions, live.questions) },
    };
    if (!isEqual(known, fresh)) this.stored.value = fresh;
  }

  private async drain(): Promise<void> {
    const send = async (edits: Edit[]): Promise<void> => {
      try {
        const result = await post<EditResult>(`interviews/${this.id}/edits`, edits);
        await this.takeResult(null, result);
        this.refused.keep(edits, this.cards.value, result);
      } catch (error) {
        if (!(error instanceof HttpError && PERMANENT_STATUSES.includes(error.status))) throw error;
        this.remark(null, `Not saved. ${error.message}`);
        this.refused.keep(edits, this.cards.value);
      }
    };
    try {
      // Other surfaces may have gone on while this one was cut off.
      if (this.saveError.value) await this.reread().then(() => this.outbox.rebase());
      while (this.outbox.hasDue()) await this.outbox.send(send);
      this.saveError.value = undefined;
    } catch (error) {
      this.saveError.value = reasonOf(error);
    }
  }

  /** Runs `command` after the edits made so far, and before any that are made while it waits. */
  private async inOrder<T>(command: () => Promise<T>): Promise<T> {
    const result = await this.outbox.inOrder(() => this.flush().then(command));
    void this.flush();
    return result;
  }

  private async attempt(
    question: string | null,
    route: string,
    body: string | object,
  ): Promise<CallResult> {
    try {
      this.remark(question, undefined);
      const result = await post<EditResult>(`interviews/${this.id}/${route}`, body);
      await this.takeResult(question, result);
      return result.problems.length === 0 ? "accepted" : "declined";
    } catch (error) {
      const advice = error instanceof HttpError ? "" : ` ${OUTCOME_UNKNOWN}`;
      this.remark(question, reasonOf(error) + advice);
      return error instanceof HttpError && error.status < 500 ? "declined" : "unknown";
    }
  }

  async takeResult(question: string | null, result: EditResult): Promise<void> {
    const { progress, problems, remarks } = result;
    await this.receive(progress);
    if (remarks.length > 0) this.remark(question, remarks.join(" "), false);
    for (const problem of problems) this.remark(problem.question, problem.message);
  }
}
