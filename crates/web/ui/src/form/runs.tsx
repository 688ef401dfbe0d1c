/** A long list of options, split into runs so that the browser can skip those out of sight. */

import type { ComponentChild, RefObject, VNode } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { afterPaint } from "../paint.ts";

/** The number of options in a run. */
const RUN = 10;
/** Up to this many options, it lays out those that are out of sight too. */
const MOST_DRAWN = 50;
/** In pixels, with the gap. Options are this tall or taller. */
const ROW_HEIGHT = 36;

export function runsOf(options: ComponentChild[]): VNode[] {
  return Array.from({ length: Math.ceil(options.length / RUN) }, (_, at) => (
    <Run key={at} options={options.slice(at * RUN, (at + 1) * RUN)} />
  ));
}

function Run({ options }: { options: ComponentChild[] }): VNode {
  return useMemo(
    () => <div class="run">{options}</div>,
    [...options, ...Array(RUN - options.length)],
  );
}

/**
 * Hides the options that are not `shown`, since building hundreds again would take several frames.
 * When the filter's `words` change, those past the first screenful follow a frame later.
 */
export function useHiding(
  box: RefObject<HTMLElement | null>,
  shown: boolean[],
  words: string,
): void {
  const lastWords = useRef(words);
  useLayoutEffect(() => {
    const list = box.current;
    if (!list) return;
    const places = shown.flatMap((isShown, at) => (isShown ? at : []));
    const finish = (): void => {
      hide(list, shown);
      list.querySelector(".fold")?.classList.remove("fold");
      list.classList.toggle("few", places.length <= MOST_DRAWN);
    };
    const fold = places[Math.ceil(innerHeight / ROW_HEIGHT)];
    // Typing in the filter brings the top of the list into sight.
    const isTopInSight = lastWords.current !== words;
    lastWords.current = words;
    if (fold === undefined || !isTopInSight) return finish();
    const last = Math.floor(fold / RUN);
    hide(list, shown.slice(0, (last + 1) * RUN));
    for (const [at, run] of [...list.children].entries()) run.classList.toggle("fold", at === last);
    return afterPaint(finish);
  }, [shown]);
}

function hide(list: HTMLElement, shown: boolean[]): void {
  for (let start = 0; start < shown.length; start += RUN) {
    const [run, own] = [list.children[start / RUN], shown.slice(start, start + RUN)];
    run?.toggleAttribute("hidden", !own.includes(true));
    // The options of a hidden run can stay as they are.
    if (own.includes(true))
      for (const [at, isShown] of own.entries())
        run?.children[at]?.toggleAttribute("hidden", !isShown);
  }
}
