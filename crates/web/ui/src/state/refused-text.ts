import { type Signal, signal } from "@preact/signals";
import type { Edit, EditResult } from "../wire.generated.ts";
import { type CardRules, replacedBy } from "./overlay.ts";

/** Text that the store refused. It stays in sight for as long as the tab is open. */
export class RefusedText {
  readonly texts: Signal<string[]>;
  private readonly key: string;

  constructor(id: string) {
    this.key = `declined:${id}`;
    this.texts = signal(JSON.parse(sessionStorage.getItem(this.key) ?? "[]"));
  }

  /** Keeps the words in `edits` that `result` shows to be left out; with no result, all of them. */
  keep(edits: Edit[], cards: CardRules[], result?: EditResult): void {
    for (const edit of edits) {
      if (!("text" in edit)) continue;
      const isTaken =
        result &&
        (!result.problems.some(({ question }) => question === edit.question) ||
          replacedBy(edit, result.progress, cards) === edit.text);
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
      // The text is still on screen.
    }
  }
}
