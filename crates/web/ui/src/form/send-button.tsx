import type { VNode } from "preact";
import type { Item } from "../state/item.ts";
import type { LiveNavigator } from "../state/live-navigator.ts";

export function SendButton({
  liveNavigator,
  item,
}: {
  liveNavigator: LiveNavigator;
  item: Item;
}): VNode {
  return (
    <button
      type="button"
      class="button primary"
      data-stop
      data-send
      aria-disabled={!liveNavigator.isArmed.value}
      onClick={() => liveNavigator.answer(item.card.id)}
    >
      {item.card.kind === "info" ? "Got it" : "Send"}
    </button>
  );
}
