// oh-my-pi is a fork of pi that runs pi's extensions. Each function here does one thing in whichever
// of the two is running. The imports are namespaces because each host lacks an export of the other,
// and a missing named import stops an extension from loading.

import * as ai from "@earendil-works/pi-ai";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import * as tui from "@earendil-works/pi-tui";

export type ModelRegistry = ExtensionContext["modelRegistry"];

export function isOhMyPi(api: ExtensionAPI): boolean {
  return "pi" in api;
}

/** False in oh-my-pi, whose TUI package lacks this export and lays the screen out differently. */
export const isPiTui: boolean = "renderFakeCursor" in tui;

/** What oh-my-pi needs to advertise a tool, run it without approval and pass any arguments. */
export const OH_MY_PI_TOOL_OPTIONS = {
  loadMode: "essential",
  approval: "read",
  concurrency: "exclusive",
  lenientArgValidation: true,
};

export function isKeyRepeat(data: string): boolean {
  return typeof tui.isKeyRepeat === "function" && tui.isKeyRepeat(data);
}

export function renderFakeCursor(text: string): string {
  return isPiTui ? tui.renderFakeCursor(text) : `\x1b[7m${text}\x1b[27m`;
}

/**
 * Draws at once where the host can. pi holds a `requestRender` until 16 ms after its last frame, so
 * typing would lag.
 */
export function renderNow(screen: tui.TUI): void {
  if (typeof screen.renderNow === "function") screen.renderNow();
  else screen.requestRender();
}

/** oh-my-pi's registry holds only the credentials, and its system prompt is a list. */
export function streamFunction(registry: ModelRegistry): ModelRegistry["streamSimple"] {
  if (typeof registry.streamSimple === "function") return registry.streamSimple.bind(registry);
  const credentials = registry as unknown as { resolver(model: unknown): string };
  // @ts-expect-error: only oh-my-pi gets here, and its copy of this package has the export.
  const { streamSimple } = ai;
  return (model, { systemPrompt, messages }, options) =>
    streamSimple(
      model,
      { systemPrompt: [systemPrompt], messages },
      { ...options, apiKey: credentials.resolver(model) },
    );
}

/** oh-my-pi activates a new tool asynchronously. Its `setActiveTools` resolves after that. */
export async function waitUntilToolIsActive(api: ExtensionAPI, tool: string): Promise<void> {
  if (isOhMyPi(api)) await api.setActiveTools([...new Set([...api.getActiveTools(), tool])]);
}

/** oh-my-pi has no `agent_settled` event. */
export function onRunEnd(api: ExtensionAPI, handler: () => void): void {
  api.on("agent_settled", handler);
  if (isOhMyPi(api)) api.on("agent_end", handler);
}

/** pi loads an extension again for each session. oh-my-pi keeps it, and emits this event. */
export function onSessionSwitch(
  api: ExtensionAPI,
  handler: (ctx: ExtensionContext) => Promise<void>,
): void {
  if (!isOhMyPi(api)) return;
  const events = api as unknown as {
    on(event: "session_switch", handler: (event: unknown, ctx: ExtensionContext) => unknown): void;
  };
  events.on("session_switch", (_event, ctx) => handler(ctx));
}
