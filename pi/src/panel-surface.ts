import type { ExtensionUIContext } from "@earendil-works/pi-coding-agent";
import {
  decodeKittyPrintable,
  isKeyRelease,
  type KeyId,
  matchesKey,
  Text,
} from "@earendil-works/pi-tui";
import type { BridgeMessage, Send } from "./bridge.ts";
import { Panel } from "./panel.ts";
import type { FromBridge } from "./protocol.generated.ts";
import type { Surface } from "./surface.ts";
import { describeView } from "./view.ts";

const WIDGET_KEY = "querent";
const PASTE_START = "\x1b[200~";
/** Keeps a key's age in the protocol's range, even if the clock has jumped. */
const MAX_KEY_AGE_MS = 60_000;

/**
 * Interactive mode: shows the panel in place of the chat editor. While the panel is hidden, a
 * one-line widget above the editor says what is waiting.
 */
export class PanelSurface implements Surface {
  private readonly ui: ExtensionUIContext;
  private readonly send: Send;
  private readonly stopListening: () => void;
  private panel: Panel | undefined;
  /** Whether the panel takes keys. A new one first waits for a pause in typing. */
  private isArmed = false;
  /** Keys that hide the panel and then go to pi, such as Ctrl+C in a live interview. */
  private passThroughKeys: string[] = [];
  /** The keys that show the panel. Set only while the widget is showing. */
  private showKeys: string[] | undefined;
  private lastTypedAt: number | undefined;
  /** How many `typed` messages this bridge was sent. Each frame says how many it has read. */
  private typedCount = 0;

  constructor(ui: ExtensionUIContext, send: Send) {
    this.ui = ui;
    this.send = send;
    this.stopListening = ui.onTerminalInput((data) => this.onTerminalInput(data));
  }

  onBridgeStart(): void {
    this.typedCount = 0;
    // An empty editor means that what was typed has been sent.
    if (this.ui.getEditorText() !== "") this.reportTyping();
    this.send({ type: "view", view: describeView(this.ui.theme) });
  }

  show(message: FromBridge): void {
    switch (message.type) {
      case "frame":
        // A frame from before the latest chat key would mount the panel while the person types.
        if (message.typed === this.typedCount) this.showPanel(message);
        break;
      case "statusLine":
        this.showWidget(message);
        break;
      case "edit":
        void this.panel?.editExternally(message.text, message.command);
        break;
      default:
        this.removePanel();
        this.removeWidget();
    }
  }

  close(): void {
    this.stopListening();
    this.show({ type: "clear" });
  }

  private showPanel({ lines, title, armed, live, passes }: BridgeMessage<"frame">): void {
    this.isArmed = armed;
    this.passThroughKeys = passes;
    this.removeWidget();
    if (!this.panel) {
      // pi's spinner would redraw the screen for as long as the person thinks.
      if (!live) this.ui.setWorkingVisible?.(false);
      this.panel = new Panel(this.ui, live ? undefined : title, this.send);
    }
    this.panel.setLines(lines);
  }

  private removePanel(): void {
    if (!this.panel) return;
    this.panel.unmount();
    this.panel = undefined;
    this.ui.setWorkingVisible?.(true);
  }

  private showWidget({ line, keys }: BridgeMessage<"statusLine">): void {
    this.removePanel();
    this.showKeys = keys;
    this.ui.setWidget(WIDGET_KEY, (_, theme) => new Text(theme.fg("accent", line), 1, 0));
  }

  private removeWidget(): void {
    if (this.showKeys) this.ui.setWidget(WIDGET_KEY, undefined);
    this.showKeys = undefined;
  }

  /** Runs before pi gives a key to the focused component, so it can decide which one that is. */
  private onTerminalInput(data: string): { consume: true } | undefined {
    if (isKeyRelease(data)) return undefined;
    if (matchesAny(data, this.showKeys ?? [])) {
      this.send({ type: "toggle" });
      return { consume: true };
    }
    if (this.panel?.focused && matchesAny(data, this.passThroughKeys)) {
      this.removePanel();
      this.send({ type: "toggle" });
    }
    // Text typed before the panel takes keys was meant for the chat editor.
    if (isTyping(data) && !(this.panel && this.isArmed)) {
      this.removePanel();
      this.lastTypedAt = Date.now();
      this.reportTyping();
    }
    return undefined;
  }

  private reportTyping(): void {
    if (this.lastTypedAt === undefined) return;
    const ago = Math.min(Math.max(Date.now() - this.lastTypedAt, 0), MAX_KEY_AGE_MS);
    this.send({ type: "typed", ago, count: ++this.typedCount });
  }
}

function matchesAny(data: string, keys: string[]): boolean {
  return keys.some((key) => matchesKey(data, key as KeyId));
}

/** Whether the input is a character, a deletion or a paste. */
function isTyping(data: string): boolean {
  return data >= " " || data.startsWith(PASTE_START) || decodeKittyPrintable(data) !== undefined;
}
