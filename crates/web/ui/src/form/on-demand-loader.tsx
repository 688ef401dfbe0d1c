import { signal } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import type * as Parts from "../on-demand.ts";
import { whenSignedIn } from "../sign-in.ts";
import type { InterviewContent } from "../wire.generated.ts";

const parts = signal<typeof Parts | "failed" | undefined>(undefined);
let loading: Promise<void> | undefined;

/** Runs before an interview is shown, so that the focus starts in the part that it needs. */
export async function loadPartsFor({ cards, script }: InterviewContent): Promise<void> {
  if (script || cards.some(({ document }) => document)) await load();
}

function load(): Promise<void> {
  loading ??= whenSignedIn().then(async () => {
    const both = Promise.all([import("../on-demand.ts"), loadStyles()]);
    parts.value = (await both.catch(() => undefined))?.[0] ?? "failed";
  });
  return loading;
}

function loadStyles(): Promise<unknown> {
  return new Promise((onload, onerror) => {
    const sheet = { rel: "stylesheet", href: "/assets/review.css", onload, onerror };
    document.head.append(Object.assign(document.createElement("link"), sheet));
  });
}

export function OnDemand({ draw }: { draw(loaded: typeof Parts): VNode }): VNode {
  useLayoutEffect(() => void load(), []);
  if (typeof parts.value === "object") return draw(parts.value);
  if (!parts.value) return <p class="hint">Loading…</p>;
  // A browser does not try again for a module that failed to load.
  return (
    <p class="problem">
      This could not be loaded.{" "}
      <button type="button" class="link" data-stop onClick={() => location.reload()}>
        Reload the page
      </button>
    </p>
  );
}
