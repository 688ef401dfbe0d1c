/** One physical press is one action, whatever comes under the key or the pointer meanwhile. */

import { isCharacter } from "./keyboard.ts";

const ACTING_KEYS = ["Enter", "Escape", "Backspace", "Delete"];
/** In pixels. A phone also counts quick taps on neighbouring rows as a double tap. */
const SAME_SPOT = 16;

/** Set while the mouse button is down. */
let untilRelease: (() => void)[] | undefined;

/** Must be called before any other listener is added. */
export function ignoreRepeatedPresses(): void {
  // A held key goes on typing in the field where it began to type, and does nothing else.
  let typesIn: EventTarget | null = null;
  const onKey = (event: KeyboardEvent): void => {
    const scrolls = event.key === " " && event.target === document.body;
    const acts = ACTING_KEYS.includes(event.key) || (isCharacter(event) && !scrolls);
    if (!event.repeat) typesIn = null;
    else if (acts && !event.isComposing && event.target !== typesIn) ignore(event);
  };
  const onInput = ({ target }: InputEvent): void => {
    typesIn = target;
  };

  let first = { x: 0, y: 0, target: null as EventTarget | null };
  let isRepeat = false;
  const onDown = (event: MouseEvent): void => {
    const { clientX: x, clientY: y, target } = event;
    if (event.button === 0) untilRelease ??= [];
    isRepeat = event.detail > 1 && Math.hypot(x - first.x, y - first.y) < SAME_SPOT;
    if (!isRepeat) first = { x, y, target };
    // On the same text it selects a word. A button would take the focus back from what it opened.
    else if (target !== first.target || (target as Element).closest("button")) ignore(event);
  };
  const onRelease = (): void => {
    const due = untilRelease ?? [];
    untilRelease = undefined;
    for (const work of due) work();
  };

  addEventListener("keydown", onKey, true);
  addEventListener("beforeinput", onInput, true);
  addEventListener("mousedown", onDown, true);
  addEventListener("click", (event) => isRepeat && event.detail > 1 && ignore(event), true);
  // A drag or a menu can take the release away.
  for (const type of ["mouseup", "dragend", "keydown"]) addEventListener(type, onRelease, true);
}

/** Runs `work` now, or when the mouse button is released, so that nothing moves from under a click. */
export function afterRelease(work: () => void): void {
  if (untilRelease) untilRelease.push(work);
  else work();
}

function ignore(event: Event): void {
  event.preventDefault();
  event.stopImmediatePropagation();
}
