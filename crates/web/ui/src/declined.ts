import { type Signal, signal } from "@preact/signals";
import { replacedBy } from "./overlay.ts";
import type { Edit, EditResult } from "./wire.generated.ts";

/** Words that the store would not take. They stay in sight for as long as the tab is open. */
export class Declined {
  readonly texts: Signal<string[]>;
  private readonly key: string;

  constructor(id: string) {
    this.key = `declined:${id}`;
    this.texts = signal(JSON.parse(sessionStorage.getItem(this.key) ?? "[]"));
  }

  /** Keeps the words in `edits` that `outcome` shows to be left out; with no outcome, all of them. */
  keep(edits: Edit[], ids: string[], outcome?: EditResult): void {
    for (const edit of edits) {
      if (!("text" in edit)) continue;
      const isTaken =
        outcome &&
        (!outcome.problems.some(({ question }) => question === edit.question) ||
          replacedBy(edit, outcome.progress, ids) === edit.text);
      if (!isTaken) this.add(edit.text);
    }
  }

  add(words: string): void {
    if (words.trim()) this.set([...this.texts.value.filter((it) => !words.startsWith(it)), words]);
  }

  set(texts: string[]): void {
    this.texts.value = texts;
    try {
      sessionStorage.setItem(this.key, JSON.stringify(texts));
    } catch {
      // They are still on screen.
    }
  }
}
