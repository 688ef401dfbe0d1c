import type { ExtensionUIContext } from "@earendil-works/pi-coding-agent";
import type { BridgeMessage, Send } from "./bridge.ts";
import { errorMessage } from "./errors.ts";
import type { FromBridge } from "./protocol.generated.ts";
import type { Surface } from "./surface.ts";

type Dialog = BridgeMessage<"pick" | "write">;

/** RPC mode: shows the bridge's prompts as pi's own dialogs, one at a time. */
export class DialogSurface implements Surface {
  private readonly ui: ExtensionUIContext;
  private readonly send: Send;
  private openDialog: AbortController | undefined;

  constructor(ui: ExtensionUIContext, send: Send) {
    this.ui = ui;
    this.send = send;
  }

  show(message: FromBridge): void {
    this.close();
    if (message.type !== "pick" && message.type !== "write") return;
    this.openDialog = new AbortController();
    void this.run(message, this.openDialog.signal);
  }

  close(): void {
    this.openDialog?.abort();
  }

  /** A dialog that fails is reported, and then counts as dismissed. */
  private async run(message: Dialog, signal: AbortSignal): Promise<void> {
    // An RPC client can reply with any JSON.
    let reply: unknown;
    try {
      reply = await this.open(message, signal);
    } catch (error) {
      if (!signal.aborted)
        this.ui.notify(`Querent's dialog failed: ${errorMessage(error)}`, "error");
    }
    const value = typeof reply === "string" ? reply : null;
    if (!signal.aborted) this.send({ type: "reply", dialog: message.dialog, value });
    else if (message.type === "write" && value?.trim())
      this.ui.notify(
        `Querent: That question had closed, so this was not sent: ${value}`,
        "warning",
      );
  }

  private open(message: Dialog, signal: AbortSignal): Promise<string | undefined> {
    if (message.type === "pick") return this.ui.select(message.title, message.rows, { signal });
    // A text box stays open in the client, and with the signal pi would drop its late reply.
    if (message.multiline) return this.ui.editor(message.title, message.text);
    return this.ui.input(message.title, message.text);
  }
}
