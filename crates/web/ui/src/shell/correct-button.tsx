import type { VNode } from "preact";
import { post, reasonOf } from "../api.ts";
import { switchTo, toast } from "../state/inbox.ts";

/** Opens the copy of a sent interview in which its answers are corrected. */
export function CorrectButton({ id, look }: { id: string; look: "button" | "link" }): VNode {
  const correct = (event: MouseEvent): void => {
    // This button comes up where Submit was, and must not take the rest of a double click.
    if (event.detail > 1) return;
    post<string>(`interviews/${id}/correction`, {}).then(switchTo, (error) => {
      toast.value = { text: reasonOf(error) };
    });
  };
  return (
    <button type="button" class={look} onClick={correct}>
      {look === "button" ? "Correct an answer" : "Correct"}
    </button>
  );
}
