import * as ai from "@earendil-works/pi-ai";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { visibleWidth } from "@earendil-works/pi-tui";
import { setup } from "./setup.ts";

/** Long enough for a request to leave, and less than a model takes to reply. */
const DELAY_MS = 200;

let isArranged = false;

/** While the model thinks over its first request, nobody waits for pi. */
export function rehearseSoon(pi: ExtensionAPI): void {
  if (!isArranged) setTimeout(() => rehearse(pi), DELAY_MS).unref();
  isArranged = true;
}

/**
 * Has pi do the work that it otherwise does once, with the person waiting, on the way to the first
 * question: compiling its table of emoji, which takes two dingbats, and the tool's validator.
 */
function rehearse(pi: ExtensionAPI): void {
  visibleWidth("❯✓✗");
  try {
    const tool = pi.getAllTools().find(({ name }) => name === setup.tool.name);
    const call = { type: "toolCall", id: "", name: setup.tool.name } as const;
    if (tool) ai.validateToolArguments(tool, { ...call, arguments: { questions: [], raw: "" } });
  } catch {
    // The first question is then only a little later.
  }
}
