import type { SessionEntry } from "@earendil-works/pi-coding-agent";
import { toJson } from "./bridge.ts";
import { setup } from "./setup.ts";

interface Call {
  id: string;
  name: string;
  arguments: unknown;
}

export function hasAsked(entries: SessionEntry[]): boolean {
  return entries.some((entry) => callsIn(entry).some(isOurs));
}

/** The arguments of our calls that were queued behind another when pi died, and so never ran. */
export function unstartedCalls(branch: SessionEntry[]): string[] {
  const finished = new Set<string>();
  for (const entry of branch.toReversed()) {
    if (entry.type === "message" && entry.message.role === "toolResult") {
      finished.add(entry.message.toolCallId);
    } else if (entry.type === "message" || entry.type === "custom_message") {
      const [_running, ...queued] = callsIn(entry).filter(({ id }) => !finished.has(id));
      return queued.filter(isOurs).map((call) => toJson(call.arguments));
    }
  }
  return [];
}

function callsIn(entry: SessionEntry): Call[] {
  if (entry.type !== "message" || entry.message.role !== "assistant") return [];
  return entry.message.content.filter((part) => part.type === "toolCall");
}

function isOurs({ name }: Call): boolean {
  return name === setup.tool.name;
}
