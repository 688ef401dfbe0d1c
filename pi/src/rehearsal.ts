import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { visibleWidth } from "@earendil-works/pi-tui";
import { setup } from "./setup.ts";

let isDone = false;

/**
 * Has pi do the work that it otherwise does once, with the person waiting, on the way to the first
 * question: compiling its table of emoji, which takes two dingbats, and the tool's validator.
 */
export async function rehearse(pi: ExtensionAPI): Promise<void> {
  if (isDone) return;
  isDone = true;
  visibleWidth("❯✓✗");
  try {
    const { validateToolArguments } = await import("@earendil-works/pi-ai");
    const tool = pi.getAllTools().find(({ name }) => name === setup.tool.name);
    const call = { type: "toolCall", id: "", name: setup.tool.name } as const;
    if (tool) validateToolArguments(tool, { ...call, arguments: { questions: [], raw: "" } });
  } catch {
    // The first question is then only a little later.
  }
}
