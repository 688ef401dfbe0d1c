/** Where the person was before a reload or a visit to History, so that they go on from there. */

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
  /** The first question that was on screen, and how far down. */
  inSight?: { question: string; top: number };
}

const last = tabSignal<Place | null>("place", null);

/** What notes the place, for the form that is on screen. */
let remember: ((focused: Element | null) => void) | undefined;
let lastFocused: Element | null = null;

export function useRememberedPlace(interview: string): void {
  useLayoutEffect(() => {
    const own = (focused: Element | null): void => {
      const box = focused instanceof HTMLTextAreaElement ? focused : undefined;
      const { question, optionsSince } = focused?.closest<HTMLElement>(".card")?.dataset ?? {};
      const [field, caret] = [box && (box.ariaLabel ?? box.id), box?.selectionEnd ?? 0];
      last.value = { interview, question, optionsSince, field, caret, inSight: cardInSight() };
    };
    remember = own;
    const listening = new AbortController();
    const onFocus = ({ target }: FocusEvent): void => {
      if ((target as Element).closest?.("main")) lastFocused = target as Element;
    };
    addEventListener("focusin", onFocus, listening);
    addEventListener("pagehide", () => own(document.activeElement), listening);
    return () => {
      listening.abort();
      if (remember === own) remember = undefined;
    };
  }, []);
}

/** For when a button of the top bar, which now has the focus, is about to take the form away. */
export function rememberPlace(): void {
  remember?.(lastFocused?.isConnected ? lastFocused : null);
}

function cardInSight(): Place["inSight"] {
  const cards = [...document.querySelectorAll<HTMLElement>(".card")];
  const card = cards.find((it) => it.getBoundingClientRect().bottom > 0);
  const question = card?.dataset.question;
  return card && question ? { question, top: card.getBoundingClientRect().top } : undefined;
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
  const { question = "", top = 0 } = place.inSight ?? {};
  scrollBy(0, (cardOf(question)?.getBoundingClientRect().top ?? top) - top);
  return document.activeElement?.closest("main") != null;
}
