import type { ToolDefinition } from "@earendil-works/pi-coding-agent";

export interface Setup {
  binary: string;
  protocol: number;
  tool: Pick<ToolDefinition, "name" | "description" | "promptSnippet" | "parameters">;
}

/** `querent install pi` writes this above the bundle, so that loading starts no process. */
declare const QUERENT: Setup;

export const setup: Setup = QUERENT;
