import type { VNode } from "preact";
import { post, reasonOf } from "../api.ts";
import { switchTo, toast } from "../state/inbox.ts";

/** Opens the copy of a sent interview in which its answers are corrected. */
export function CorrectButton({ id, look }: { id: string; look: "button" | "link" }): VNode {
  const correct = (): void => {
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
