// What the person does in Querent's panel and in the hosts' own forms.
import { eventually } from "./eventually.ts";
import type { Pane } from "./home.ts";

export const OPTIONS = ["SQLite", "Postgres", "Redis"] as const;
export type Option = (typeof OPTIONS)[number];

/** The panel's top line is dashed until it takes keys, and then solid. */
const ARMED = /─ [\d:]+ ─/;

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

/** A host's form starts on a row that chooses nothing. */
export async function chooseInForm(pane: Pane, option: Option) {
  for (const row of OPTIONS.slice(0, OPTIONS.indexOf(option) + 1)) {
    pane.press("Down");
    await pane.sees(new RegExp(`[❯›] (\\d\\. )?${row}`));
  }
  pane.press("Enter");
}
