import type { Signal } from "@preact/signals";
import type { Item } from "./item.ts";
import { tabSignal } from "./tab-storage.ts";

/**
 * The question's words, one of its options, or the one place that shows its whole answer: a text
 * field, or the line that heads a long list.
 */
export type CardPart = "question" | "answer" | number;

/** Which parts of which questions have been on screen in this tab. */
export class SeenParts {
  private readonly parts: Signal<Record<string, CardPart[]>>;

  constructor(id: string) {
    this.parts = tabSignal(`seen:${id}`, {});
  }

  has(item: Item, part: CardPart): boolean {
    return this.parts.value[keyOf(item)]?.includes(part) === true;
  }

  hasAll(item: Item): boolean {
    const { choices } = item.card;
    const hasOptions = choices.length > 0 && choices.every((_, at) => this.has(item, at));
    return this.has(item, "question") && (hasOptions || this.has(item, "answer"));
  }

  add(item: Item, parts: CardPart[]): void {
    if (parts.length === 0) return;
    const [all, key] = [this.parts.value, keyOf(item)];
    this.parts.value = { ...all, [key]: [...(all[key] ?? []), ...parts] };
  }

  /** The selection that an edit builds on. Of a preselection, that is only what was on screen. */
  selection(item: Item): number[] {
    const { preselected, draft } = item.field;
    return draft.selected.filter(
      (at) => !preselected || this.has(item, at) || this.has(item, "answer"),
    );
  }

  /** What a submit leaves out: unseen preselections, and the follow-ups that they bring up. */
  withheld(items: Item[]): Item[] {
    const ids = new Set<string>();
    return items.filter((item) => {
      const { card, field } = item;
      const isUnseen = field.preselected && !this.hasAll(item);
      if (isUnseen || card.premises.some((id) => ids.has(id))) ids.add(card.id);
      return ids.has(card.id) && card.kind !== "info";
    });
  }
}

function keyOf({ card, field }: Item): string {
  return `${field.draft.questionVersion ?? 0}:${card.id}`;
}
