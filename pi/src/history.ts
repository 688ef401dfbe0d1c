import type { SessionEntry } from "@earendil-works/pi-coding-agent";
import { toJson } from "./bridge.ts";
import { GRILL_START } from "./grill.ts";
import type { ToolCall } from "./protocol.generated.ts";
import { setup } from "./setup.ts";

interface Call {
  id: string;
  name: string;
  arguments: unknown;
}

export function hasAsked(entries: SessionEntry[]): boolean {
  return entries.some(
    (entry) =>
      (entry.type === "custom_message" && entry.customType === GRILL_START) ||
      callsIn(entry).some(({ name }) => setup.names.includes(name)),
  );
}

/** Our calls that were queued behind another when pi died, and so never ran. */
export function unstartedCalls(
  branch: SessionEntry[],
  isOurs: (tool: string) => boolean,
): ToolCall[] {
  const finished = new Set<string>();
  for (const entry of branch.toReversed()) {
    if (entry.type === "message" && entry.message.role === "toolResult") {
      finished.add(entry.message.toolCallId);
    } else if (entry.type === "message" || entry.type === "custom_message") {
      const [_running, ...queued] = callsIn(entry).filter(({ id }) => !finished.has(id));
      return queued
        .filter(({ name }) => isOurs(name))
        .map((call) => ({
          number: 0,
          tool: call.name,
          arguments: toJson(call.arguments),
          interrupted: false,
        }));
    }
  }
  return [];
}

function callsIn(entry: SessionEntry): Call[] {
  if (entry.type !== "message" || entry.message.role !== "assistant") return [];
  return entry.message.content.filter((part) => part.type === "toolCall");
}
