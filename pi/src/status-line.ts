import type { Theme } from "@earendil-works/pi-coding-agent";
import { type Component, truncateToWidth, wrapTextWithAnsi } from "@earendil-works/pi-tui";
import type { BridgeMessage } from "./bridge.ts";

const MAX_QUESTION_ROWS = 3;
const INDENT = "   ";

/** The widget above the editor: the waiting question, its options, and the way to the panel. */
export function statusLineWidget(message: BridgeMessage<"statusLine">, theme: Theme): Component {
  const { preview, line, warns } = message;
  return {
    render(width: number): string[] {
      const status = wrapTextWithAnsi(line, Math.max(1, width - 2)).map(
        (row) => ` ${theme.fg(warns ? "warning" : "accent", row)}`,
      );
      const rows = preview ? [...previewRows(preview, width, theme), ...status] : status;
      return rows.map((row) => truncateToWidth(row, width, "…"));
    },
    invalidate(): void {},
  };
}

function previewRows([question, options]: [string, string], width: number, theme: Theme): string[] {
  const wrapped = wrapTextWithAnsi(question, Math.max(1, width - INDENT.length - 1));
  // The last row takes the rest, so that it ends in an ellipsis if that is too long.
  const rest = wrapped.splice(MAX_QUESTION_ROWS - 1).join(" ");
  const rows = (rest ? [...wrapped, rest] : wrapped).map(
    (row, at) => (at === 0 ? ` ${theme.fg("muted", "○")} ` : INDENT) + theme.bold(row),
  );
  return options ? [...rows, INDENT + theme.fg("muted", options)] : rows;
}
