// The custom messages that Querent adds to a pi session.

import type { AgentToolResult } from "@earendil-works/pi-coding-agent";
import type { Image } from "./protocol.generated.ts";

/** Answers that come after their tool call has returned. */
export const ANSWERS_MESSAGE = "querent-answers";
/** The prompt that starts a design interview. */
export const GRILL_START_MESSAGE = "grill-start";

/** Each message's `customType`, with its heading in the transcript. */
export const MESSAGE_HEADINGS: ReadonlyMap<string, string> = new Map([
  [ANSWERS_MESSAGE, "answers"],
  [GRILL_START_MESSAGE, "grill"],
  ["grill-answers", "answers"],
  ["grill-note", "note"],
]);

/** What the model reads of a message or a tool result. */
export type Content = AgentToolResult<unknown>["content"];

export function toContent(text: string, images: Image[] = []): Content {
  return [{ type: "text", text }, ...images.map((image) => ({ type: "image" as const, ...image }))];
}

export function textParts(content: Content): string[] {
  return content.flatMap((part) => (part.type === "text" ? [part.text] : []));
}
