import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { ItemProps } from "../form/card.tsx";

/** Takes the keys when the agent, by replacing or withdrawing a question, takes away their field. */
export function StrayWords({ sheet, item: { field } }: ItemProps): VNode {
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
  useLayoutEffect(() => () => sheet.declined.add(words.current), []);
  return (
    <label class="stray" hidden={!isNeeded.value}>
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
