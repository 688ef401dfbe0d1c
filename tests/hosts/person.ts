// What the person does in Querent's panel and in the hosts' own dialogs.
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

/** Moves the cursor of a host's form or dialog down to an option, and takes it. */
export async function chooseInForm(pane: Pane, option: Option) {
  const cursor = () => [...pane.screen().matchAll(/^\s*[❯›] (?:\d\. )?(.+)/gm)].at(-1)?.[1]?.trim();
  while (cursor() !== option) {
    const before = cursor();
    pane.press("Down");
    await eventually("the cursor to move", () => cursor() !== before);
  }
  pane.press("Enter");
}
