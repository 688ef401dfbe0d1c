import type { ReadonlySignal, Signal } from "@preact/signals";
import type { Edit, InterviewProgress } from "../wire.generated.ts";
import type { RefusedText } from "./refused-text.ts";
import { tabSignal } from "./tab-storage.ts";

interface NotedInterview {
  readonly id: string;
  readonly progress: ReadonlySignal<InterviewProgress>;
  readonly refused: RefusedText;
  edit(edit: Edit): void;
  sendEdits(question: null, edits: Edit[]): Promise<boolean>;
}

/** Sends a live interview's notes on the whole, in order. Each leaves its field at once. */
export class WholeNotes {
  /** Those that the server has not confirmed, oldest first. */
  readonly onTheirWay: Signal<string[]>;
  private readonly interview: NotedInterview;
  private earlier = Promise.resolve();

  constructor(interview: NotedInterview) {
    this.interview = interview;
    this.onTheirWay = tabSignal<string[]>(`notes:${interview.id}`, []);
    // A reload may have cut these off.
    const sent = interview.progress.value.live?.notes ?? [];
    for (const text of this.onTheirWay.value) if (!sent.includes(text)) interview.refused.add(text);
    this.onTheirWay.value = [];
  }

  send(): void {
    const { interview, onTheirWay } = this;
    const text = interview.progress.value.note;
    if (!text.trim()) return;
    onTheirWay.value = [...onTheirWay.value, text];
    interview.edit({ edit: "note", question: null, text: "" });
    this.earlier = this.earlier.then(async () => {
      const isSent = await interview.sendEdits(null, [
        { edit: "sendNoteText", question: null, text },
      ]);
      if (!isSent) interview.refused.add(text);
      onTheirWay.value = onTheirWay.value.slice(1);
    });
  }
}
