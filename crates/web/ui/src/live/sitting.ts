import { computed, effect, type ReadonlySignal, signal } from "@preact/signals";
import type { Item, Sheet } from "../sheet.ts";
import { type Edit, QUIET_AFTER_ANY_KEY_MS, type Stance } from "../wire.generated.ts";

/** The person's place in a live interview, and the acts by which they send something. */
export class Sitting {
  /** Nothing while the interview rests. */
  readonly shown: ReadonlySignal<Item | undefined>;
  readonly isArmed = signal(false);
  /** Whether the person went to the question on show, or else it came up by itself. */
  wasSought = false;
  private readonly sheet: Sheet;
  private readonly picked = signal<string | undefined>(undefined);
  private sending: string | undefined;
  /** Whether the question on show took another's place, which the person may not have noticed. */
  private isUnread = false;

  constructor(sheet: Sheet) {
    this.sheet = sheet;
    this.shown = computed(() => sheet.item(this.picked.value));

    let before: Item | undefined;
    effect(() => {
      const now = this.shown.value;
      const isSame = before?.card.id === now?.card.id;
      const wasOpen = isSame && before?.row?.isOpen;
      const isReplaced = before?.field.optionsSince !== now?.field.optionsSince;
      this.isUnread = isSame && (this.isUnread || isReplaced);
      before = now;
      const isAnsweredElsewhere = wasOpen && now?.row?.isDecided && this.sending !== now?.card.id;
      if (now && !(isAnsweredElsewhere && !isWriting())) return;
      this.wasSought = false;
      this.picked.value = this.nextOpen()?.card.id;
    });

    const wording = computed(
      () => `${this.picked.value} ${this.shown.value?.field.draft.questionVersion}`,
    );
    // A key or click that was meant for the question before must not send this one.
    effect(() => {
      void wording.value;
      this.isArmed.value = false;
      const timer = setTimeout(() => {
        this.isArmed.value = true;
      }, QUIET_AFTER_ANY_KEY_MS);
      return () => clearTimeout(timer);
    });
  }

  goTo(item: Item | undefined): void {
    this.wasSought = true;
    this.picked.value = item?.card.id;
  }

  /** The open question to go to from the one on show. */
  nextOpen(): Item | undefined {
    const current = this.shown.value?.row;
    const id = current ? current.nextOpen : this.sheet.progress.value.live?.firstOpen;
    return this.sheet.item(id ?? undefined);
  }

  /** Sends what the question shows, with its note, and goes on. */
  async answer(id: string, stance?: Stance): Promise<void> {
    if (!this.isArmed.value || this.sending) return;
    if (this.isUnread) {
      this.isUnread = false;
      this.sheet.remark(
        id,
        "Not sent, because this question has changed. Read it, then try again.",
      );
      requestAnimationFrame(showProblem);
      return;
    }
    this.sending = id;
    const worked = await this.sheet.send(id, (item) => this.editsFor(item, stance));
    this.sending = undefined;
    if (worked && this.picked.value === id) this.goTo(this.nextOpen());
    if (!worked) requestAnimationFrame(showProblem);
  }

  /** Sends the note on one question, or on the whole, and no answer. */
  async sendNote(question: string | null): Promise<void> {
    await this.sheet.sendEdits(question, [{ edit: "sendNote", question }]);
  }

  private editsFor(item: Item, stance: Stance = item.field.stance): Edit[] | undefined {
    const question = item.card.id;
    const questionVersion = item.field.draft.questionVersion ?? 0;
    if (item.card.kind === "info") return [{ edit: "acknowledge", question, questionVersion }];
    if (stance === "open" && !item.field.answered) return undefined;
    return [this.sheet.fill(item, stance), { edit: "sendNote", question }];
  }
}

/** Whether anything is entered that the agent does not have. */
export function isUnsent({ row, field }: Item): boolean {
  return !!row && (row.hasDraft || row.sentNote.trim() !== field.note.trim());
}

function showProblem(): void {
  document.querySelector(".stage .problem")?.scrollIntoView({ block: "nearest" });
}

function isWriting(): boolean {
  const field = document.activeElement;
  return field instanceof HTMLTextAreaElement && field.value !== "" && !!field.closest(".card");
}
