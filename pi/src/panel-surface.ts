import type { ExtensionUIContext } from "@earendil-works/pi-coding-agent";
import { isKeyRelease, type KeyId, matchesKey } from "@earendil-works/pi-tui";
import type { BridgeMessage, Send } from "./bridge.ts";
import { ChatEditor } from "./chat-editor.ts";
import { isKeyRepeat } from "./oh-my-pi.ts";
import { Panel } from "./panel.ts";
import type { FromBridge } from "./protocol.generated.ts";
import { SecretGuard } from "./secret-guard.ts";
import { statusLineWidget } from "./status-line.ts";
import type { Surface } from "./surface.ts";
import { describeView } from "./view.ts";

const WIDGET_KEY = "querent";
/** Keeps a key's age in the protocol's range, even if the clock has jumped. */
const MAX_KEY_AGE_MS = 60_000;
/** pi has no event for a dialog that closes, or for text that gets into the editor without a key. */
const CHAT_POLL_MS = 200;

/**
 * Interactive mode: shows the panel in place of the chat editor, or a widget above the editor. The
 * bridge decides which, from what this reports about the chat.
 */
export class PanelSurface implements Surface {
  private readonly ui: ExtensionUIContext;
  private readonly send: Send;
  private readonly editor: ChatEditor;
  private readonly secretGuard: SecretGuard;
  private readonly stopListening: () => void;
  private panel: Panel | undefined;
  private panelHasKeyboard = false;
  /** Keys that hide the panel and then go to pi, such as Ctrl+C in a live interview. */
  private passThroughKeys: string[] = [];
  /** Keys that go to the bridge although the chat has the keyboard. */
  private bridgeKeys: string[] = [];
  /** The last key, if the bridge got it. Its repeats go there too, even once the panel has gone. */
  private lastBridgeKey: string | undefined;
  private lastChatKeyAt: number | undefined;
  private wasChatInUse = false;
  /** How many reports on the chat this bridge was sent. Each frame says how many it has read. */
  private chatReports = 0;
  /** Set while the widget is showing. */
  private chatPoll: NodeJS.Timeout | undefined;

  constructor(ui: ExtensionUIContext, send: Send) {
    this.ui = ui;
    this.send = send;
    this.editor = new ChatEditor(ui);
    this.secretGuard = new SecretGuard((message) => ui.notify(`Querent: ${message}`, "warning"));
    this.stopListening = ui.onTerminalInput((data) => this.onTerminalInput(data));
  }

  onBridgeStart(): void {
    this.chatReports = 0;
    this.wasChatInUse = false;
    this.reportChat(this.lastChatKeyAt);
    this.send({ type: "view", view: describeView(this.ui.theme) });
  }

  onBridgeStop(): void {
    this.lastBridgeKey = undefined;
  }

  show(message: FromBridge): void {
    switch (message.type) {
      case "frame":
        this.reportChat();
        // A frame from before the latest report would mount the panel while the person types.
        if (message.chatReports === this.chatReports) this.showPanel(message);
        break;
      case "statusLine":
        this.showWidget(message);
        break;
      case "replay":
        this.giveKeyToChat();
        this.editor.handleInput(message.data);
        break;
      case "scroll":
        this.panel?.scrollConversation(message.pages);
        break;
      case "edit":
        void this.panel?.editExternally(message.command);
        break;
      default:
        this.removePanel();
        this.removeWidget();
        this.bridgeKeys = [];
    }
  }

  close(): void {
    this.stopListening();
    this.show({ type: "clear" });
  }

  private showPanel(frame: BridgeMessage<"frame">): void {
    const { lines, title, live } = frame;
    this.secretGuard.follow(frame);
    this.panelHasKeyboard = frame.hasKeyboard;
    this.passThroughKeys = frame.passes;
    this.bridgeKeys = frame.keys;
    this.removeWidget();
    if (!this.panel) {
      // pi's spinner would redraw the screen for as long as the person thinks.
      if (!live) this.ui.setWorkingVisible?.(false);
      this.panel = new Panel(this.ui, live ? undefined : title, this.send);
    }
    this.panel.takesSecret = frame.takesSecret;
    this.panel.setLines(lines);
  }

