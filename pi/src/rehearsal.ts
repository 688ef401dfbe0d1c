import * as ai from "@earendil-works/pi-ai";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import * as agent from "@earendil-works/pi-coding-agent";
import { type TUI, visibleWidth } from "@earendil-works/pi-tui";
import { toJson } from "./bridge.ts";
import { viewOf } from "./panel.ts";
import type { Details } from "./protocol.generated.ts";
import { setup } from "./setup.ts";
import type { Tools } from "./tools.ts";

/** Long enough for a request to leave, and less than a model takes to reply. */
const DELAY_MS = 200;

const SAMPLE = { questions: [{ question: "Which?", options: [{ label: "This" }] }] };
const DETAILS: Details = {
  receipt: null,
  title: "Which?",
  rows: [{ mark: "asked", label: "", text: "Which?" }],
};

let isArranged = false;

/** While the model thinks over its first request, nobody waits for pi. */
export function rehearseSoon(tools: Tools, ctx: ExtensionContext): void {
  if (!isArranged) setTimeout(() => rehearse(tools, ctx), DELAY_MS).unref();
  isArranged = true;
}

/**
 * Takes a sample call through pi's parser, validator, tool row and footer, off screen. Otherwise
 * these are compiled on the way to the first question, with the person waiting.
 */
function rehearse(tools: Tools, ctx: ExtensionContext): void {
  try {
    // A pattern is compiled on its second use, and apart for text that fits in Latin-1.
    for (const signs of ["❯✓✗", "·«»"]) visibleWidth(signs);
    const [tool, raw] = [tools.toolOf(setup.tool), toJson(SAMPLE)];
    const call = { type: "toolCall", id: "", name: tool.name } as const;
    ai.validateToolArguments(tool, { ...call, arguments: { questions: [], raw } });
    const nowhere = { requestRender() {} } as TUI;
    const row = new agent.ToolExecutionComponent(tool.name, "", SAMPLE, {}, tool, nowhere, ctx.cwd);
    row.updateResult({ content: [], details: DETAILS, isError: false }, true);
    row.render(viewOf(ctx.ui.theme).width);
    ctx.getContextUsage();
    new ai.StreamingJsonParser().append(raw);
  } catch {
    // The first question is then only a little later.
  }
}
