import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { ItemProps } from "../form/item-props.ts";

/**
 * If the agent replaces or withdraws a question while the person types in it, their next keys go
 * to this box, so that they can copy them and nothing is chosen by accident.
 */
export function OrphanedText({ interview, item: { field } }: ItemProps): VNode {
  const box = useRef<HTMLTextAreaElement>(null);
  const isNeeded = useSignal(false);
  const words = useRef("");
  // Read while drawing, before the page has changed.
  const focused = box.current && document.activeElement;
  useLayoutEffect(() => {
    if (!focused?.matches("textarea") || (focused.isConnected && focused.matches(":enabled")))
      return;
    isNeeded.value = true;
    // At once, since the next key may come before the next drawing.
    box.current?.parentElement?.removeAttribute("hidden");
    box.current?.focus();
  }, [field.draft.questionVersion, field.asked]);
  useLayoutEffect(() => () => interview.refused.add(words.current), []);
  return (
    <label class="orphaned-text" hidden={!isNeeded.value}>
      The question changed as you typed. These words are not sent:
      <textarea
        ref={box}
        rows={1}
        dir="auto"
        data-stop
        onInput={({ currentTarget }) => {
          words.current = currentTarget.value;
        }}
      />
    </label>
  );
}
