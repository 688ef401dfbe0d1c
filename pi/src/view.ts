import type { Theme } from "@earendil-works/pi-coding-agent";
import { CURSOR_MARKER, type KeybindingsManager } from "@earendil-works/pi-tui";
import { renderFakeCursor } from "./oh-my-pi.ts";
import type { View } from "./protocol.generated.ts";

/** The rows that pi's footer and spacing usually take. */
const DEFAULT_RESERVED_ROWS = 3;

/** The size, the colours and the keys that the bridge gives the panel. */
export function describeView(
  theme: Theme,
  width: number = process.stdout.columns ?? 80,
  terminalRows: number = process.stdout.rows ?? 24,
  reservedRows: number = DEFAULT_RESERVED_ROWS,
  keybindings?: KeybindingsManager,
): View {
  // Where there is room, the end of the conversation stays in sight above the panel.
  const transcriptRows = terminalRows >= 20 ? Math.floor(terminalRows / 6) : 1;
  return {
    width,
    height: Math.max(3, terminalRows - reservedRows - transcriptRows),
    fullHeight: Math.max(3, terminalRows - reservedRows),
    keys: changedKeys(keybindings),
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

/** What the person has bound in `keybindings.json`. oh-my-pi may not say. */
function changedKeys(keybindings: KeybindingsManager | undefined): View["keys"] {
  const changed = Object.entries(keybindings?.getUserBindings?.() ?? {});
  const isText = (key: unknown): boolean => typeof key === "string";
  return Object.fromEntries(
    changed.map(([name, keys]) => [name, [keys ?? []].flat().filter(isText)]),
  );
}

/** The escape codes before and after the character under the caret. */
function caretCodes(): [string, string] {
  const [before = "", after = ""] = renderFakeCursor("\0").split("\0");
  return [CURSOR_MARKER + before, after];
}
