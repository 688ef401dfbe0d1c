import { computed, effect, type ReadonlySignal, type Signal, signal } from "@preact/signals";
import { cardOf } from "../form/keyboard.ts";
import { questionBeforeReload } from "../form/last-place.ts";
import { recordSeen, revealUnseen } from "../form/seen-tracking.ts";
import { drawn, holdTyping } from "../form/type-ahead.ts";
import {
  type Edit,
  type InterviewProgress,
  QUIET_AFTER_ANY_KEY_MS,
  type Stance,
} from "../wire.generated.ts";
import type { Item } from "./item.ts";
import type { PendingImages } from "./pending-images.ts";
import type { Secrets } from "./secrets.ts";
import type { SeenParts } from "./seen.ts";
import type { WholeNotes } from "./whole-notes.ts";

/** The part of an interview's state that a navigator uses. */
interface LiveInterview {
  readonly id: string;
  readonly seen: SeenParts;
  readonly secrets: Secrets;
  readonly wholeNotes: WholeNotes;
  readonly pendingImages: PendingImages;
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
  private readonly picked: Signal<string | undefined>;
  /** Several questions can be on their way, since one may wait for its images. */
  private readonly sending = new Set<string>();
  /** Whether the agent replaced the question on screen, which the person may not have noticed. */
  private hasUnreadChange = false;

  constructor(interview: LiveInterview) {
    this.interview = interview;
    this.picked = signal(questionBeforeReload(interview.id));
    this.shown = computed(() => interview.item(this.picked.value));

    // Move on if nothing is shown, or if another surface answered it and nobody is typing here.
    let before: Item | undefined;
    effect(() => {
      const now = this.shown.value;
      const isSame = before?.card.id === now?.card.id;
      const wasOpen = isSame && before?.live?.isOpen;
      const isReplaced = before?.field.optionsSince !== now?.field.optionsSince;
      this.hasUnreadChange = isSame && (this.hasUnreadChange || isReplaced);
      // It is drawn anew, and that is none of the person's doing.
      if (isSame && (isReplaced || before?.field.asked !== now?.field.asked))
        this.wasOpenedByPerson = false;
      before = now;
      const isAnsweredElsewhere = wasOpen && now?.live?.isDecided && !this.sending.has(now.card.id);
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
    if (!this.isArmed.value || this.sending.has(id)) return;
    if (this.hasUnreadChange) {
      this.hasUnreadChange = false;
      this.interview.remark(
        id,
        "Not sent, because this question has changed. Read it, then try again.",
      );
      requestAnimationFrame(showProblem);
      return;
    }
    const shown = this.interview.item(id);
    if (!shown || (!stance && !this.requireSeen(shown))) return;
    this.sending.add(id);
    const from = document.activeElement;
    await holdTyping(cardOf(id), async () => {
      const isAsShown = ({ field }: Item): boolean =>
        field.draft.questionVersion === shown.field.draft.questionVersion;
      const { secrets, pendingImages } = this.interview;
      // Saving a secret answers its question.
      const worked =
        !stance && secrets.isTyped(id)
          ? await secrets.save(id)
          : (stance === "skipped" || (await pendingImages.settle(id))) &&
            (await this.interview.send(id, (item) =>
              this.editsFor(isAsShown(item) ? item : shown, stance),
            ));
      this.sending.delete(id);
      if (!worked) requestAnimationFrame(showProblem);
      if (!worked || this.picked.value !== id) return;
      // The next question takes the focus, unless the person has put it somewhere else meanwhile.
      const { activeElement, body } = document;
      this.wasOpenedByPerson =
        [from, body].includes(activeElement) || !!activeElement?.closest(".card");
      this.picked.value = this.nextOpen()?.card.id;
      await drawn();
    });
  }

  /** Sends the note on one question, or on the whole, and no answer. */
  async sendNote(question: string | null): Promise<void> {
    if (question === null) return this.interview.wholeNotes.send();
    const text = this.interview.item(question)?.field.note ?? "";
    await this.interview.sendEdits(question, [{ edit: "sendNoteText", question, text }]);
  }

  /** Whether enough of the question has been on screen to send it. If not, it shows more. */
  private requireSeen(item: Item): boolean {
    const { seen } = this.interview;
    recordSeen();
    if (item.field.preselected ? seen.hasAll(item) : seen.has(item, "question")) return true;
    this.interview.remark(
      item.card.id,
      "Not sent, because part of this question was out of sight. Read it, then try again.",
    );
    revealUnseen(cardOf(item.card.id));
    return false;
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
