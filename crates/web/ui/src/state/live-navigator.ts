import { computed, effect, type ReadonlySignal, signal } from "@preact/signals";
import {
  type Edit,
  type InterviewProgress,
  QUIET_AFTER_ANY_KEY_MS,
  type Stance,
} from "../wire.generated.ts";
import type { Item } from "./item.ts";

/** The part of an interview's state that a navigator uses. */
interface LiveInterview {
  readonly progress: ReadonlySignal<InterviewProgress>;
  item(id: string | undefined): Item | undefined;
  fill(item: Item, stance: Stance): Edit;
  send(id: string, editsFor: (item: Item) => Edit[] | undefined): Promise<boolean>;
  sendEdits(question: string | null, edits: Edit[]): Promise<boolean>;
  remark(question: string | null, text: string): void;
}

/** Which question of a live interview is on screen, and sending its answer or a note. */
export class LiveNavigator {
  /** The question on screen. Undefined while nothing is open. */
  readonly shown: ReadonlySignal<Item | undefined>;
  readonly isArmed = signal(false);
  /** True if the person opened the question on screen, false if it came up by itself. */
  wasOpenedByPerson = false;
  private readonly interview: LiveInterview;
  private readonly picked = signal<string | undefined>(undefined);
  private sending: string | undefined;
  /** Whether the agent replaced the question on screen, which the person may not have noticed. */
  private hasUnreadChange = false;

  constructor(interview: LiveInterview) {
    this.interview = interview;
    this.shown = computed(() => interview.item(this.picked.value));

    // Move on if nothing is shown, or if another surface answered it and nobody is typing here.
    let before: Item | undefined;
    effect(() => {
      const now = this.shown.value;
      const isSame = before?.card.id === now?.card.id;
      const wasOpen = isSame && before?.live?.isOpen;
      const isReplaced = before?.field.optionsSince !== now?.field.optionsSince;
      this.hasUnreadChange = isSame && (this.hasUnreadChange || isReplaced);
      before = now;
      const isAnsweredElsewhere = wasOpen && now?.live?.isDecided && this.sending !== now?.card.id;
      if (now && !(isAnsweredElsewhere && !isTyping())) return;
      this.wasOpenedByPerson = false;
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
    this.wasOpenedByPerson = true;
    this.picked.value = item?.card.id;
  }

  /** The open question to go to from the one on screen. */
  nextOpen(): Item | undefined {
    const current = this.shown.value?.live;
    const id = current ? current.nextOpen : this.interview.progress.value.live?.firstOpen;
    return this.interview.item(id ?? undefined);
  }

  /** Sends what the question shows, with its note, and goes on. */
  async answer(id: string, stance?: Stance): Promise<void> {
    if (!this.isArmed.value || this.sending) return;
    if (this.hasUnreadChange) {
      this.hasUnreadChange = false;
      this.interview.remark(
        id,
        "Not sent, because this question has changed. Read it, then try again.",
      );
      requestAnimationFrame(showProblem);
      return;
    }
    this.sending = id;
    const worked = await this.interview.send(id, (item) => this.editsFor(item, stance));
    this.sending = undefined;
    if (worked && this.picked.value === id) this.goTo(this.nextOpen());
    if (!worked) requestAnimationFrame(showProblem);
  }

  /** Sends the note on one question, or on the whole, and no answer. */
  async sendNote(question: string | null): Promise<void> {
    await this.interview.sendEdits(question, [{ edit: "sendNote", question }]);
  }

  private editsFor(item: Item, stance: Stance = item.field.stance): Edit[] | undefined {
    const question = item.card.id;
    const questionVersion = item.field.draft.questionVersion ?? 0;
    if (item.card.kind === "info") return [{ edit: "acknowledge", question, questionVersion }];
    if (stance === "open" && !item.field.answered) return undefined;
    return [this.interview.fill(item, stance), { edit: "sendNote", question }];
  }
}

function showProblem(): void {
  document.querySelector(".current-question .problem")?.scrollIntoView({ block: "nearest" });
}

function isTyping(): boolean {
  const field = document.activeElement;
  return field instanceof HTMLTextAreaElement && field.value !== "" && !!field.closest(".card");
}
