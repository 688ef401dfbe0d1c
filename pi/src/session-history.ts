import type { SessionEntry } from "@earendil-works/pi-coding-agent";
import { toJson } from "./json.ts";
import { GRILL_START_MESSAGE } from "./messages.ts";
import type { ToolCall } from "./protocol.generated.ts";
import { setup } from "./setup.ts";

interface RecordedCall {
  id: string;
  name: string;
  arguments: unknown;
}

/** Whether the session has used Querent, and so may have open questions or undelivered answers. */
export function hasAsked(entries: SessionEntry[]): boolean {
  return entries.some(
    (entry) =>
      (entry.type === "custom_message" && entry.customType === GRILL_START_MESSAGE) ||
      callsIn(entry).some(({ name }) => setup.names.includes(name)),
  );
}

/** Calls to Querent that were queued behind another when pi was killed, and so never ran. */
export function unstartedCalls(
  branch: SessionEntry[],
  isQuerentTool: (tool: string) => boolean,
): ToolCall[] {
  const finished = new Set<string>();
  for (const entry of branch.toReversed()) {
    if (entry.type === "message" && entry.message.role === "toolResult") {
      finished.add(entry.message.toolCallId);
    } else if (entry.type === "message" || entry.type === "custom_message") {
      const [_running, ...queued] = callsIn(entry).filter(({ id }) => !finished.has(id));
      return queued
        .filter(({ name }) => isQuerentTool(name))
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

/** The assistant's latest text since it last heard from the person, by a message or an answer. */
export function saidBeforeCall(branch: SessionEntry[]): string {
  let hasSeenCall = false;
  for (const entry of branch.toReversed()) {
    if (entry.type === "custom_message" && hasSeenCall) break;
    if (entry.type !== "message") continue;
    const { message } = entry;
    if (message.role === "user") break;
    if (message.role === "toolResult" && hasSeenCall && setup.names.includes(message.toolName))
      break;
    if (message.role !== "assistant") continue;
    hasSeenCall = true;
    const texts = message.content.flatMap((part) => (part.type === "text" ? part.text : []));
    const said = texts.join("\n\n");
    if (said.trim()) return said;
  }
  return "";
}

function callsIn(entry: SessionEntry): RecordedCall[] {
  if (entry.type !== "message" || entry.message.role !== "assistant") return [];
  return entry.message.content.filter((part) => part.type === "toolCall");
}
