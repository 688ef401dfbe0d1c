import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { QUIET_AFTER_ANY_KEY_MS } from "../wire.generated.ts";

/**
 * Covers its parent until that has been on screen for a moment without a click. A click that early
 * was aimed at whatever was there before. Give it a `key` that changes when the parent's content does.
 */
export function ClickShield(): VNode | null {
  const isUp = useSignal(true);
  const clicks = useSignal(0);
  useLayoutEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const frame = requestAnimationFrame(() => {
      timer = setTimeout(() => {
        isUp.value = false;
      }, QUIET_AFTER_ANY_KEY_MS);
    });
    return () => {
      cancelAnimationFrame(frame);
      clearTimeout(timer);
    };
  }, [clicks.value]);
  if (!isUp.value) return null;
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only takes clicks away
    <div
      class="click-shield"
      onMouseDown={(event) => {
        event.preventDefault();
        clicks.value += 1;
      }}
    />
  );
}
