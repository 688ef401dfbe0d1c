import type { VNode } from "preact";
import { save } from "../state/inbox.ts";
import type { InterviewState } from "../state/interview.ts";

export function SaveButton({ interview }: { interview: InterviewState }): VNode {
  return (
    <button
      type="button"
      class="quiet save"
      title="Save a snapshot, without submitting"
      onClick={() => save(interview)}
    >
      Save
    </button>
  );
}
