import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Conversation } from "./conversation.ts";
import { GRILL_START_MESSAGE } from "./messages.ts";
import { waitUntilToolIsActive } from "./oh-my-pi.ts";

/** `/grill IDEA`: starts or resumes a design interview, and sends the model its prompt. */
export async function runGrillCommand(
  pi: ExtensionAPI,
  ctx: ExtensionContext,
  conversation: Conversation,
  args: string,
): Promise<void> {
  const idea = args.trim() || (await ctx.ui.input("What should the interview be about?"))?.trim();
  if (!idea) return;
  let reply = await conversation.startGrill(idea, ctx.hasUI ? null : false);
  if (reply.outcome === "choose") {
    const choices = new Map(reply.choices);
    const chosen = await ctx.ui.select(reply.question, [...choices.keys(), "Cancel"]);
    const restarts = choices.get(chosen ?? "");
    if (restarts === undefined) return;
    reply = await conversation.startGrill(idea, restarts);
  }
  if (reply.outcome === "failed") ctx.ui.notify(`Querent: ${reply.text}`, "error");
  if (reply.outcome !== "started") return;
  await waitUntilToolIsActive(pi, "grill_ask");
  pi.sendMessage(
    {
      customType: GRILL_START_MESSAGE,
      content: reply.prompt,
      display: true,
      details: reply.details,
    },
    { deliverAs: "followUp", triggerTurn: true },
  );
}
