import { statSync } from "node:fs";
import type {
  ExtensionAPI,
  ExtensionContext,
  SessionEntry,
  ToolDefinition,
} from "@earendil-works/pi-coding-agent";
import { runQuerent, toJson } from "./bridge.ts";
import type { Conversation } from "./conversation.ts";
import { isOhMyPi, OH_MY_PI_TOOL } from "./host.ts";
import type { Details } from "./protocol.generated.ts";
import { type Definition, setup } from "./setup.ts";
import { heading, outcome, rows, textsOf } from "./transcript.ts";

/** A replaced tool's details have no place for our rows, so these are a session entry beside them. */
const ROWS_ENTRY = "querent-rows";

type Tool = ToolDefinition<ToolDefinition["parameters"], unknown, { title?: string }>;

interface Offer {
  tools: Definition[];
  /** The settings files that decide it. */
  files: string[];
}

/** The tools that the settings turn on, as far as their names are free. */
export class Tools {
  private readonly pi: ExtensionAPI;
  private readonly conversationOf: (ctx: ExtensionContext) => Conversation;
  /** pi cannot forget a tool, so one that is turned off stays here. */
  private readonly registered = new Map<string, { described: string; isOn: boolean }>();
  private readonly rowsByCall = new Map<string, Details>();
  private offered: Definition[] = [setup.tool];
  private grill: Definition | null = null;
  private seen: { files: string[]; stamp: string } | undefined;

  constructor(pi: ExtensionAPI, conversationOf: (ctx: ExtensionContext) => Conversation) {
    this.pi = pi;
    this.conversationOf = conversationOf;
    this.register(setup.tool);
  }

  has(name: string): boolean {
    return this.registered.has(name);
  }

  /** Catches up with the settings. After the first time, it runs a process only if they changed. */
  async refresh(ctx: ExtensionContext): Promise<void> {
    if (this.seen && this.seen.stamp === stampOf(this.seen.files)) return;
    let offer: Offer;
    try {
      offer = JSON.parse((await runQuerent(["bridge", "--tools"], ctx.cwd)).stdout);
    } catch {
      // A call will fail for the same reason, and give it.
      return;
    }
    this.seen = { files: offer.files, stamp: stampOf(offer.files) };
    this.offered = offer.tools;
    this.apply(ctx);
  }

  /** `grill_ask` is on only while a design interview runs. */
  setGrill(tool: Definition | null, ctx: ExtensionContext): void {
    if (!tool && !this.grill) return;
    this.grill = tool;
    this.apply(ctx);
  }

  recall(entries: SessionEntry[]): void {
    for (const entry of entries) {
      if (entry.type !== "custom" || entry.customType !== ROWS_ENTRY) continue;
      const { call, details } = entry.data as { call: string; details: Details };
      this.rowsByCall.set(call, details);
    }
  }

  /** Our own details of a call, given those that pi has. */
  detailsOf(call: string, given: unknown): Details | undefined {
    const own = given as Details | undefined;
    return own?.rows ? own : this.rowsByCall.get(call);
  }

  toolOf(definition: Definition): Tool {
    const placeholder = definition.name === "interview" ? "" : [];
    const tool: Tool = {
      ...definition,
      label: "Ask",
      exposure: "model-only",
      executionMode: "sequential",
      // pi would refuse or reshape what does not fit the schema; the bridge reads it instead.
      prepareArguments: (args) => ({ questions: placeholder, raw: toJson(args ?? {}) }),
      execute: async (call, params, signal, onUpdate, ctx) => {
        const raw = isOhMyPi(this.pi) ? toJson(params) : (params as { raw: string }).raw;
        const update = (details: Details): void => onUpdate?.({ content: [], details });
        const { shaped, ...result } = await this.conversationOf(ctx).ask(
          definition.name,
          raw,
          signal,
          update,
        );
        if (!shaped || !result.details) return result;
        if (isOhMyPi(this.pi)) return { ...result, details: { ...shaped, ...result.details } };
        this.rowsByCall.set(call, result.details);
        this.pi.appendEntry(ROWS_ENTRY, { call, details: result.details });
        return { ...result, details: shaped };
      },
      renderCall: (_args, theme, { state, expanded }) =>
        rows(() => [heading("ask", state.title, theme)], expanded),
      renderResult: (result, { expanded }, theme, { state, toolCallId, isError }) => {
        const details = this.detailsOf(toolCallId, result.details);
        state.title = details?.title;
        if (details) return rows(() => outcome(details, expanded, theme), expanded);
        const paint = (text: string): string => theme.fg(isError ? "error" : "muted", text);
        return rows(() => textsOf(result.content).map(paint), true);
      },
    };
    if (!isOhMyPi(this.pi)) return tool;
    // Its renderers are told neither which call they draw nor what another has drawn.
    const { renderCall: _, ...portable } = tool;
    return {
      ...portable,
      ...OH_MY_PI_TOOL,
      renderResult: ({ details, content }, { expanded }, theme) => {
        const own = details as Details | undefined;
        return rows(() => (own?.rows ? outcome(own, expanded, theme) : textsOf(content)), expanded);
      },
    };
  }

  private apply(ctx: ExtensionContext): void {
    const wanted = this.grill ? [...this.offered, this.grill] : this.offered;
    const taken = new Set(this.pi.getAllTools().map(({ name }) => name));
    for (const tool of wanted) {
      if (this.has(tool.name) || !taken.has(tool.name)) this.register(tool);
      else
        ctx.ui.notify(
          `Querent: another extension has the tool ${tool.name}, so it is left alone. Remove that extension to let Querent answer it.`,
          "warning",
        );
    }
    for (const [name, tool] of this.registered) {
      const isOn = wanted.some((offered) => offered.name === name);
      if (isOn === tool.isOn) continue;
      tool.isOn = isOn;
      const others = this.pi.getActiveTools().filter((active) => active !== name);
      this.pi.setActiveTools(isOn ? [...others, name] : others);
    }
  }

  private register(definition: Definition): void {
    const [known, described] = [this.registered.get(definition.name), JSON.stringify(definition)];
    if (known?.described === described) return;
    this.registered.set(definition.name, { described, isOn: known?.isOn ?? true });
    this.pi.registerTool(this.toolOf(definition));
  }
}

function stampOf(files: string[]): string {
  const stamp = (file: string): string => {
    try {
      const { ino, size, mtimeMs } = statSync(file);
      return `${ino} ${size} ${mtimeMs}`;
    } catch {
      return "";
    }
  };
  return files.map(stamp).join();
}
