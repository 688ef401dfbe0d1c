import type {
  ExtensionAPI,
  ExtensionContext,
  RegisteredCommand,
} from "@earendil-works/pi-coding-agent";
import { Box } from "@earendil-works/pi-tui";
import { Conversation, MESSAGE_TYPE } from "./conversation.ts";
import { hasAsked, unstartedCalls } from "./history.ts";
import { settingsMenu } from "./menu.ts";
import type { Details } from "./protocol.generated.ts";
import { Tools } from "./tools.ts";
import { heading, outcome, rows, textsOf } from "./transcript.ts";

type Command = Pick<RegisteredCommand, "description" | "handler">;

export default function querent(pi: ExtensionAPI): void {
  let conversation: Conversation | undefined;
  const conversationOf = (ctx: ExtensionContext): Conversation => {
    conversation ??= new Conversation(pi, ctx);
    return conversation;
  };
  const tools = new Tools(pi, conversationOf);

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

  const menu: Command = {
    description: "Change Querent's settings",
    async handler(_args, ctx) {
      await settingsMenu(ctx);
      await tools.refresh(ctx);
    },
  };
  const demo: Command = {
    description: "Try a sample questionnaire; its result goes into the editor",
    async handler(_args, ctx) {
      const { content } = await conversationOf(ctx).demo();
      if (conversation) ctx.ui.setEditorText(textsOf(content).join("\n"));
    },
  };
  pi.registerCommand("querent", menu);

  pi.on("session_start", async (_event, ctx) => {
    // The replaced tools' commands stay theirs while they are installed.
    for (const [name, command] of Object.entries({
      "settings-ask-user-question": menu,
      "ask-user-demo": demo,
    })) {
      if (!pi.getCommands().some((other) => other.name === name)) pi.registerCommand(name, command);
    }
    const [started, session] = [conversationOf(ctx), ctx.sessionManager];
    if (!hasAsked(session.getEntries())) return;
    tools.recall(session.getEntries());
    await tools.refresh(ctx);
    started.resume(unstartedCalls(session.getBranch(), (name) => tools.has(name)));
  });
  pi.on("before_agent_start", (_event, ctx) => tools.refresh(ctx));
  pi.on("turn_end", (_event, ctx) => tools.refresh(ctx));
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
    const ended =
      message.role === "toolResult"
        ? tools.has(message.toolName) && tools.detailsOf(message.toolCallId, message.details)?.ended
        : message.role === "custom" &&
          message.customType === MESSAGE_TYPE &&
          (message.details as Details | undefined)?.ended;
    if (ended) conversation?.delivered(ended);
  });
}
