import { useLayoutEffect } from "preact/hooks";
import { QUIET_AFTER_ANY_KEY_MS } from "../wire.generated.ts";
import { isCharacter } from "./keyboard.ts";
import { isTypingStrayText } from "./stray-text.tsx";

/**
 * A question can come up while the person is pressing keys for something else. It takes the focus,
 * by `armed`, only once they pause. If they are typing, the box for stray text keeps the keyboard.
 */
export function useArming(isWanted: () => boolean, armed: () => void): void {
  useLayoutEffect(() => {
    if (!isWanted() || isTypingStrayText()) return;
    const listening = new AbortController();
    const options = { capture: true, signal: listening.signal };
    let timer: ReturnType<typeof setTimeout> | undefined;
    const stop = (): void => {
      clearTimeout(timer);
      listening.abort();
    };
    const wait = (): void => {
      clearTimeout(timer);
      timer = setTimeout(() => {
        stop();
        armed();
      }, QUIET_AFTER_ANY_KEY_MS);
    };
    const swallow = (event: KeyboardEvent): void => {
      wait();
      if (event.key === "Enter" || event.key === " ") event.preventDefault();
      if (!isCharacter(event)) event.stopPropagation();
    };
    const onPointer = ({ target }: PointerEvent): void => {
      if (!(target as Element).matches(".click-shield")) stop();
    };
    addEventListener("keydown", swallow, options);
    addEventListener("pointerdown", onPointer, options);
    addEventListener("focusin", stop, options);
    wait();
    return stop;
  }, []);
}
