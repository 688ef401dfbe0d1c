import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { BridgeMessage, Send } from "./bridge.ts";
import { ANSWERS_MESSAGE, toContent } from "./messages.ts";

type AnswersMessage = BridgeMessage<"message">;

/**
 * Follows answers until pi has written them to its session, and then tells the bridge. Until then
 * the store counts them as undelivered, so a crash of pi does not lose them.
 */
export class Deliveries {
  private readonly pi: ExtensionAPI;
  private readonly ctx: ExtensionContext;
  private readonly send: Send;
  /** What pi was given and has not written yet, by `ack`. */
  private readonly pending = new Map<string, AnswersMessage | "toolResult">();

  constructor(pi: ExtensionAPI, ctx: ExtensionContext, send: Send) {
    this.pi = pi;
    this.ctx = ctx;
    this.send = send;
  }

  trackToolResult(ack: string): void {
    this.pending.set(ack, "toolResult");
  }

  /** Gives pi a message, unless pi has it already: a restarted bridge sends it again. */
  deliver(message: AnswersMessage): void {
    const { ack } = message.details;
    if (!ack || !this.pending.has(ack)) this.sendToPi(message);
  }

  /** Call when pi writes the message or tool result to its session. */
  acknowledge(ack: string): void {
    // pi emits `message_end` just before it writes, and may be killed in between.
    if (this.pending.delete(ack)) setImmediate(() => this.send({ type: "delivered", ack }));
  }

  /** An abort empties pi's message queue, so lost answers are sent again, starting no turn. */
  onRunEnd(): void {
    if (this.ctx.hasPendingMessages()) return;
    for (const [ack, delivery] of this.pending) {
      if (delivery === "toolResult") this.acknowledge(ack);
      else this.sendToPi({ ...delivery, wakes: false });
    }
  }

  private sendToPi(message: AnswersMessage): void {
    const { text, images, details, wakes } = message;
    const [customType, compatDetails] = message.shaped ?? [ANSWERS_MESSAGE, {}];
    const triggerTurn = wakes || !this.ctx.isIdle();
    if (details.ack) this.pending.set(details.ack, message);
    this.pi.sendMessage(
      {
        customType,
        content: toContent(text, images),
        display: true,
        details: { ...compatDetails, ...details },
      },
      { deliverAs: "steer", triggerTurn },
    );
    // pi writes a message that starts no turn at once, and emits no `message_end` for it.
    if (details.ack && !triggerTurn) this.acknowledge(details.ack);
  }
}
