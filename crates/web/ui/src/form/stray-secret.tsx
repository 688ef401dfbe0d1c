/** Typing that has no field to go to, and may be a secret. It is masked, and thrown away. */

import { signal } from "@preact/signals";
import { createRef, type VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { holdsSavedSecret } from "../state/secrets.ts";
import { focusCard } from "./keyboard.ts";
import { afterRelease } from "./presses.ts";
import { isInView } from "./viewport.ts";

/**
 * A browser keeps no history of a password field, and does not check its spelling. Calling it a
 * one-time code keeps the browser from filling or saving it, and the rest tell the usual extensions.
 */
export const MASKED = {
  type: "password",
  autocomplete: "one-time-code",
  "data-1p-ignore": "true",
  "data-bwignore": "true",
  "data-lpignore": "true",
  "data-form-type": "other",
} as const;

const box = createRef<HTMLInputElement>();
const isInUse = signal(false);
const wasPasteRefused = signal(false);

export function isSecretAsked(): boolean {
  return document.querySelector(".secret-entry") !== null;
}

export function isDiscardingTyping(): boolean {
  return document.activeElement === box.current;
}

/** Gives the box the keyboard until the person presses Enter or Esc, or clicks elsewhere. */
export function discardTyping(): void {
  isInUse.value = true;
  // At once, since the next key may come before the next drawing.
  box.current?.parentElement?.removeAttribute("hidden");
  box.current?.focus({ preventScroll: true });
}

export function StraySecret(): VNode {
  useLayoutEffect(() => {
    const onPaste = (event: ClipboardEvent): void => {
      const isMasked = (event.target as Element).matches("[type=password]");
      wasPasteRefused.value =
        !isMasked && holdsSavedSecret(event.clipboardData?.getData("text/plain") ?? "");
      if (wasPasteRefused.value) event.preventDefault();
    };
    addEventListener("paste", onPaste, { capture: true });
    addEventListener("input", () => {
      wasPasteRefused.value = false;
    });
  }, []);
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key !== "Enter" && event.key !== "Escape") return;
    event.stopPropagation();
    event.preventDefault();
    const cards = [...document.querySelectorAll(".card:has([data-stop])")];
    box.current?.blur();
    focusCard(cards.find(isInView) ?? cards[0]);
  };
  return (
    <>
      <div class="stray-text in-use" hidden={!isInUse.value}>
        <label for="stray-secret">
          No question has the keyboard. This may be a secret, so it is thrown away.
          <span class="hint">
            <kbd>Esc</kbd> leaves this box
          </span>
        </label>
        <input
          ref={box}
          id="stray-secret"
          {...MASKED}
          onKeyDown={onKeyDown}
          onBlur={({ currentTarget }) => {
            currentTarget.value = "";
            afterRelease(() => {
              isInUse.value = isDiscardingTyping();
            });
          }}
        />
      </div>
      {wasPasteRefused.value && (
        <p class="stray-text in-use problem" role="alert">
          That holds the secret that you saved, so it was not pasted.
        </p>
      )}
    </>
  );
}
