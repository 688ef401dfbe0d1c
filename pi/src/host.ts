import * as ai from "@earendil-works/pi-ai";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import * as tui from "@earendil-works/pi-tui";

// oh-my-pi runs pi's extensions on a runtime of its own, which lacks parts of pi's. A named import
// of such a part would keep the extension from loading.

export type Registry = ExtensionContext["modelRegistry"];

/** Whether the screen is a transcript and then the parts docked under it. */
export const hasPisLayout: boolean = "renderFakeCursor" in tui;

/** The codes before and after the character under the caret. */
export function caretCodes(): [string, string] {
  const drawn = (tui as Partial<typeof tui>).renderFakeCursor?.("\0") ?? "\x1b[7m\0\x1b[27m";
  const [before = "", after = ""] = drawn.split("\0");
  return [tui.CURSOR_MARKER + before, after];
}

export function isOhMyPi(api: ExtensionAPI): boolean {
  return "pi" in api;
}

/** What oh-my-pi needs to advertise a tool, run it unasked and pass any arguments through. */
export const OH_MY_PI_TOOL = {
  loadMode: "essential",
  approval: "read",
  concurrency: "exclusive",
  lenientArgValidation: true,
};

/** oh-my-pi's registry has only the credentials, and its prompts come in parts. */
export function streamOf(registry: Registry): Registry["streamSimple"] {
  if (typeof registry.streamSimple === "function") return registry.streamSimple.bind(registry);
  const theirs = registry as unknown as { resolver(model: unknown): string };
  // @ts-expect-error: only oh-my-pi gets here, and its copy of this package has it.
  const { streamSimple } = ai;
  return (model, { systemPrompt, messages }, options) =>
    streamSimple(
      model,
      { systemPrompt: [systemPrompt], messages },
      { ...options, apiKey: theirs.resolver(model) },
    );
}

/** oh-my-pi turns a registered tool on later. Its `setActiveTools` queues behind that, and can be awaited. */
export async function untilActive(api: ExtensionAPI, tool: string): Promise<void> {
  if (isOhMyPi(api)) await api.setActiveTools([...new Set([...api.getActiveTools(), tool])]);
}
