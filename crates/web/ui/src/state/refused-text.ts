import type { Signal } from "@preact/signals";
import type { Edit, EditResult } from "../wire.generated.ts";
import { type CardRules, replacedBy } from "./overlay.ts";
import { tabSignal } from "./tab-storage.ts";

/** Text that the store refused. It stays in sight for as long as the tab is open. */
export class RefusedText {
  readonly texts: Signal<string[]>;

  constructor(id: string) {
    this.texts = tabSignal<string[]>(`declined:${id}`, []);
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
    const others = this.texts.value.filter((it) => !words.startsWith(it));
    if (words.trim()) this.texts.value = [...others, words];
  }

  discard(): void {
    this.texts.value = [];
  }
}
