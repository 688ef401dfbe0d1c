import type { ToolDefinition } from "@earendil-works/pi-coding-agent";

export type Definition = Pick<
  ToolDefinition,
  "name" | "description" | "promptSnippet" | "parameters"
>;

export interface Setup {
  binary: string;
  protocol: number;
  tool: Definition;
  /** Every tool that the settings can turn on. */
  names: string[];
}

/** `querent install pi` writes this above the bundle, so that loading starts no process. */
declare const QUERENT: Setup;

export const setup: Setup = QUERENT;
