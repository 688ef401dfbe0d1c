import type { ExtensionAPI, ToolDefinition } from "@earendil-works/pi-coding-agent";
import { Box } from "@earendil-works/pi-tui";
import { toJson } from "./bridge.ts";
import { Conversation, MESSAGE_TYPE } from "./conversation.ts";
import type { Details } from "./protocol.generated.ts";
import { setup } from "./setup.ts";
import { heading, outcome, rows } from "./transcript.ts";

type Tool = ToolDefinition<ToolDefinition["parameters"], Details | undefined, { title?: string }>;

export default function querent(pi: ExtensionAPI): void {
  let conversation: Conversation | undefined;

  const tool: Tool = {
    ...setup.tool,
    label: "Ask",
    exposure: "model-only",
    executionMode: "sequential",
    // pi would refuse or reshape what does not fit the small schema; the bridge reads it instead.
    prepareArguments: (args) => ({ questions: [], raw: toJson(args ?? {}) }),
    execute(_id, params, signal, onUpdate, ctx) {
      conversation ??= new Conversation(pi, ctx);
      const { raw } = params as { raw: string };
      return conversation.ask(raw, signal, (details) => onUpdate?.({ content: [], details }));
    },
    renderCall: (_args, theme, { state, expanded }) =>
      rows(() => [heading("ask", state.title, theme)], expanded),
    renderResult({ content, details }, { expanded }, theme, { state }) {
      state.title = details?.title;
      if (details?.rows) return rows(() => outcome(details, expanded, theme), expanded);
      const texts = content.flatMap((part) => (part.type === "text" ? [part.text] : []));
      return rows(() => texts.map((text) => theme.fg("error", text)), true);
    },
  };
  pi.registerTool(tool);

  pi.registerMessageRenderer<Details>(MESSAGE_TYPE, ({ details }, { expanded }, theme) => {
    if (!details) return undefined;
    const box = new Box(1, 1, (text) => theme.bg("toolSuccessBg", text));
    const lines = (): string[] => [
      heading("answers", details.title, theme),
      ...outcome(details, expanded, theme),
    ];
    box.addChild(rows(lines, expanded));
    return box;
  });

  pi.registerCommand("questions", {
    description: "Show the questions that are waiting",
    handler: async () => conversation?.toggle(),
  });

  pi.on("session_start", (_event, ctx) => {
    conversation ??= new Conversation(pi, ctx);
    conversation.resume();
  });
  pi.on("session_shutdown", async () => {
    const closing = conversation;
    conversation = undefined;
    await closing?.close();
  });
  pi.on("input", ({ source, streamingBehavior }) => {
    if (source !== "extension") conversation?.chatSent(streamingBehavior === "steer");
  });
  pi.on("turn_start", () => conversation?.turnStarted());
  pi.on("agent_settled", () => conversation?.runEnded());
  pi.on("message_end", ({ message }) => {
    const isOurs =
      (message.role === "toolResult" && message.toolName === setup.tool.name) ||
      (message.role === "custom" && message.customType === MESSAGE_TYPE);
    const ended = isOurs && (message.details as Details | undefined)?.ended;
    if (ended) conversation?.delivered(ended);
  });
}
