import * as ai from "@earendil-works/pi-ai";
import type { ExtensionAPI, Theme } from "@earendil-works/pi-coding-agent";
import { visibleWidth } from "@earendil-works/pi-tui";
import { viewOf } from "./panel.ts";
import { setup } from "./setup.ts";
import { heading, rows } from "./transcript.ts";

/** Long enough for a request to leave, and less than a model takes to reply. */
const DELAY_MS = 200;

let isArranged = false;

/** While the model thinks over its first request, nobody waits for pi. */
export function rehearseSoon(pi: ExtensionAPI, theme: Theme): void {
  if (!isArranged) setTimeout(() => rehearse(pi, theme), DELAY_MS).unref();
  isArranged = true;
}

/**
 * Has pi do the work that it otherwise does once, with the person waiting, on the way to the first
 * question: compiling its tables of characters, the theme's styles and the tool's validator.
 */
function rehearse(pi: ExtensionAPI, theme: Theme): void {
  try {
    // A pattern is compiled on its second use, and apart for text that fits in Latin-1.
    for (const signs of ["❯✓✗", "·«»"]) visibleWidth(signs);
    rows(() => [heading("ask", "○", theme)], false).render(viewOf(theme).width);
    const tool = pi.getAllTools().find(({ name }) => name === setup.tool.name);
    const call = { type: "toolCall", id: "", name: setup.tool.name } as const;
    if (tool) ai.validateToolArguments(tool, { ...call, arguments: { questions: [], raw: "" } });
  } catch {
    // The first question is then only a little later.
  }
}
