import { statSync } from "node:fs";
import type {
  ExtensionAPI,
  ExtensionContext,
  SessionEntry,
  ToolDefinition,
} from "@earendil-works/pi-coding-agent";
import { runQuerent } from "./cli.ts";
import type { GetConversation } from "./conversation.ts";
import { toJson } from "./json.ts";
import { textParts } from "./messages.ts";
import { isOhMyPi, OH_MY_PI_TOOL_OPTIONS } from "./oh-my-pi.ts";
import type { Details } from "./protocol.generated.ts";
import { setup, type ToolSpec } from "./setup.ts";
import { detailLines, headingLine, linesComponent } from "./transcript.ts";

/**
 * The result of a replaced tool must keep that tool's `details`, so Querent's own are saved in a
 * session entry of this type.
 */
const DETAILS_ENTRY = "querent-rows";

type Tool = ToolDefinition<ToolDefinition["parameters"], unknown, { title?: string }>;

/** What `querent bridge --tools` prints. */
interface ToolSettings {
  tools: ToolSpec[];
  /** The settings files that decide which tools are on. */
  files: string[];
}

/** Keeps the tools that pi offers to the model in step with Querent's settings. */
export class Tools {
  private readonly pi: ExtensionAPI;
  private readonly getConversation: GetConversation;
  /** pi cannot unregister a tool, so one that is turned off stays here as inactive. */
  private readonly registered = new Map<string, { specJson: string; isActive: boolean }>();
  private readonly detailsByCallId = new Map<string, Details>();
  private configuredTools: ToolSpec[] = [setup.tool];
  private grillTool: ToolSpec | null = null;
  private lastRead: { files: string[]; fingerprint: string } | undefined;

  constructor(pi: ExtensionAPI, getConversation: GetConversation) {
    this.pi = pi;
    this.getConversation = getConversation;
    this.register(setup.tool);
  }

  has(name: string): boolean {
    return this.registered.has(name);
  }

  /** Applies the settings. After the first time, it runs a process only if their files changed. */
  async refresh(ctx: ExtensionContext): Promise<void> {
    if (this.lastRead && this.lastRead.fingerprint === fingerprint(this.lastRead.files)) return;
    let settings: ToolSettings;
    try {
      settings = JSON.parse((await runQuerent(["bridge", "--tools"], ctx.cwd)).stdout);
    } catch {
      // The next turn tries again. If the binary cannot run, the first tool call reports that.
      return;
    }
    this.lastRead = { files: settings.files, fingerprint: fingerprint(settings.files) };
    this.configuredTools = settings.tools;
    this.syncWithPi(ctx);
  }

  /** `grill_ask` is active only while a design interview runs. */
  setGrillTool(tool: ToolSpec | null, ctx: ExtensionContext): void {
    if (!tool && !this.grillTool) return;
    this.grillTool = tool;
    this.syncWithPi(ctx);
  }

  /** Reads the saved details of a resumed session's calls, for its transcript. */
  restoreDetails(entries: SessionEntry[]): void {
    for (const entry of entries) {
      if (entry.type !== "custom" || entry.customType !== DETAILS_ENTRY) continue;
      const { call, details } = entry.data as { call: string; details: Details };
      this.detailsByCallId.set(call, details);
    }
  }

  /** Querent's details of a call: those in its result, or else those that were saved beside it. */
  detailsOf(callId: string, resultDetails: unknown): Details | undefined {
    return isDetails(resultDetails) ? resultDetails : this.detailsByCallId.get(callId);
  }

  private syncWithPi(ctx: ExtensionContext): void {
    const { configuredTools, grillTool } = this;
    const wanted = grillTool ? [...configuredTools, grillTool] : configuredTools;
    const taken = new Set(this.pi.getAllTools().map(({ name }) => name));
    for (const spec of wanted) {
      if (this.has(spec.name) || !taken.has(spec.name)) {
        this.register(spec);
      } else {
        ctx.ui.notify(
          `Querent: another extension has the tool ${spec.name}, so it is left alone. Remove that extension to let Querent answer it.`,
          "warning",
        );
      }
    }
    for (const [name, tool] of this.registered) {
      const isActive = wanted.some((spec) => spec.name === name);
      if (isActive === tool.isActive) continue;
      tool.isActive = isActive;
      const others = this.pi.getActiveTools().filter((active) => active !== name);
      this.pi.setActiveTools(isActive ? [...others, name] : others);
    }
  }

