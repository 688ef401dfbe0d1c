import type { ExtensionAPI, RegisteredCommand } from "@earendil-works/pi-coding-agent";
import type { GetConversation } from "./conversation.ts";
import { reopenInterview } from "./ended.ts";
import { runGrillCommand } from "./grill.ts";
import { textParts } from "./messages.ts";
import { showSettingsMenu } from "./settings-menu.ts";
import type { Tools } from "./tools.ts";

type Command = Pick<RegisteredCommand, "description" | "handler">;

export function registerCommands(
  pi: ExtensionAPI,
  tools: Tools,
  getConversation: GetConversation,
): void {
  pi.registerCommand("questions", {
    description: "Show the questions that are waiting, or reopen cancelled ones",
    handler: (id, ctx) => reopenInterview(ctx, getConversation(ctx), id, false),
  });
  pi.registerCommand("amend", {
    description: "Correct answers that you have sent",
    handler: (id, ctx) => reopenInterview(ctx, getConversation(ctx), id, true),
  });
  pi.registerCommand("querent", settingsCommand(tools));
  pi.registerCommand("grill-stop", {
    description: "Close the design interview without a plan",
    handler: async (_args, ctx) => getConversation(ctx).sendCommand("stopGrill"),
  });
}

/**
 * Registers the commands of the extensions that Querent replaces, except those that an installed
 * extension still has. Call it once every extension has loaded.
 */
export function registerCompatCommands(
  pi: ExtensionAPI,
  tools: Tools,
  getConversation: GetConversation,
): void {
  const commands: Record<string, Command> = {
    "settings-ask-user-question": settingsCommand(tools),
    "ask-user-demo": {
      description: "Try a sample questionnaire; its result goes into the editor",
      async handler(_args, ctx) {
        const conversation = getConversation(ctx);
        const { content } = await conversation.demo();
        if (!conversation.isClosed) ctx.ui.setEditorText(textParts(content).join("\n"));
      },
    },
    grill: {
      description: "Be interviewed about an idea, and end with a plan",
      handler: (idea, ctx) => runGrillCommand(pi, ctx, getConversation(ctx), idea),
    },
    "grill-panel": toggleCommand(getConversation),
  };
  const taken = new Set(pi.getCommands().map(({ name }) => name));
  for (const [name, command] of Object.entries(commands)) {
    if (!taken.has(name)) pi.registerCommand(name, command);
  }
}

function toggleCommand(getConversation: GetConversation): Command {
  return {
    description: "Show the questions that are waiting",
    handler: async (_args, ctx) => getConversation(ctx).sendCommand("toggle"),
  };
}

function settingsCommand(tools: Tools): Command {
  return {
    description: "Change Querent's settings",
    async handler(_args, ctx) {
      await showSettingsMenu(ctx);
      await tools.refresh(ctx);
    },
  };
}
