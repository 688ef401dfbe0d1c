import type { ExtensionUIContext } from "@earendil-works/pi-coding-agent";
import {
  type Component,
  CURSOR_MARKER,
  type Focusable,
  type KeybindingsManager,
  type TUI,
  type TuiAltScreen,
  type TuiMouseEvent,
  type TuiMouseEventResult,
  truncateToWidth,
  visibleWidth,
} from "@earendil-works/pi-tui";
import type { Send } from "./bridge.ts";
import { errorMessage } from "./errors.ts";
import { runExternalEditor } from "./external-editor.ts";
import { isPiTui, renderNow } from "./oh-my-pi.ts";
import { describeView } from "./view.ts";

const ENDS_WITH_HIGH_SURROGATE = /[\ud800-\udbff]$/;

/** A pi component that shows the bridge's lines and forwards input. It mounts itself. */
export class Panel implements Component, Focusable {
  focused = false;
  takesSecret = false;
  /** Without this, pi takes PgUp and PgDn to scroll its transcript. */
  readonly capturesViewportInput = true;
  /** The bridge tells a held key from two presses by its release, where terminals send one. */
  readonly wantsKeyRelease = true;
  private readonly ui: ExtensionUIContext;
  private readonly send: Send;
  /** It can scroll only in fullscreen mode. Otherwise the terminal has the conversation. */
  private tui:
    | (TUI & Partial<Pick<TuiAltScreen, "scrollBy" | "scrollToTop" | "scrollToBottom">>)
    | undefined;
  private keybindings: KeybindingsManager | undefined;
  private hasScrolled = false;
  private done: (() => void) | undefined;
  private lines: string[] = [];
  private sentViewJson = "";
  private partialInput = "";
  private keysOfThisRead: string[] = [];
  private isInExternalEditor = false;

  /** `blockedOn` is the title of the question, if the agent is waiting for its answer. */
  constructor(ui: ExtensionUIContext, blockedOn: string | undefined, send: Send) {
    this.ui = ui;
    this.send = send;
    const closed = ui.custom<void>(
      (tui, _theme, keybindings, done) => {
        this.tui = tui;
        this.keybindings = keybindings;
        this.done = done;
        return this;
      },
      blockedOn === undefined ? {} : { blocked: { kind: "question", message: blockedOn } },
    );
    closed.catch((error) => ui.notify(`Querent cannot show its panel: ${error}`, "error"));
  }

  setLines(lines: string[]): void {
    this.lines = lines;
    // pi mounts a new component in a microtask, so the render is queued behind that.
    queueMicrotask(() => {
      if (this.tui && this.done && !this.isInExternalEditor) renderNow(this.tui);
    });
  }

  /** A page is what shows of the conversation above the panel, less a line of overlap. */
  scrollConversation(pages: number): void {
    if (!this.tui?.scrollBy) return;
    const { rows, columns } = this.tui.terminal;
    const shown = rows - this.lines.length - (this.reservedRows(columns) ?? 0);
    this.hasScrolled = true;
    this.tui.scrollBy(pages * Math.max(1, shown - 1));
  }

  unmount(): void {
    if (!this.done) return;
    // Or what the agent does with the answer would happen out of sight.
    if (this.hasScrolled) this.tui?.scrollToBottom?.();
    // pi puts back the editor's text from before the panel, even if something has set it since.
    const text = this.ui.getEditorText();
    this.done();
    if (this.ui.getEditorText() !== text) this.ui.setEditorText(text);
  }

  /** pi calls this when it removes the component, which it also does by itself on `/reload`. */
  dispose(): void {
    this.done = undefined;
  }

  /** Nothing is cached here. A new theme reaches the bridge with the next `render`. */
  invalidate(): void {}

  render(width: number): string[] {
    this.reportView(width);
    return this.lines.map((line) => {
      // Just after a resize the lines have the old width, and pi exits if one is too wide.
      const fitted = visibleWidth(line) > width ? truncateToWidth(line, width, "") : line;
      return this.focused ? fitted : fitted.replace(CURSOR_MARKER, "");
    });
  }

  handleInput(data: string): void {
    if (this.jumpInConversation(data)) return;
    // pi passes a character beyond U+FFFF, such as an emoji, as two separate surrogates.
    const input = this.partialInput + data;
    this.partialInput = ENDS_WITH_HIGH_SURROGATE.test(data) ? input : "";
    if (this.partialInput) return;
    if (!this.takesSecret) this.send({ type: "input", data: input });
    else if (this.keysOfThisRead.push(input) === 1) queueMicrotask(() => this.sendKeysOfRead());
  }

  handleMouse(event: TuiMouseEvent): TuiMouseEventResult | undefined {
    if (event.type === "wheel") {
      this.send({ type: "wheel", rows: Math.round(event.wheelDelta ?? 0) });
    } else if (event.type === "click" && event.button === "left" && event.x >= 0 && event.y >= 0) {
      this.send({ type: "click", x: event.x, y: event.y });
    } else {
      return undefined;
    }
    return { handled: true, render: false };
  }

  async editExternally(command: string[]): Promise<void> {
    this.isInExternalEditor = true;
    this.tui?.stop();
    try {
      await runExternalEditor(command);
      this.send({ type: "edited", error: null });
    } catch (error) {
      this.send({ type: "edited", error: errorMessage(error) });
    } finally {
      this.isInExternalEditor = false;
      this.tui?.start();
      this.tui?.requestRender(true);
    }
  }

  /**
   * pi splits a paste that the terminal did not mark into keys. The first line of a secret would be
   * saved, and the rest typed into the next question.
   */
  private sendKeysOfRead(): void {
    const keys = this.keysOfThisRead.splice(0);
    const text = keys.join("");
    const isPaste = !text.includes("\x1b") && /[\r\n]/.test(text.trim());
    for (const data of isPaste ? [`\x1b[200~${text}\x1b[201~`] : keys)
      this.send({ type: "input", data });
  }

  /** pi's keys for the start and the end of the conversation, which it leaves to the panel. */
  private jumpInConversation(data: string): boolean {
    if (!this.tui?.scrollToTop || data.length === 1) return false;
    if (this.keybindings?.matches(data, "tui.altScreen.top")) this.tui.scrollToTop();
    else if (this.keybindings?.matches(data, "tui.altScreen.bottom")) this.tui.scrollToBottom?.();
    else return false;
    this.hasScrolled = true;
    return true;
  }

  /** Tells the bridge the size, the theme and the keys, if they have changed. */
  private reportView(width: number): void {
    const terminalRows = this.tui?.terminal.rows;
    const view = describeView(
      this.ui.theme,
      width,
      terminalRows,
      this.reservedRows(width),
      this.keybindings,
    );
    const json = JSON.stringify(view);
    if (json !== this.sentViewJson) this.send({ type: "view", view });
    this.sentViewJson = json;
  }

  /**
   * The rows taken by pi's footer and by widgets, since `render` is given no height. The TUI's first
   * child is the transcript, and one of the others holds this panel. In any other layout the result
   * is undefined, and a default is used.
   */
  private reservedRows(width: number): number | undefined {
    if (!this.tui || !isPiTui) return undefined;
    const belowTranscript: (Component & { children?: Component[] })[] = this.tui.children.slice(1);
    const others = belowTranscript.filter((part) => !part.children?.includes(this));
    if (others.length === belowTranscript.length) return undefined;
    return others.reduce((rows, part) => rows + part.render(width).length, 0);
  }
}
