// The extension's entry point: connects pi's events to the tools and the conversation.

import type {
  ExtensionAPI,
  ExtensionContext,
  MessageEndEvent,
} from "@earendil-works/pi-coding-agent";
import { registerCommands, registerCompatCommands } from "./commands.ts";
import { Conversation, type GetConversation } from "./conversation.ts";
import { MESSAGE_HEADINGS } from "./messages.ts";
import { onRunEnd, onSessionSwitch } from "./oh-my-pi.ts";
import type { Details } from "./protocol.generated.ts";
import { hasAsked, unstartedCalls } from "./session-history.ts";
import { Tools } from "./tools.ts";
import { registerMessageRenderers } from "./transcript.ts";

export default function querent(pi: ExtensionAPI): void {
  let conversation: Conversation | undefined;
  const getConversation: GetConversation = (ctx) => {
    conversation ??= new Conversation(pi, ctx, (tool) => tools.setGrillTool(tool, ctx));
    return conversation;
  };
  const tools = new Tools(pi, getConversation);

  const startSession = async (ctx: ExtensionContext): Promise<void> => {
    // Created even if nothing was asked yet, since it must know when the person last typed.
    const current = getConversation(ctx);
    const session = ctx.sessionManager;
    if (!hasAsked(session.getEntries())) return;
    tools.restoreDetails(session.getEntries());
    await tools.refresh(ctx);
    current.resume(unstartedCalls(session.getBranch(), (name) => tools.has(name)));
  };
  const endSession = async (): Promise<void> => {
    const closing = conversation;
    conversation = undefined;
    await closing?.close();
  };

  registerMessageRenderers(pi);
  registerCommands(pi, tools, getConversation);

  pi.on("session_start", (_event, ctx) => {
    registerCompatCommands(pi, tools, getConversation);
    return startSession(ctx);
  });
  pi.on("session_shutdown", endSession);
  onSessionSwitch(pi, (ctx) => endSession().then(() => startSession(ctx)));

  pi.on("input", async ({ source, streamingBehavior }, ctx) => {
    if (source !== "extension") conversation?.onChatMessage(streamingBehavior === "steer");
    // The system prompt lists the tools, and pi writes it before `before_agent_start`.
    await tools.refresh(ctx);
  });
  pi.on("before_agent_start", (_event, ctx) => tools.refresh(ctx));
  pi.on("turn_start", () => conversation?.onTurnStart());
  pi.on("turn_end", (_event, ctx) => tools.refresh(ctx));
  pi.on("message_end", ({ message }) => {
    const ack = querentDetails(message, tools)?.ack;
    if (ack) conversation?.deliveries.acknowledge(ack);
  });
  onRunEnd(pi, () => conversation?.onRunEnd());
}

/** The details of a tool result or a custom message, if it is one of Querent's. */
function querentDetails(message: MessageEndEvent["message"], tools: Tools): Details | undefined {
  if (message.role === "toolResult" && tools.has(message.toolName)) {
    return tools.detailsOf(message.toolCallId, message.details);
  }
  if (message.role === "custom" && MESSAGE_HEADINGS.has(message.customType)) {
    return message.details as Details | undefined;
  }
  return undefined;
}
