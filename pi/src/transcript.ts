import type { AgentToolResult, Theme, ThemeColor } from "@earendil-works/pi-coding-agent";
import { type Component, truncateToWidth, wrapTextWithAnsi } from "@earendil-works/pi-tui";
import type { Details, Mark, Row } from "./protocol.generated.ts";

const MOST_ROWS_COLLAPSED = 8;

const MARKS: Record<Mark, [sign: string, colour: ThemeColor]> = {
  asked: ["○", "muted"],
  answered: ["✓", "success"],
  other: ["–", "muted"],
  problem: ["✗", "error"],
};

/** A component of one line for each of `lines`, or of all their text when `expanded`. */
export function rows(lines: () => string[], expanded: boolean): Component {
  let cache: { width: number; lines: string[] } | undefined;
  return {
    render(width: number): string[] {
      if (cache?.width !== width) {
        const fit = (line: string): string[] =>
          expanded ? wrapTextWithAnsi(line, width) : [truncateToWidth(line, width, "…")];
        cache = { width, lines: lines().flatMap(fit) };
      }
      return cache.lines;
    },
    invalidate(): void {
      cache = undefined;
    },
  };
}

export function heading(verb: string, title: string | undefined, theme: Theme): string {
  return `${theme.fg("toolTitle", theme.bold(verb))} ${theme.fg("muted", title ?? "")}`;
}

export function outcome(details: Details, expanded: boolean, theme: Theme): string[] {
  const shown = expanded ? details.rows : details.rows.slice(0, MOST_ROWS_COLLAPSED);
  const line = ({ mark, label, text }: Row): string => {
    const [sign, colour] = MARKS[mark] ?? MARKS.other;
    const lead = /[?？:]$/.test(label) ? label : `${label}:`;
    return `${theme.fg(colour, sign)} ${label && theme.fg("muted", `${lead} `)}${text}`;
  };
  const hidden = details.rows.length - shown.length;
  return [...shown.map(line), ...(hidden > 0 ? [theme.fg("muted", `… ${hidden} more`)] : [])];
}

export function textsOf(content: AgentToolResult<unknown>["content"]): string[] {
  return content.flatMap((part) => (part.type === "text" ? [part.text] : []));
}
