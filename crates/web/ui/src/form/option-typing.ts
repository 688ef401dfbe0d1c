/** Characters that are typed while an option has the focus. */

import { useRef } from "preact/hooks";
import type { ItemProps } from "./item-props.ts";
import { fieldFor, isCharacter } from "./keyboard.ts";

/**
 * As in the panel, a number picks the option with that label. Anything else starts the person's own
 * words, or a note where those are not taken. Returns a handler for the list's capture phase.
 */
export function useOptionTyping(
  { interview, item: { card, field } }: ItemProps,
  openNote: () => void,
): (event: KeyboardEvent) => void {
  // What has been typed of a label, and where that left the focus.
  const number = useRef({ typed: "", focus: null as Element | null });
  const question = card.id;
  const labelled = (typed: string): number =>
    card.choices.findIndex((choice) => choice.number === typed.trim().normalize("NFKC"));

  const startWords = (option: Element, words: string): void => {
    const box = fieldFor(option);
    box?.focus();
    if (box) return void document.execCommand("insertText", false, words);
    interview.edit({ edit: "note", question, text: field.note + words });
    openNote();
  };
  const pick = (list: Element, at: number): void => {
    const option = list.querySelectorAll<HTMLElement>(".option > button[data-stop]")[at];
    option?.focus();
    if (card.kind !== "multi") option?.click();
  };

  return (event) => {
    const target = event.target as Element;
    const before = number.current.focus === target ? number.current.typed : "";
    if (event.key !== "Shift") number.current.typed = "";
    if (!target.matches("button[data-stop]")) return;
    const isMatched = before !== "" && labelled(before) >= 0;
    if (event.key === " " && (isMatched || !before)) {
      // The number may turn out to be the start of a sentence.
      if (before && card.kind !== "multi") number.current.typed = `${before} `;
      return;
    }
    // Half a label is no choice, so Enter must not take the option under the focus.
    if (!isCharacter(event) && !(event.key === "Enter" && before && !isMatched)) return;
    const typed = before + (isCharacter(event) ? event.key : "");
    const begins = card.choices.some((it) => it.number?.startsWith(typed.normalize("NFKC")));
    const box = fieldFor(target);
    // The browser types a first letter itself, which an input method relies on.
    if (!begins && !before && box) return box.focus();
    event.preventDefault();
    event.stopPropagation();
    if (!begins || typed === before) {
      if (isMatched && card.kind !== "multi")
        interview.edit({ edit: "select", question, selected: [] });
      return startWords(target, typed);
    }
    if (labelled(typed) >= 0) pick(event.currentTarget as Element, labelled(typed));
    number.current = { typed, focus: document.activeElement };
  };
}
