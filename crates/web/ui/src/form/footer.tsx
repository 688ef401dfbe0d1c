import { signal } from "@preact/signals";
import type { VNode } from "preact";
import { isStalled } from "../api.ts";
import { connectionError } from "../state/inbox.ts";
import type { InterviewState } from "../state/interview.ts";
import { appearance } from "../theme.ts";
import { chordLabel } from "./keyboard.ts";

/** What went wrong with the whole, and where that leaves the person's changes. */
export function Warning({ interview }: { interview: InterviewState }): VNode {
  const isUnsaved = interview.outbox.edits.value.length > 0;
  const saveError =
    interview.saveError.value ??
    connectionError.value ??
    (isStalled.value ? "Waiting for the server to respond." : "");
  const place = interview.outbox.isKept.value ? "in this browser" : "only while this page is open";
  const reassurance = isUnsaved
    ? `Your changes are kept ${place}.`
    : "Your changes so far are saved.";
  const problem = interview.remarks.value.get(null)?.text;
  const refused =
    interview.refused.texts.value.length > 0 && "Unsaved words are at the top of the page.";
  return (
    <p class="warning" role="alert">
      {[problem, refused, saveError, saveError && reassurance].filter(Boolean).join(" ")}
    </p>
  );
}

/** Set while the focus is in something that has keys of its own. */
export const ownShortcuts = signal<string[][] | undefined>(undefined);

export function Shortcuts({
  interview,
  shortcuts,
}: {
  interview: InterviewState;
  shortcuts: string[][];
}): VNode {
  const ask = interview.assist.hasModel.value ? ["→", "ask"] : [];
  const theme = [chordLabel(appearance.value?.toggleKey ?? ""), "theme"];
  return (
    <ul class="shortcuts" aria-label="Shortcuts">
      {(ownShortcuts.value ?? [...shortcuts, ask, theme]).map(
        ([keys, meaning]) =>
          keys && (
            <li key={meaning}>
              <kbd>{keys}</kbd> {meaning}
            </li>
          ),
      )}
    </ul>
  );
}
