import type { VNode } from "preact";
import { isDevice } from "../device/mode.ts";
import { save } from "../state/inbox.ts";
import type { InterviewState } from "../state/interview.ts";

export function SaveButton({ interview }: { interview: InterviewState }): VNode | null {
  if (isDevice) return null;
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
