/** Moving about the form by keyboard. What the arrows visit is marked `data-stop`. */

import { afterPaint } from "../paint.ts";

const IS_MAC = /Mac|iPhone|iPad/.test(navigator.platform);

/** Where ↑ and ↓ move the focus. Anywhere else they scroll. */
const ARROWS_MOVE_FOCUS =
  "[data-stop], :is(.option, .tools, .assist-bar, .note, .actions) > :is(button, textarea)";

/** Where End scrolls the page: not in a text field, or in a box with its own scroll bar. */
const SCROLLS_THE_PAGE = "body, .card :is(button, [data-stop]:not(input, textarea))";

export const MOD = IS_MAC ? "⌘" : "Ctrl";

/** Safari sends the Enter that ends a conversion after the composition, with only this code. */
export function isComposing(event: KeyboardEvent): boolean {
  return event.isComposing || event.keyCode === 229;
}

export function hasMod(event: KeyboardEvent): boolean {
  return IS_MAC ? event.metaKey : event.ctrlKey;
}

export function isCharacter(event: KeyboardEvent): boolean {
  const isShortcut = event.ctrlKey || event.metaKey || (event.altKey && !IS_MAC);
  // A field that the browser fills in gets an event without a key.
  return [...(event.key ?? "")].length === 1 && (!isShortcut || event.getModifierState("AltGraph"));
}

/** For a chord written as in `mod+shift+l`. */
export function matchesChord(event: KeyboardEvent, chord: string): boolean {
  const parts = chord.split("+");
  const holds = (...names: string[]): boolean => names.some((name) => parts.includes(name));
  return (
    event.key?.toLowerCase() === parts.at(-1) &&
    event.shiftKey === holds("shift") &&
    event.altKey === holds("alt", "option") &&
    event.ctrlKey === (holds("ctrl") || (holds("mod") && !IS_MAC)) &&
    event.metaKey === (holds("meta", "cmd") || (holds("mod") && IS_MAC))
  );
}

export function chordLabel(chord: string): string {
  const named = (part: string): string =>
    part === "mod" ? MOD : part.charAt(0).toUpperCase() + part.slice(1);
  return chord.split("+").map(named).join("+");
}

/** The stop after or before an element. It walks there, since listing all is slow in a long form. */
function stopFrom(start: Node, step: 1 | -1): HTMLElement | null {
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_ELEMENT, (node) => {
    const { hidden, dataset } = node as HTMLElement;
    if (hidden) return NodeFilter.FILTER_REJECT;
    return dataset.stop === undefined ? NodeFilter.FILTER_SKIP : NodeFilter.FILTER_ACCEPT;
  });
  walker.currentNode = start;
  return (step > 0 ? walker.nextNode() : walker.previousNode()) as HTMLElement | null;
}

/** Where the person is: at the focus, or else at the words that they last clicked. */
function place(): Element | null | undefined {
  const { activeElement, body } = document;
  return activeElement === body ? getSelection()?.anchorNode?.parentElement : activeElement;
}

/** Goes to the next or the previous question; after the last comes the submit button. */
export function turn(step: 1 | -1, from = place()): void {
  const current = from?.closest(".card, .form-end, main > textarea");
  let edge = current ?? document.body;
  while (current && step > 0 && edge.lastElementChild) edge = edge.lastElementChild;
  focusCard(stopFrom(edge, current ? step : 1)?.closest(".card, .form-end"));
}

export function cardOf(question: string): HTMLElement | null {
  return document.querySelector(`.card[data-question="${CSS.escape(question)}"]`);
}

/** Focuses a card's required field, else its document, else its chosen option, else where it starts. */
export function focusCard(card: Element | null | undefined, scrolls = true): void {
  const wanted = [
    "[data-required]",
    ".document .editing textarea",
    ".document",
    "[data-stop][aria-checked=true]",
    "[data-start]",
    "[data-stop]",
  ];
  const target = wanted
    .map((selector) => card?.querySelector<HTMLElement>(`${selector}:not([hidden] *)`))
    .find(Boolean);
  if (scrolls) card?.scrollIntoView({ block: "nearest" });
  target?.focus({ preventScroll: !scrolls });
}

/** Like `focusCard`, but it passes over a review's document. */
export function focusAnswer(card: Element | null | undefined): void {
  const isRequired = card?.querySelector(".confirmation [data-required]");
  focusCard((!isRequired && card?.querySelector(".verdict")) || card);
}

/** Scrolls no further than it takes to show a stop, its preview, and the question if that is new. */
function visit(stop: HTMLElement, from: Element): void {
  stop.focus({ preventScroll: true });
  const card = stop.closest(".card");
  for (const part of [card?.contains(from) ? null : card, stop.closest(".option"), stop])
    part?.scrollIntoView({ block: "nearest" });
}

/** Goes on from a question, or sends a live one, unless it still wants words or a confirmation. */
export function advance(from: Element): void {
  const find = (selector: string) => from.closest(".card")?.querySelector<HTMLElement>(selector);
  const [required, send] = [find("[data-required]"), find("[data-send]")];
  if (required && required !== from) required.focus();
  else if (send) send.click();
  else turn(1, from);
}

/** The field that a letter typed on one of this question's options belongs in. */
export function fieldFor(option: Element): HTMLTextAreaElement | undefined {
  const card = option.closest(".card");
  return (
    card?.querySelector<HTMLTextAreaElement>("[data-required]") ??
    card?.querySelector<HTMLTextAreaElement>(":is(.own, .words) textarea") ??
    undefined
  );
}

/** What is out of sight has a guessed height until it is shown, so the end moves as it comes near. */
function scrollToEnd(): void {
  const { scrollHeight } = document.documentElement;
  scrollTo(0, scrollHeight);
  afterPaint(() =>
    afterPaint(() => document.documentElement.scrollHeight !== scrollHeight && scrollToEnd()),
  );
}

export function navigate(event: KeyboardEvent, turnBy: (step: 1 | -1) => void = turn): void {
  const target = event.target as HTMLElement;
  if (event.key === "End" && !event.shiftKey && target.matches(SCROLLS_THE_PAGE)) {
    event.preventDefault();
    scrollToEnd();
  }
  const step = { ArrowUp: -1, ArrowLeft: -1, ArrowDown: 1, ArrowRight: 1 }[event.key] as
    | 1
    | -1
    | undefined;
  const isSideways = event.key === "ArrowLeft" || event.key === "ArrowRight";
  if (!step || event.shiftKey || event.altKey) return;
  if (isSideways && !hasMod(event) && target.matches(".option > button, .tools > button")) {
    const beside = step > 0 ? ".tools > button" : "[data-stop]";
    target.closest(".option")?.querySelector<HTMLElement>(beside)?.focus();
  }
  if (isSideways !== hasMod(event)) return;
  if (target instanceof HTMLInputElement && !target.closest(".secret-entry")) return;
  if (
    target instanceof HTMLTextAreaElement &&
    (isSideways || !target.matches(".card.number .words textarea")) &&
    target.selectionStart !== (step < 0 ? 0 : target.value.length)
  ) {
    return;
  }
  if (isSideways) {
    turnBy(step);
  } else {
    const next = target.matches(ARROWS_MOVE_FOCUS) && stopFrom(target, step);
    if (!next) return;
    visit(next, target);
  }
  event.preventDefault();
}
