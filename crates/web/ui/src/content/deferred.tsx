/** Long content is drawn in parts, each when it comes near the window. */

import { useSignal } from "@preact/signals";
import { type ComponentChild, type ComponentChildren, h, type VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

const LINES_PER_PART = 200;
/** Content of up to this many parts is drawn at once. */
const MOST_AT_ONCE = 5;
/** In pixels. */
const LINE_HEIGHT = 24;

type Tag = "div" | "span" | "li" | "tr";

const waiting = new WeakMap<Element, () => void>();
const observer = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) if (isIntersecting) waiting.get(target)?.();
  },
  // The second is for the reader's dialog, which scrolls by itself.
  { rootMargin: "100% 0px", scrollMargin: "100% 0px" },
);

interface Props {
  /** What stands in until then. It must be allowed in its parent. */
  as: Tag;
  /** A guess, in pixels. */
  height: number;
  /** Draws it now, wherever it is. */
  isWanted?: boolean;
  draw(): ComponentChildren;
}

export function Deferred({ as, height, isWanted, draw }: Props): ComponentChildren {
  const standIn = useRef<HTMLElement>(null);
  const hasComeNear = useSignal(false);
  const wasWanted = useRef(false);
  wasWanted.current ||= isWanted === true;
  const isDrawn = hasComeNear.value || wasWanted.current;
  useLayoutEffect(() => {
    const element = standIn.current;
    if (isDrawn || !element) return;
    waiting.set(element, () => {
      hasComeNear.value = true;
    });
    observer.observe(element);
    return () => observer.unobserve(element);
  }, [isDrawn]);
  return isDrawn
    ? draw()
    : h(as, { ref: standIn, class: "deferred", style: { height: `${height}px` } });
}

/** Like `items.map(render)`, but many items are drawn in parts. `linesOf` says how long one is. */
export function inParts<T>(
  items: T[],
  render: (item: T, at: number) => ComponentChild,
  as: Tag,
  { linesOf = (_: T): number => 1, linesPerPart = LINES_PER_PART } = {},
): ComponentChild[] {
  const parts: { start: number; end: number; lines: number }[] = [];
  let total = 0;
  for (const [at, item] of items.entries()) {
    const [last, lines] = [parts.at(-1), linesOf(item)];
    if (last && last.lines < linesPerPart) [last.end, last.lines] = [at + 1, last.lines + lines];
    else parts.push({ start: at, end: at + 1, lines });
    total += lines;
  }
  if (total <= MOST_AT_ONCE * linesPerPart) return items.map(render);
  return parts.map(
    ({ start, end, lines }): VNode => (
      <Deferred
        key={start}
        as={as}
        height={lines * LINE_HEIGHT}
        isWanted={start === 0}
        draw={() => items.slice(start, end).map((item, at) => render(item, start + at))}
      />
    ),
  );
}
