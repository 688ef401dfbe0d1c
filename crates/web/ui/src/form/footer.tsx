import type { VNode } from "preact";
import { connection } from "../inbox.ts";
import type { Sheet } from "../sheet.ts";
import { appearance } from "../theme.ts";
import { chordLabel } from "./keyboard.ts";

/** What went wrong with the whole, and where that leaves the person's changes. */
export function Warning({ sheet }: { sheet: Sheet }): VNode {
  const isUnsaved = sheet.outbox.edits.value.length > 0;
  const trouble =
    sheet.trouble.value ?? (connection.value === "away" ? "The server cannot be reached." : "");
  const place = sheet.outbox.isKept.value ? "in this browser" : "only while this page is open";
  const keeping = isUnsaved ? `Your changes are kept ${place}.` : "Your changes so far are saved.";
  const problem = sheet.remarks.value.get(null)?.text;
  const declined =
    sheet.declined.texts.value.length > 0 && "Unsaved words are at the top of the page.";
  return (
    <p class="warning" role="alert">
      {[problem, declined, trouble, trouble && keeping].filter(Boolean).join(" ")}
    </p>
  );
}

export function Shortcuts({ sheet, shortcuts }: { sheet: Sheet; shortcuts: string[][] }): VNode {
  const ask = sheet.helper.isOffered.value ? ["→", "ask"] : [];
  const theme = [chordLabel(appearance.value?.toggleKey ?? ""), "theme"];
  return (
    <ul class="shortcuts" aria-label="Shortcuts">
      {[...shortcuts, ask, theme].map(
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
