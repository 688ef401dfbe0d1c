import { type Signal, useSignal } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import { QUIET_AFTER_ANY_KEY_MS, QUIET_AFTER_TYPING_MS } from "../wire.generated.ts";
import { isCharacter } from "./keyboard.ts";

/**
 * A form can come up while the person is typing something else. As in the panel, it takes no keys
 * until they pause, or click. Returns what they typed meanwhile.
 */
export function useArming(armed: () => void): Signal<string> {
  const typed = useSignal("");
  useLayoutEffect(() => {
    const listening = new AbortController();
    const options = { capture: true, signal: listening.signal };
    let timer: ReturnType<typeof setTimeout> | undefined;
    const stop = (): void => {
      clearTimeout(timer);
      listening.abort();
    };
    const wait = (): void => {
      clearTimeout(timer);
      const arm = (): void => {
        stop();
        armed();
      };
      timer = setTimeout(arm, typed.value ? QUIET_AFTER_TYPING_MS : QUIET_AFTER_ANY_KEY_MS);
    };
    const swallow = (event: KeyboardEvent): void => {
      if (isCharacter(event)) typed.value += event.key;
      if (isCharacter(event) || event.key === "Enter") event.preventDefault();
      event.stopPropagation();
      wait();
    };
    addEventListener("keydown", swallow, options);
    addEventListener("pointerdown", stop, options);
    addEventListener("focusin", stop, options);
    wait();
    return stop;
  }, []);
  return typed;
}
