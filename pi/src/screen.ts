import type { ExtensionUIContext } from "@earendil-works/pi-coding-agent";
import {
  decodeKittyPrintable,
  isKeyRelease,
  type KeyId,
  matchesKey,
  Text,
} from "@earendil-works/pi-tui";
import { Panel, viewOf } from "./panel.ts";
import type { FromBridge, ToBridge } from "./protocol.generated.ts";

const WIDGET = "querent";

type Frame = Extract<FromBridge, { type: "frame" }>;

/** The interactive mode: mounts the panel in the editor's place, or a line above the editor. */
export class Screen {
  private readonly ui: ExtensionUIContext;
  private readonly send: (message: ToBridge) => void;
  private readonly stopListening: () => void;
  private panel: Panel | undefined;
  private armed = false;
  private passes: string[] = [];
  /** Set while the line stands in for the panel. */
  private toggleKeys: string[] | undefined;
  private typedAt: number | undefined;
  private typedCount = 0;

  constructor(ui: ExtensionUIContext, send: (message: ToBridge) => void) {
    this.ui = ui;
    this.send = send;
    this.stopListening = ui.onTerminalInput((data) => this.watch(data));
  }

  connected(): void {
    this.typedCount = 0;
    // An empty editor means that what was typed has been sent.
    if (this.ui.getEditorText() !== "") this.reportTyping();
    this.send({ type: "view", view: viewOf(this.ui.theme) });
  }

  show(message: FromBridge): void {
    switch (message.type) {
      case "frame":
        // A frame drawn before the last key reached the bridge would take the keyboard back.
        if (message.typed === this.typedCount) this.draw(message);
        break;
      case "aside":
        this.unmount();
        this.toggleKeys = message.keys;
        this.ui.setWidget(WIDGET, (_, theme) => new Text(theme.fg("accent", message.line), 1, 0));
        break;
      case "edit":
        void this.panel?.editExternally(message.text, message.command);
        break;
      default:
        this.unmount();
        this.removeAside();
    }
  }

  close(): void {
    this.stopListening();
    this.show({ type: "clear" });
  }

  private draw({ lines, title, armed, live, passes }: Frame): void {
    this.armed = armed;
    this.passes = passes;
    this.removeAside();
    if (!this.panel) {
      // The spinner would redraw the screen for as long as the person thinks.
      if (!live) this.ui.setWorkingVisible?.(false);
      this.panel = new Panel(this.ui, live ? undefined : title, this.send);
    }
    this.panel.draw(lines);
  }

  private unmount(): void {
    if (!this.panel) return;
    this.panel.unmount();
    this.panel = undefined;
    this.ui.setWorkingVisible?.(true);
  }

  private removeAside(): void {
    if (this.toggleKeys) this.ui.setWidget(WIDGET, undefined);
    this.toggleKeys = undefined;
  }

  /** Sees each key before pi hands it on, so text that comes too early can stay in the chat. */
  private watch(data: string): { consume: true } | undefined {
    if (isKeyRelease(data)) return undefined;
    if (this.toggleKeys?.some((key) => matchesKey(data, key as KeyId))) {
      this.send({ type: "toggle" });
      return { consume: true };
    }
    if (this.panel?.focused && this.passes.some((key) => matchesKey(data, key as KeyId))) {
      this.unmount();
      this.send({ type: "toggle" });
    }
    if (this.panel?.focused && this.armed && (isTyping(data) || isArrow(data))) {
      // Left to pi, the key would first make it draw the frame that is about to be replaced.
      this.panel.handleInput(data);
      return { consume: true };
    }
    if (isTyping(data) && !(this.panel && this.armed)) {
      this.unmount();
      this.typedAt = Date.now();
      this.reportTyping();
    }
    return undefined;
  }

  private reportTyping(): void {
    if (this.typedAt === undefined) return;
    const ago = Math.min(Math.max(Date.now() - this.typedAt, 0), 60_000);
    this.send({ type: "typed", ago, count: ++this.typedCount });
  }
}

/** A character, a deletion or a paste. */
function isTyping(data: string): boolean {
  return data >= " " || data.startsWith("\x1b[200~") || decodeKittyPrintable(data) !== undefined;
}

/** Up or down, as terminals send them with no modifier. */
function isArrow(data: string): boolean {
  return data === "\x1b[A" || data === "\x1b[B";
}
