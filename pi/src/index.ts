import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { Box } from "@earendil-works/pi-tui";
import { registerCommands } from "./commands.ts";
import { Conversation, MESSAGE_TYPE } from "./conversation.ts";
import { GRILL_START } from "./grill.ts";
import { hasAsked, unstartedCalls } from "./history.ts";
import { isOhMyPi } from "./host.ts";
import type { Details } from "./protocol.generated.ts";
import { rehearseSoon } from "./rehearsal.ts";
import { Tools } from "./tools.ts";
import { heading, outcome, rows } from "./transcript.ts";

/** Our custom messages, each with the word that heads its rows. */
const MESSAGES = new Map([
  [MESSAGE_TYPE, "answers"],
  [GRILL_START, "grill"],
  ["grill-answers", "answers"],
  ["grill-note", "note"],
]);

export default function querent(pi: ExtensionAPI): void {
  let conversation: Conversation | undefined;
  const conversationOf = (ctx: ExtensionContext): Conversation => {
    conversation ??= new Conversation(pi, ctx, (tool) => tools.setGrill(tool, ctx));
    return conversation;
  };
  const tools = new Tools(pi, conversationOf);

  for (const [type, word] of MESSAGES) {
    pi.registerMessageRenderer<Details>(type, ({ details }, { expanded }, theme) => {
      if (!details?.rows) return undefined;
      const box = new Box(1, 1, (text) => theme.bg("toolSuccessBg", text));
      const lines = (): string[] => [
        heading(word, details.title, theme),
        ...outcome(details, expanded, theme),
      ];
      box.addChild(rows(lines, expanded));
      return box;
    });
  }

  const borrowedCommands = registerCommands(pi, tools, conversationOf);

  const close = async (): Promise<void> => {
    const closing = conversation;
    conversation = undefined;
    await closing?.close();
  };
  const start = async (ctx: ExtensionContext): Promise<void> => {
    const [started, session] = [conversationOf(ctx), ctx.sessionManager];
    if (!hasAsked(session.getEntries())) return;
    tools.recall(session.getEntries());
    await tools.refresh(ctx);
    started.resume(unstartedCalls(session.getBranch(), (name) => tools.has(name)));
  };

  pi.on("session_start", (_event, ctx) => {
    // The replaced tools' commands stay theirs while they are installed.
    for (const [name, command] of Object.entries(borrowedCommands)) {
      if (!pi.getCommands().some((other) => other.name === name)) pi.registerCommand(name, command);
    }
    return start(ctx);
  });
  pi.on("before_agent_start", (_event, ctx) => tools.refresh(ctx));
  pi.on("before_provider_request", (_event, ctx) => {
    if (ctx.mode === "tui" && !isOhMyPi(pi)) rehearseSoon(tools, ctx);
  });
  pi.on("message_update", ({ assistantMessageEvent: event }, ctx) => {
    const part = event.type === "toolcall_start" && event.partial.content[event.contentIndex];
    if (part && part.type === "toolCall" && tools.has(part.name)) conversationOf(ctx).expectCall();
  });
  pi.on("turn_end", (_event, ctx) => {
    conversation?.turnEnded();
    return tools.refresh(ctx);
  });
  pi.on("session_shutdown", close);
  pi.on("input", async ({ source, streamingBehavior }, ctx) => {
    if (source !== "extension") conversation?.chatSent(streamingBehavior === "steer");
    // By `before_agent_start` the system prompt, with its line for each tool, has been written.
    await tools.refresh(ctx);
  });
  pi.on("turn_start", () => conversation?.turnStarted());
  pi.on("agent_settled", () => conversation?.runEnded());
  if (isOhMyPi(pi)) {
    // It has no `agent_settled`, and keeps an extension loaded from one session to the next.
    pi.on("agent_end", () => conversation?.runEnded());
    const on = pi.on.bind(pi) as (
      event: string,
      run: (_: unknown, ctx: ExtensionContext) => unknown,
    ) => void;
    on("session_switch", (_event, ctx) => close().then(() => start(ctx)));
  }
  pi.on("message_end", ({ message }) => {
    const receipt =
      message.role === "toolResult"
        ? tools.has(message.toolName) &&
          tools.detailsOf(message.toolCallId, message.details)?.receipt
        : message.role === "custom" &&
          MESSAGES.has(message.customType) &&
          (message.details as Details | undefined)?.receipt;
    if (receipt) conversation?.delivered(receipt);
  });
}
