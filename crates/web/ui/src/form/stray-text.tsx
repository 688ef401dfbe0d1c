/** Typing that has no field to go to. It is kept in sight, and answers nothing. */

import { signal } from "@preact/signals";
import { createRef, type VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { strayText } from "../state/stray-text.ts";
import { CopyButton } from "./copy-button.tsx";
import { focusCard, isCharacter, isComposing } from "./keyboard.ts";
import { afterRelease } from "./presses.ts";
import { discardTyping, isDiscardingTyping, isSecretAsked } from "./stray-secret.tsx";
import { isInView } from "./viewport.ts";

const box = createRef<HTMLTextAreaElement>();
const isInUse = signal(false);
/** Whether the next text is from another occasion than what the box holds. */
let startsLine = false;

export function isTypingStrayText(): boolean {
  return document.activeElement === box.current || isDiscardingTyping();
}

/** Gives the box the keyboard, and `typed` with it. It keeps the keyboard until the person leaves. */
export function catchTyping(typed = ""): void {
  // What this box holds is shown, and stored by the browser.
  if (isSecretAsked()) {
    discardTyping();
    return;
  }
  const element = box.current;
  if (!element) return;
  startsLine ||= !isTypingStrayText();
  isInUse.value = true;
  // At once, since the next key may come before the next drawing.
  element.parentElement?.removeAttribute("hidden");
  element.focus({ preventScroll: true });
  element.selectionStart = element.value.length;
  if (!typed) return;
  startLine(element);
  strayText.value = element.value += typed;
}

function startLine(element: HTMLTextAreaElement): void {
  if (startsLine) element.value = element.value.replace(/(.)$/, "$1\n");
  startsLine = false;
}

export function StrayText(): VNode {
  useLayoutEffect(() => {
    // On the window, so that an option has first had its chance to pass the letter on.
    addEventListener("keydown", (event) => {
      const isLetter = isCharacter(event) && event.key !== " " && !event.defaultPrevented;
      if (isLetter && !document.activeElement?.matches("textarea, input")) catchTyping();
    });
  }, []);
  const leave = (): void => {
    const cards = [...document.querySelectorAll(".card:has([data-stop])")];
    box.current?.blur();
    focusCard(cards.find(isInView) ?? cards[0]);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const isAtEnd = box.current?.selectionStart === strayText.value.length;
    // Ctrl+Enter and Esc were meant for the field that has gone.
    if (event.key === "Enter" || event.key === "Escape") event.stopPropagation();
    if (isComposing(event)) return;
    if (event.key === "Escape" || (event.key === "ArrowDown" && isAtEnd)) {
      event.preventDefault();
      leave();
    }
  };
  const discard = (): void => {
    strayText.value = "";
    leave();
  };
  return (
    <div
      class={isInUse.value ? "stray-text in-use" : "stray-text"}
      hidden={!isInUse.value && !strayText.value.trim()}
    >
      <label for="stray-text">
        No question had the keyboard. These words are not sent.
        <span class="hint">
          <kbd>Esc</kbd> leaves this box
        </span>
      </label>
      <CopyButton text={strayText.value.trim()} />
      <button type="button" class="quiet" onClick={discard}>
        Discard
      </button>
      <textarea
        ref={box}
        id="stray-text"
        rows={1}
        dir="auto"
        value={strayText.value}
        onKeyDown={onKeyDown}
        onBeforeInput={({ currentTarget }) => startLine(currentTarget)}
        onInput={({ currentTarget }) => {
          strayText.value = currentTarget.value;
        }}
        onFocus={() => {
          isInUse.value = true;
        }}
        onBlur={() =>
          afterRelease(() => {
            isInUse.value = isTypingStrayText();
            startsLine &&= isInUse.value;
          })
        }
      />
    </div>
  );
}
