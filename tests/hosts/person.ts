// What the person does in Querent's panel and in the hosts' own forms.
import { eventually, repeatUntil } from "./eventually.ts";
import type { Pane } from "./home.ts";

export const OPTIONS = ["SQLite", "Postgres", "Redis"] as const;
export type Option = (typeof OPTIONS)[number];

/** The panel's top line is dashed until it takes keys, and then solid. */
export const ARMED = /─ [\d:]+ ─/;

export async function chooseInPanel(panel: Pane, question: string, option: Option) {
  await eventually(`the panel to take keys for "${question}"`, () => {
    const screen = panel.screen();
    return screen.includes(question) && screen.includes(option) && ARMED.test(screen);
  });
  const number = OPTIONS.indexOf(option) + 1;
  panel.press(String(number));
  await panel.sees(`❯ ${number}. ${option}`);
  panel.press("Enter");
}

const cursorOn = (row: string) => new RegExp(`[❯›] (\\d\\. |◯ )?${row}`);

/** Claude Code's form has a field that unfolds and a button; the others' are just a list. */
export async function chooseInForm(pane: Pane, option: Option, isFolded: boolean) {
  const firstRow = cursorOn("\\(move down to your answer\\)");
  if (isFolded) {
    await repeatUntil(
      "the field to unfold",
      () => pane.press("Right"),
      () => pane.shows(firstRow),
    );
  }
  await pane.sees(firstRow);
  for (const row of OPTIONS.slice(0, OPTIONS.indexOf(option) + 1)) {
    pane.press("Down");
    await pane.sees(cursorOn(row));
  }
  if (isFolded) {
    pane.press("Space");
    await pane.sees(`▸ ${option}`);
    pane.press("Enter");
    await pane.sees(cursorOn("Accept"));
  }
  pane.press("Enter");
}

/** Codex's second form, for a lone question. */
export async function confirmInForm(pane: Pane) {
  await pane.sees("Send it");
  for (const row of ["Back", "Send it"]) {
    pane.press("Down");
    await pane.sees(cursorOn(row));
  }
  pane.press("Enter");
}
