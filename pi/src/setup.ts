import type { ToolDefinition } from "@earendil-works/pi-coding-agent";

/** The part of a tool's definition that the model sees. The binary supplies it. */
export type ToolSpec = Pick<
  ToolDefinition,
  "name" | "description" | "promptSnippet" | "parameters"
>;

interface Setup {
  /** The path of the `querent` program. */
  binary: string;
  /** The version of the bridge protocol that this bundle speaks. */
  protocol: number;
  /** The default tool, `ask_human`. */
  tool: ToolSpec;
  /** The name of every tool that the settings can turn on. */
  names: string[];
}

/** `querent install pi` writes this above the bundle, so that loading starts no process. */
declare const QUERENT: Setup;

export const setup: Setup = QUERENT;
