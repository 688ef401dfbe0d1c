import type {
  ExtensionAPI,
  ExtensionContext,
  RegisteredCommand,
} from "@earendil-works/pi-coding-agent";
import type { Conversation } from "./conversation.ts";
import { grill } from "./grill.ts";
import { settingsMenu } from "./menu.ts";
import type { Tools } from "./tools.ts";
import { textsOf } from "./transcript.ts";

type Command = Pick<RegisteredCommand, "description" | "handler">;

/** Registers Querent's own commands, and returns those that have a replaced tool's name. */
export function registerCommands(
  pi: ExtensionAPI,
  tools: Tools,
  conversationOf: (ctx: ExtensionContext) => Conversation,
): Record<string, Command> {
  const toggle: Command = {
    description: "Show the questions that are waiting",
    handler: async (_args, ctx) => conversationOf(ctx).command("toggle"),
  };
  const menu: Command = {
    description: "Change Querent's settings",
    async handler(_args, ctx) {
      await settingsMenu(ctx);
      await tools.refresh(ctx);
    },
  };
  pi.registerCommand("questions", toggle);
  pi.registerCommand("querent", menu);
  pi.registerCommand("grill-stop", {
    description: "Close the design interview without a plan",
    handler: async (_args, ctx) => conversationOf(ctx).command("stopGrill"),
  });
  return {
    "settings-ask-user-question": menu,
    "ask-user-demo": {
      description: "Try a sample questionnaire; its result goes into the editor",
      async handler(_args, ctx) {
        const conversation = conversationOf(ctx);
        const { content } = await conversation.demo();
        if (!conversation.isClosed) ctx.ui.setEditorText(textsOf(content).join("\n"));
      },
    },
    grill: {
      description: "Be interviewed about an idea, and end with a plan",
      handler: (idea, ctx) => grill(pi, ctx, conversationOf(ctx), idea),
    },
    "grill-panel": toggle,
  };
}
