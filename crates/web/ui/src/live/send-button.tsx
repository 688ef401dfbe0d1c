import type { VNode } from "preact";
import type { Item } from "../sheet.ts";
import type { Sitting } from "./sitting.ts";

export function SendButton({ sitting, item }: { sitting: Sitting; item: Item }): VNode {
  return (
    <button
      type="button"
      class="button primary"
      data-stop
      data-send
      aria-disabled={!sitting.isArmed.value}
      // The second half of a double click may land on the next question.
      onClick={({ detail: clicks }) => clicks > 1 || sitting.answer(item.card.id)}
    >
      {item.card.kind === "info" ? "Got it" : "Send"}
    </button>
  );
}
