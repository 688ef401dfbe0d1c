// How calls and answers look in pi's transcript.

import type { ExtensionAPI, Theme, ThemeColor } from "@earendil-works/pi-coding-agent";
import {
  Box,
  type Component,
  truncateToWidth,
  visibleWidth,
  wrapTextWithAnsi,
} from "@earendil-works/pi-tui";
import { MESSAGE_HEADINGS } from "./messages.ts";
import type { Details, Mark, Row } from "./protocol.generated.ts";

const MAX_COLLAPSED_ROWS = 8;

/** A label gives way to its answer, down to this share of the row. */
const LEAST_LABEL_SHARE = 0.3;

const MARKS: Record<Mark, [symbol: string, colour: ThemeColor]> = {
  asked: ["○", "muted"],
  answered: ["✓", "success"],
  other: ["–", "muted"],
  problem: ["✗", "error"],
};

export function registerMessageRenderers(pi: ExtensionAPI): void {
  for (const [customType, heading] of MESSAGE_HEADINGS) {
    pi.registerMessageRenderer<Details>(customType, ({ details }, { expanded }, theme) => {
      if (!details?.rows) return undefined;
      const box = new Box(1, 1, (text) => theme.bg("toolSuccessBg", text));
      const getLines = (width: number): string[] => [
        headingLine(heading, details.title, theme),
        ...detailLines(details, expanded, theme, width),
      ];
      box.addChild(linesComponent(getLines, expanded));
      return box;
    });
  }
}

/** Shows lines, wrapped if `wraps` and otherwise truncated. They are rebuilt on a theme change. */
export function linesComponent(getLines: (width: number) => string[], wraps: boolean): Component {
  let cache: { width: number; lines: string[] } | undefined;
  return {
    render(width: number): string[] {
      if (cache?.width !== width) {
        const fit = (line: string): string[] =>
          wraps ? wrapTextWithAnsi(line, width) : [truncateToWidth(line, width, "…")];
        cache = { width, lines: getLines(width).flatMap(fit) };
      }
      return cache.lines;
    },
    invalidate(): void {
      cache = undefined;
    },
  };
}

export function headingLine(heading: string, title: string | undefined, theme: Theme): string {
  return `${theme.fg("toolTitle", theme.bold(heading))} ${theme.fg("muted", title ?? "")}`;
}

/** One line for each question, answer or problem, such as "✓ Which colour? Green". */
export function detailLines(
  details: Details,
  expanded: boolean,
  theme: Theme,
  width: number,
): string[] {
  const shown = expanded ? details.rows : details.rows.slice(0, MAX_COLLAPSED_ROWS);
  const toLine = ({ mark, label, text }: Row): string => {
    // A session that another version wrote may have a mark that this one does not know.
    const [symbol, colour] = MARKS[mark] ?? MARKS.other;
    const whole = /[?？:]$/.test(label) ? label : `${label}:`;
    const room = Math.max(width - visibleWidth(`${symbol}  ${text}`), width * LEAST_LABEL_SHARE);
    const prefix = expanded ? whole : shorten(whole, Math.floor(room));
    return `${theme.fg(colour, symbol)} ${label && theme.fg("muted", `${prefix} `)}${text}`;
  };
  const hidden = details.rows.length - shown.length;
  return [...shown.map(toLine), ...(hidden > 0 ? [theme.fg("muted", `… ${hidden} more`)] : [])];
}

/** pi ends text that it truncates with a reset, which would also end the row's background. */
function shorten(text: string, width: number): string {
  return truncateToWidth(text, width, "…").replaceAll("\x1b[0m", "");
}
