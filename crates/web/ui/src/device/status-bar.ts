import { effect } from "@preact/signals";
import { appearance, colour, mode } from "../theme.ts";

/** A Home Screen app's status bar takes the page's colour. */
export function colourStatusBar(): void {
  effect(() => {
    void [mode.value, appearance.value];
    const meta = document.querySelector("meta[name=theme-color]");
    queueMicrotask(() => meta?.setAttribute("content", colour("--bg-body")));
  });
}