  private removePanel(): void {
    if (!this.panel) return;
    this.secretGuard.follow(undefined);
    this.panel.unmount();
    this.panel = undefined;
    this.ui.setWorkingVisible?.(true);
  }

  private showWidget(message: BridgeMessage<"statusLine">): void {
    this.removePanel();
    this.bridgeKeys = message.keys;
    this.ui.setWidget(WIDGET_KEY, (_, theme) => statusLineWidget(message, theme));
    this.chatPoll ??= setInterval(() => this.reportChat(), CHAT_POLL_MS).unref();
  }

  private removeWidget(): void {
    if (!this.chatPoll) return;
    clearInterval(this.chatPoll);
    this.chatPoll = undefined;
    this.ui.setWidget(WIDGET_KEY, undefined);
  }

  /** Runs before pi gives a key to the focused component, so it can decide which one that is. */
  private onTerminalInput(data: string): { consume: true } | undefined {
    if (isTerminalReport(data)) return undefined;
    if (!isKeyRelease(data) && this.secretGuard.discards(data)) return { consume: true };
    const isForPanel = this.panel?.focused === true && this.panelHasKeyboard;
    if (isKeyRelease(data)) {
      if (this.lastBridgeKey && !this.panel?.focused) this.send({ type: "input", data });
    } else if (isForPanel && matchesAny(data, this.passThroughKeys) && !this.editor.hasText) {
      this.send({ type: "toggle" });
      this.giveKeyToChat();
    } else if (isForPanel) {
      this.lastBridgeKey = data;
      // If pi passed the key on, it would draw the old frame again while the new one waits.
      this.panel?.handleInput(data);
      return { consume: true };
    } else if (this.isForBridge(data)) {
      this.reportChat();
      this.send({ type: "input", data });
      return { consume: true };
    } else {
      this.giveKeyToChat();
    }
    return undefined;
  }

  private isForBridge(data: string): boolean {
    if (this.panel ? !this.panel.focused : this.editor.isCovered) return false;
    const last = this.lastBridgeKey;
    // pi reads two Escs that come together as one key.
    if (last && (isKeyRepeat(data) || data === last || data === last + last)) return true;
    if (matchesKey(data, "escape") && this.editor.needsEscape) return false;
    if (!matchesAny(data, this.bridgeKeys)) return false;
    this.lastBridgeKey = data;
    return true;
  }

  private giveKeyToChat(): void {
    this.removePanel();
    this.lastBridgeKey = undefined;
    this.lastChatKeyAt = Date.now();
    this.reportChat(this.lastChatKeyAt);
  }

  /** Tells the bridge of a key that went to pi, or that the chat's state has changed. */
  private reportChat(keyAt?: number): void {
    const isInUse = this.panel ? this.wasChatInUse : this.editor.hasText || this.editor.isCovered;
    if (keyAt === undefined && isInUse === this.wasChatInUse) return;
    this.wasChatInUse = isInUse;
    const keyAgo =
      keyAt === undefined ? null : Math.min(Math.max(Date.now() - keyAt, 0), MAX_KEY_AGE_MS);
    this.send({ type: "chatState", isInUse, keyAgo, count: ++this.chatReports });
  }
}

function matchesAny(data: string, keys: string[]): boolean {
  return keys.some((key) => matchesKey(data, key as KeyId));
}

/** Whether the terminal says that it has gained or lost the focus, or how large a cell is. */
function isTerminalReport(data: string): boolean {
  return data.startsWith("\x1b[") && /^([IO]|[\d;]+t)$/.test(data.slice(2));
}
