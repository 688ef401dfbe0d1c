import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Conversation } from "./conversation.ts";

/**
 * `/amend` and `/questions`: opens an interview that has ended, after asking which if `id` is empty.
 * `wasSent` says whether to offer the sent ones, or the cancelled and timed-out ones.
 */
export async function reopenInterview(
  ctx: ExtensionContext,
  conversation: Conversation,
  id: string,
  wasSent: boolean,
): Promise<void> {
  const reply = await conversation.reopen(id.trim() || null, wasSent);
  if (conversation.isClosed || reply.outcome === "opened") return;
  if (reply.outcome === "failed") return ctx.ui.notify(`Querent: ${reply.text}`, "error");
  const { choices } = reply;
  if (choices.length === 0) {
    const nothing = wasSent ? "This session has sent no answers." : "No questions are waiting.";
    return ctx.ui.notify(nothing, "info");
  }
  const title = wasSent ? "Which answers do you want to correct?" : "None are waiting. Reopen one?";
  const labels = choices.map(({ label }) => label);
  const picked = wasSent && labels.length === 1 ? labels[0] : await ctx.ui.select(title, labels);
  const chosen = choices.find(({ label }) => label === picked);
  if (chosen && !conversation.isClosed)
    await reopenInterview(ctx, conversation, chosen.id, wasSent);
}
