import * as ai from "@earendil-works/pi-ai";
import type { ExtensionContext, ExtensionUIContext } from "@earendil-works/pi-coding-agent";
import * as agent from "@earendil-works/pi-coding-agent";
import type { TUI } from "@earendil-works/pi-tui";
import { toJson } from "./bridge.ts";
import { Panel, viewOf } from "./panel.ts";
import type { Details } from "./protocol.generated.ts";
import { setup } from "./setup.ts";
import type { Tools } from "./tools.ts";

/** Long enough for a request to leave, and less than a model takes to reply. */
const DELAY_MS = 200;

/** A pattern is compiled on its second use. */
const ROUNDS = 2;

const QUESTION = { question: "Which?", options: [{ label: "This" }, { label: "That" }] };
const SAMPLE = { questions: [QUESTION, QUESTION] };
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
 * Runs a sample call through the parts of a real one that can run off screen. Otherwise that code
 * is compiled on the way to the first question, with the person waiting.
 */
function rehearse(tools: Tools, ctx: ExtensionContext): void {
  try {
    for (let round = 0; round < ROUNDS; round++) {
      rehearseCall(tools, ctx);
      rehearsePanel(ctx.ui, round);
    }
    // pi's footer and a new bridge ask for these.
    ctx.getContextUsage();
    ctx.ui.getEditorText();
  } catch {
    // The first question is then only a little later.
  }
}

/** pi's validator, tool row and parser. */
function rehearseCall(tools: Tools, ctx: ExtensionContext): void {
  const [tool, raw] = [tools.toolOf(setup.tool), toJson(SAMPLE)];
  const call = { type: "toolCall", id: "", name: tool.name } as const;
  ai.validateToolArguments(tool, { ...call, arguments: { questions: [], raw } });
  const nowhere = { requestRender() {} } as TUI;
  const row = new agent.ToolExecutionComponent(tool.name, "", SAMPLE, {}, tool, nowhere, ctx.cwd);
  row.updateResult({ content: [], details: DETAILS, isError: false }, true);
  row.render(viewOf(ctx.ui.theme).width);
  const parser = new ai.StreamingJsonParser();
  parser.append(raw);
  parser.snapshot();
}

function rehearsePanel({ theme }: ExtensionUIContext, round: number): void {
  const offScreen = { theme, custom: async () => {} } as unknown as ExtensionUIContext;
  const panel = new Panel(offScreen, undefined, toJson);
  // A pattern is compiled apart for text that fits in Latin-1, and pi measures a line only once.
  panel.draw(["❯ ✓ ✗ ─", "· « »"].map((signs) => theme.fg("accent", `${signs} Which? ${round}`)));
  panel.render(viewOf(theme).width);
}
