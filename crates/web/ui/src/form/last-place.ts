/** Where the focus was before a reload, so that typing goes on in the same field. */

import { useLayoutEffect } from "preact/hooks";
import { tabSignal } from "../state/tab-storage.ts";
import { cardOf, focusCard } from "./keyboard.ts";
import { catchTyping, isTypingStrayText } from "./stray-text.tsx";

interface Place {
  interview: string;
  /** Unset for the note on the whole, and for stray text. */
  question?: string;
  optionsSince?: string;
  /** The field's label. Unset on a button. */
  field?: string;
  caret: number;
}

const last = tabSignal<Place | null>("place", null);

export function useRememberedPlace(interview: string): void {
  useLayoutEffect(() => {
    const remember = (): void => {
      const focused = document.activeElement;
      const box = focused instanceof HTMLTextAreaElement ? focused : undefined;
      const { question, optionsSince } = focused?.closest<HTMLElement>(".card")?.dataset ?? {};
      const [field, caret] = [box && (box.ariaLabel ?? box.id), box?.selectionEnd ?? 0];
      last.value = question || box ? { interview, question, optionsSince, field, caret } : null;
    };
    addEventListener("pagehide", remember);
    return () => removeEventListener("pagehide", remember);
  }, []);
}

export function questionBeforeReload(interview: string): string | undefined {
  const place = last.peek();
  return place?.interview === interview ? place.question : undefined;
}

/** Puts the focus back, once, and says whether there was a place to put it. */
export function restorePlace(interview: string): boolean {
  const place = last.peek();
  last.value = null;
  if (place?.interview !== interview || isTypingStrayText()) return false;
  const card = place.question === undefined ? undefined : cardOf(place.question);
  const isSame = card?.dataset.optionsSince === place.optionsSince;
  const within = card?.querySelectorAll("textarea") ?? [];
  const outside = document.querySelectorAll<HTMLTextAreaElement>(
    "main > textarea, .form-end textarea",
  );
  const box = [...within, ...outside].find(
    (it) => it.ariaLabel === place.field && !it.matches(":disabled"),
  );
  if (box && isSame) {
    card?.scrollIntoView({ block: "nearest" });
    box.focus();
    box.setSelectionRange(place.caret, place.caret);
  } else if (place.field === undefined && isSame) {
    focusCard(card);
  }
  if (place.field !== undefined && document.activeElement !== box) catchTyping();
  return document.activeElement !== document.body;
}