  private register(spec: ToolSpec): void {
    const existing = this.registered.get(spec.name);
    const specJson = JSON.stringify(spec);
    if (existing?.specJson === specJson) return;
    this.registered.set(spec.name, { specJson, isActive: existing?.isActive ?? true });
    this.pi.registerTool(isOhMyPi(this.pi) ? this.ohMyPiTool(spec) : this.piTool(spec));
  }

  private piTool(spec: ToolSpec): Tool {
    // pi validates and coerces arguments by the schema, but Querent reads more shapes than that. So
    // the real arguments travel as text in `raw`, beside a `questions` that is always valid.
    const questions = spec.name === "interview" ? "" : [];
    return {
      ...baseTool(spec),
      prepareArguments: (args) => ({ questions, raw: toJson(args ?? {}) }),
      execute: async (callId, params, signal, onUpdate, ctx) => {
        const { compatDetails, ...result } = await this.getConversation(ctx).ask(
          spec.name,
          (params as { raw: string }).raw,
          signal,
          (details) => onUpdate?.({ content: [], details }),
        );
        if (!compatDetails || !result.details) return result;
        this.detailsByCallId.set(callId, result.details);
        this.pi.appendEntry(DETAILS_ENTRY, { call: callId, details: result.details });
        return { ...result, details: compatDetails };
      },
      renderCall: (_args, theme, { state, expanded }) =>
        linesComponent(() => [headingLine("ask", state.title, theme)], expanded),
      renderResult: (result, { expanded }, theme, { state, toolCallId, isError }) => {
        const details = this.detailsOf(toolCallId, result.details);
        state.title = details?.title;
        if (details)
          return linesComponent((width) => detailLines(details, expanded, theme, width), expanded);
        const colour = (text: string): string => theme.fg(isError ? "error" : "muted", text);
        return linesComponent(() => textParts(result.content).map(colour), true);
      },
    };
  }

  /**
   * oh-my-pi passes the arguments as they came. Its renderers get no call id and no shared state, so
   * Querent's details are merged into the result.
   */
  private ohMyPiTool(spec: ToolSpec): Tool {
    return {
      ...baseTool(spec),
      ...OH_MY_PI_TOOL_OPTIONS,
      execute: async (_callId, params, signal, onUpdate, ctx) => {
        const { compatDetails, ...result } = await this.getConversation(ctx).ask(
          spec.name,
          toJson(params),
          signal,
          (details) => onUpdate?.({ content: [], details }),
        );
        return { ...result, details: result.details && { ...compatDetails, ...result.details } };
      },
      renderResult: ({ details, content }, { expanded }, theme) =>
        linesComponent(
          (width) =>
            isDetails(details) ? detailLines(details, expanded, theme, width) : textParts(content),
          expanded,
        ),
    };
  }
}

/** Only the model may call the tool, not a script, and later calls wait for the answer. */
function baseTool(spec: ToolSpec): Omit<Tool, "execute"> {
  return { ...spec, label: "Ask", exposure: "model-only", executionMode: "sequential" };
}

function isDetails(value: unknown): value is Details {
  return Boolean((value as Partial<Details> | undefined)?.rows);
}

/** A string that changes when any of the files does. */
function fingerprint(files: string[]): string {
  const ofFile = (file: string): string => {
    try {
      const { ino, size, mtimeMs } = statSync(file);
      return `${ino} ${size} ${mtimeMs}`;
    } catch {
      // A settings file need not exist, and the binary reports one that it cannot read.
      return "";
    }
  };
  return files.map(ofFile).join();
}
