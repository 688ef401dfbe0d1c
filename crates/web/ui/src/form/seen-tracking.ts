/** Records which parts of each question come on screen. */

import type { RefObject } from "preact";
import { useLayoutEffect } from "preact/hooks";
import type { Item } from "../state/item.ts";
import type { CardPart, SeenParts } from "../state/seen.ts";
import { isDialogOpen } from "./dialog.tsx";
import { isInView } from "./viewport.ts";

const tracked = new WeakMap<Element, { seen: SeenParts; item: Item }>();
/** Only these cards are measured, since measuring one that is far away would lay it out. */
const near = new Set<Element>();
const observer = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries)
    near[isIntersecting && tracked.has(target) ? "add" : "delete"](target);
  recordSeen();
});
for (const type of ["scroll", "resize", "visibilitychange"]) addEventListener(type, recordSeen);

export function useSeenTracking(
  card: RefObject<Element | null>,
  seen: SeenParts,
  item: Item,
): void {
  const matters = item.field.preselected || item.live !== undefined;
  useLayoutEffect(() => {
    const element = card.current;
    if (!element || !matters) return;
    tracked.set(element, { seen, item });
    observer.observe(element);
    // A live question is alone on the page, and may be sent before the observer reports it.
    if (item.live) near.add(element);
    return () => {
      observer.unobserve(element);
      tracked.delete(element);
      near.delete(element);
    };
  }, [item.card, matters]);
}

export function recordSeen(): void {
  if (isDialogOpen()) return;
  for (const card of near) {
    const { seen, item } = tracked.get(card) ?? {};
    const parts = unseenParts(card).filter(([, element]) => isInView(element));
    if (item)
      seen?.add(
        item,
        parts.map(([part]) => part),
      );
  }
}

/** Scrolls to the first part of this card that has not been on screen. */
export function revealUnseen(card: Element | null): void {
  const element = card && unseenParts(card)[0]?.[1];
  if (element && !isInView(element)) element.scrollIntoView({ block: "center" });
}

function unseenParts(card: Element): [CardPart, Element][] {
  const { seen, item } = tracked.get(card) ?? {};
  if (!seen || !item || seen.hasAll(item)) return [];
  const answer = card.querySelector(".filter .hint, .words textarea");
  const options = answer ? [] : [...card.querySelectorAll(".option > button .label")].entries();
  const parts: [CardPart, Element | null][] = [
    ["question", card.querySelector("h2")],
    ["answer", answer],
    ...options,
  ];
  return parts.filter((it): it is [CardPart, Element] => !!it[1] && !seen.has(item, it[0]));
}
