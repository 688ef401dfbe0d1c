import type { ExtensionUIContext, Theme } from "@earendil-works/pi-coding-agent";
import {
  type Component,
  CURSOR_MARKER,
  type Focusable,
  type TUI,
  type TuiMouseEvent,
  type TuiMouseEventResult,
  truncateToWidth,
  visibleWidth,
} from "@earendil-works/pi-tui";
import { runEditor } from "./editor.ts";
import { caretCodes, hasPisLayout } from "./host.ts";
import type { ToBridge, View } from "./protocol.generated.ts";

/** What pi's footer and spacing take, until the real ones can be measured. */
const USUAL_CHROME_ROWS = 3;
const FIRST_HALF_AT_END = /[\ud800-\udbff]$/;

/** The bridge's lines as a pi component, from its mounting until `unmount`. */
export class Panel implements Component, Focusable {
  focused = false;
  readonly capturesViewportInput = true;
  private readonly ui: ExtensionUIContext;
  private readonly send: (message: ToBridge) => void;
  private tui: TUI | undefined;
  private done: (() => void) | undefined;
  private lines: string[] = [];
  /** The lines of the last frame as they fitted, since a key changes few of them. */
  private fitted = { width: 0, lines: new Map<string, string>() };
  private sentView = "";
  private firstHalf = "";
  private editing = false;
  /** Set while pi draws because these lines changed. Measuring the view must not hold that up. */
  private isRedrawing = false;

  /** `blockedOn` is what the agent waits for, if it does. */
  constructor(
    ui: ExtensionUIContext,
    blockedOn: string | undefined,
    send: (message: ToBridge) => void,
  ) {
    this.ui = ui;
    this.send = send;
    const mount = ui.custom<void>(
      (tui, _theme, _keys, done) => {
        this.tui = tui;
        this.done = done;
        return this;
      },
      blockedOn === undefined ? {} : { blocked: { kind: "question", message: blockedOn } },
    );
    mount.catch((error) => ui.notify(`Querent cannot show its panel: ${error}`, "error"));
  }

  draw(lines: string[]): void {
    this.lines = lines;
    // pi holds a requested render for 16 ms. Mounting takes it a microtask, hence the wait.
    queueMicrotask(() => {
      if (this.editing || !this.done) return;
      this.isRedrawing = true;
      if (this.tui?.renderNow) this.tui.renderNow();
      else this.tui?.requestRender();
      this.isRedrawing = false;
      // This drawing took the place of any that pi had put off, as for a resize.
      if (this.fitted.width > 0) this.reportView(this.fitted.width);
    });
  }

  unmount(): void {
    this.done?.();
  }

  /** pi calls this when it takes the component away, also by itself before a reload. */
  dispose(): void {
    this.done = undefined;
  }

  invalidate(): void {}

  render(width: number): string[] {
    if (!this.isRedrawing) this.reportView(width);
    // A line that is too wide ends pi, and after a resize these are stale.
    const known = this.fitted.width === width ? this.fitted.lines : undefined;
    const lines = new Map<string, string>();
    this.fitted = { width, lines };
    return this.lines.map((line) => {
      const fitted =
        known?.get(line) ?? (visibleWidth(line) > width ? truncateToWidth(line, width, "") : line);
      lines.set(line, fitted);
      return this.focused ? fitted : fitted.replace(CURSOR_MARKER, "");
    });
  }

  handleInput(data: string): void {
    // pi hands over a character beyond U+FFFF, such as an emoji, in its two halves.
    const whole = this.firstHalf + data;
    this.firstHalf = FIRST_HALF_AT_END.test(data) ? whole : "";
    if (!this.firstHalf) this.send({ type: "input", data: whole });
  }

  handleMouse(event: TuiMouseEvent): TuiMouseEventResult | undefined {
    if (event.type === "wheel")
      this.send({ type: "wheel", rows: Math.round(event.wheelDelta ?? 0) });
    else if (event.type === "click" && event.button === "left" && event.x >= 0 && event.y >= 0) {
      this.send({ type: "click", x: event.x, y: event.y });
    } else return undefined;
    return { handled: true, render: false };
  }

  async editExternally(text: string, command: string[]): Promise<void> {
    this.editing = true;
    this.tui?.stop();
    try {
      this.send({ type: "edited", text: await runEditor(text, command), error: null });
    } catch (error) {
      const reason = error instanceof Error ? error.message : String(error);
      this.send({ type: "edited", text: null, error: reason });
    } finally {
      this.editing = false;
      this.tui?.start();
      this.tui?.requestRender(true);
    }
  }

  private reportView(width: number): void {
    const view = viewOf(this.ui.theme, width, this.tui?.terminal.rows, this.chromeRows(width));
    const described = JSON.stringify(view);
    if (described !== this.sentView) this.send({ type: "view", view });
    this.sentView = described;
  }

  /** The rows of everything under the transcript but this panel. `render` is told no height. */
  private chromeRows(width: number): number {
    const docked = hasPisLayout ? (this.tui?.children?.slice(1) ?? []) : [];
    const others = docked.filter((part) => !(part as Partial<TUI>).children?.includes(this));
    if (others.length === docked.length) return USUAL_CHROME_ROWS;
    return others.reduce((rows, part) => rows + part.render(width).length, 0);
  }
}

export function viewOf(
  theme: Theme,
  width: number = process.stdout.columns ?? 80,
  rows: number = process.stdout.rows ?? 24,
  chromeRows: number = USUAL_CHROME_ROWS,
): View {
  // Where there is room, the end of the conversation stays in sight above the panel.
  const transcriptRows = rows >= 20 ? Math.floor(rows / 6) : 1;
  return {
    width,
    height: Math.max(3, rows - chromeRows - transcriptRows),
    theme: {
      muted: theme.getFgAnsi("muted"),
      border: theme.getFgAnsi("borderMuted"),
      accent: theme.getFgAnsi("accent"),
      success: theme.getFgAnsi("success"),
      warning: theme.getFgAnsi("warning"),
      error: theme.getFgAnsi("error"),
      code: theme.getFgAnsi("mdCode"),
      caret: caretCodes(),
    },
  };
}
