import type { ExtensionUIContext } from "@earendil-works/pi-coding-agent";
import type { Component, EditorComponent, TUI } from "@earendil-works/pi-tui";

const PROBE_WIDGET_KEY = "querent-probe";

type Editor = EditorComponent & { focused?: boolean; isShowingAutocomplete?(): boolean };

/** What pi's chat editor is doing. */
export class ChatEditor {
  private readonly ui: ExtensionUIContext;
  private tui: TUI | undefined;
  /** False in a layout where the editor cannot be found, so that its absence means nothing. */
  private wasFound = false;

  constructor(ui: ExtensionUIContext) {
    this.ui = ui;
    // pi hands out its TUI only to the factory of a component.
    ui.setWidget(PROBE_WIDGET_KEY, (tui) => {
      this.tui = tui;
      return { render: () => [], invalidate() {} };
    });
    ui.setWidget(PROBE_WIDGET_KEY, undefined);
    this.find();
  }

  get hasText(): boolean {
    return this.ui.getEditorText() !== "";
  }

  /** Whether a selector, a dialog or an external editor has the keys instead. */
  get isCovered(): boolean {
    if (process.stdin.isRaw === false) return true;
    const editor = this.find();
    return editor ? editor.focused === false : this.wasFound;
  }

  /** Whether Esc would close a list of completions, or may change a custom editor's mode. */
  get needsEscape(): boolean {
    if (this.find()?.isShowingAutocomplete?.()) return true;
    return this.hasText && this.ui.getEditorComponent?.() !== undefined;
  }

  handleInput(data: string): void {
    this.find()?.handleInput(data);
    this.tui?.requestRender();
  }

  /** The editor is in one of the TUI's containers, unless a dialog has taken its place. */
  private find(): Editor | undefined {
    const containers: (Component & { children?: Component[] })[] = this.tui?.children ?? [];
    const editor = containers.map(({ children }) => children?.[0]).find(isEditor);
    this.wasFound ||= editor !== undefined;
    return editor;
  }
}

function isEditor(component: Component | undefined): component is Editor {
  return component !== undefined && "getText" in component && "handleInput" in component;
}
