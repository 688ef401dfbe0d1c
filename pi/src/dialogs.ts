import type { ExtensionUIContext } from "@earendil-works/pi-coding-agent";
import type { FromBridge, ToBridge } from "./protocol.generated.ts";

/** RPC mode: the bridge's prompts as pi's own dialogs, one at a time. */
export class Dialogs {
  private readonly ui: ExtensionUIContext;
  private readonly send: (message: ToBridge) => void;
  private open: AbortController | undefined;

  constructor(ui: ExtensionUIContext, send: (message: ToBridge) => void) {
    this.ui = ui;
    this.send = send;
  }

  connected(): void {}

  show(message: FromBridge): void {
    this.close();
    if (message.type !== "pick" && message.type !== "write") return;
    this.open = new AbortController();
    const { signal } = this.open;
    const reply =
      message.type === "pick"
        ? this.ui.select(message.title, message.rows, { signal })
        : message.multiline
          ? this.ui.editor(message.title, message.text)
          : this.ui.input(message.title, message.text, { signal });
    const answer = (value: unknown): void => {
      if (signal.aborted) return;
      this.send({
        type: "reply",
        dialog: message.dialog,
        value: typeof value === "string" ? value : null,
      });
    };
    reply.then(answer, answer);
  }

  close(): void {
    this.open?.abort();
  }
}
