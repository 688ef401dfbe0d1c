/** Text that is typed while the form waits for the server to say which question comes next. */

import { advance, fieldFor, hasMod, isCharacter } from "./keyboard.ts";
import { catchTyping, isTypingStrayText } from "./stray-text.tsx";

/** No wait keeps typed text out of sight for longer than this. */
const LONGEST_MS = 1000;

let typed = "";
/** The steps that are running. One may start the next, as choosing an option starts sending it. */
let steps = 0;
let listening = new AbortController();
let overdue: ReturnType<typeof setTimeout> | undefined;

/**
 * Holds typed text back until `step` has ended. If the focus has left `from`'s question by then, the
 * text goes to the question that has it. Otherwise it is stray.
 */
export async function holdTyping(from: Element | null, step: () => Promise<void>): Promise<void> {
  const card = from?.closest(".card");
  if (steps++ === 0 || listening.signal.aborted) listen();
  try {
    await step();
  } finally {
    if (--steps === 0) {
      listening.abort();
      const here = document.activeElement;
      const isNext = here?.closest(".card") !== card || here?.matches("[data-required]");
      const isField = here instanceof HTMLElement && here.matches("textarea, .secret-entry input");
      release(here && isNext && (isField ? here : fieldFor(here)));
    }
  }
}

/** Goes on from an option once `ready` resolves, since that may bring up a follow-up question. */
export function advanceWhen(ready: Promise<void>, from: Element): Promise<void> {
  return holdTyping(from, async () => {
    await Promise.race([ready, new Promise((resolve) => setTimeout(resolve, LONGEST_MS))]);
    await drawn();
    if (document.activeElement === from) advance(from);
  });
}

function listen(): void {
  listening = new AbortController();
  const options = { capture: true, signal: listening.signal };
  // The person has gone somewhere else, and what they type from here on is for that place.
  const giveUp = (): void => {
    listening.abort();
    release();
  };
  const hold = (event: KeyboardEvent): void => {
    if (isTypingStrayText()) return;
    if (isCharacter(event)) {
      typed += event.key;
      overdue ??= setTimeout(giveUp, LONGEST_MS);
    } else if (event.key === "Backspace") {
      typed = [...typed].slice(0, -1).join("");
    } else if (!typed && (event.key !== "Enter" || hasMod(event))) {
      if (event.key === "Tab" || event.key.startsWith("Arrow")) giveUp();
      return;
    }
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener("keydown", hold, options);
  addEventListener("pointerdown", giveUp, options);
  addEventListener("pagehide", giveUp, options);
}

function release(field?: HTMLElement | false | null): void {
  const text = typed;
  clearTimeout(overdue);
  [typed, overdue] = ["", undefined];
  if (!text.trim()) return;
  if (field) {
    field.focus();
    document.execCommand("insertText", false, text);
  } else {
    catchTyping(text);
  }
}

export function drawn(): Promise<unknown> {
  return new Promise((resolve) => (document.hidden ? setTimeout : requestAnimationFrame)(resolve));
}
