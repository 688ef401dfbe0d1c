import type { Card, Field, LiveQuestion } from "../wire.generated.ts";
import { textFor } from "./overlay.ts";

/** One question. It stays the same object until something about it changes. */
export interface Item {
  /** Among all the questions, asked or not. */
  position: number;
  /** The wording. */
  card: Card;
  /** What is entered. */
  field: Field;
  /** Set in a live interview. */
  live: LiveQuestion | undefined;
}

export function isUnanswered({ card, field }: Item): boolean {
  return card.kind !== "info" && !field.answered;
}

/** Whether it could be submitted as it is. */
export function isReady({ field }: Item): boolean {
  return field.answered && !field.problem && !field.phrase;
}

/** Whether anything is entered that the agent does not have. */
export function isUnsent({ live, field }: Item): boolean {
  return !!live && (live.hasDraft || live.sentNote.trim() !== field.note.trim());
}

/** The answer that a question shows, on one line. */
export function shownAnswer({ card, field: { draft, stance } }: Item): string {
  if (stance !== "open")
    return { noOption: "None of these", skipped: "Skip", discuss: "Chat about this" }[stance];
  const options = draft.selected.map((at) =>
    [card.choices[at]?.label, textFor(at, draft.clarifications)].filter(Boolean).join(": "),
  );
  return [...options, draft.text].filter(Boolean).join(", ");
}
