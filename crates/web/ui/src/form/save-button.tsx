import type { VNode } from "preact";
import { save } from "../inbox.ts";
import type { Sheet } from "../sheet.ts";

export function SaveButton({ sheet }: { sheet: Sheet }): VNode {
  return (
    <button
      type="button"
      class="quiet save"
      title="Save a snapshot, without submitting"
      onClick={() => save(sheet)}
    >
      Save
    </button>
  );
}
