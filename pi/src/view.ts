import type { Theme } from "@earendil-works/pi-coding-agent";
import { CURSOR_MARKER } from "@earendil-works/pi-tui";
import { renderFakeCursor } from "./oh-my-pi.ts";
import type { View } from "./protocol.generated.ts";

/** The rows that pi's footer and spacing usually take. */
const DEFAULT_RESERVED_ROWS = 3;

/** The size and the colours that the bridge draws the panel in. */
export function describeView(
  theme: Theme,
  width: number = process.stdout.columns ?? 80,
  terminalRows: number = process.stdout.rows ?? 24,
  reservedRows: number = DEFAULT_RESERVED_ROWS,
): View {
  // Where there is room, the end of the conversation stays in sight above the panel.
  const transcriptRows = terminalRows >= 20 ? Math.floor(terminalRows / 6) : 1;
  return {
    width,
    height: Math.max(3, terminalRows - reservedRows - transcriptRows),
    fullHeight: Math.max(3, terminalRows - reservedRows),
    theme: {
      muted: theme.getFgAnsi("muted"),
      border: theme.getFgAnsi("borderMuted"),
      accent: theme.getFgAnsi("accent"),
      success: theme.getFgAnsi("success"),
      warning: theme.getFgAnsi("warning"),
      error: theme.getFgAnsi("error"),
      code: theme.getFgAnsi("mdCode"),
      caret: caretCodes(),
    },
  };
}

/** The escape codes before and after the character under the caret. */
function caretCodes(): [string, string] {
  const [before = "", after = ""] = renderFakeCursor("\0").split("\0");
  return [CURSOR_MARKER + before, after];
}
