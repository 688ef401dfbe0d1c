import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Conversation } from "./conversation.ts";
import { untilActive } from "./host.ts";

export const GRILL_START = "grill-start";

/** `/grill IDEA` */
export async function grill(
  pi: ExtensionAPI,
  ctx: ExtensionContext,
  conversation: Conversation,
  given: string,
): Promise<void> {
  const idea = given.trim() || (await ctx.ui.input("What should the interview be about?"))?.trim();
  if (!idea) return;
  let reply = await conversation.grill(idea, ctx.hasUI ? null : false);
  if (reply.outcome === "choose") {
    const choices = new Map(reply.choices);
    const chosen = await ctx.ui.select(reply.question, [...choices.keys(), "Cancel"]);
    const restarts = choices.get(chosen ?? "");
    if (restarts === undefined) return;
    reply = await conversation.grill(idea, restarts);
  }
  if (reply.outcome === "failed") ctx.ui.notify(`Querent: ${reply.text}`, "error");
  if (reply.outcome !== "started") return;
  await untilActive(pi, "grill_ask");
  pi.sendMessage(
    { customType: GRILL_START, content: reply.prompt, display: true, details: reply.details },
    { deliverAs: "followUp", triggerTurn: true },
  );
}
