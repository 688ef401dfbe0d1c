import { effect } from "@preact/signals";
import { appearance, colour, mode } from "../theme.ts";
import { avoidOnScreenKeyboard } from "./on-screen-keyboard.ts";

/** What only a device's page does. */
export function startDevice(): void {
  avoidOnScreenKeyboard();
  // Without the worker, only the page that says that the computer is away is missing.
  navigator.serviceWorker?.register("/worker.js").catch(() => {});
  // A Home Screen app's status bar takes this colour.
  effect(() => {
    void [mode.value, appearance.value];
    const meta = document.querySelector("meta[name=theme-color]");
    queueMicrotask(() => meta?.setAttribute("content", colour("--bg-body")));
  });
}
