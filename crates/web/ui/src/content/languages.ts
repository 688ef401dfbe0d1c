import { signal } from "@preact/signals";
import type * as PrismApi from "prismjs";
import { loadLibrary } from "./library.ts";

/** Highlighting takes the page's only thread, so longer code goes without. */
const LONGEST_HIGHLIGHTED = 100_000;

const ALIASES: Record<string, string> = {
  rs: "rust",
  golang: "go",
  "c++": "cpp",
  zsh: "bash",
  jsonc: "json",
  terraform: "hcl",
  tf: "hcl",
  mjs: "javascript",
  cjs: "javascript",
  mts: "typescript",
  h: "c",
  hpp: "cpp",
  cc: "cpp",
  ex: "elixir",
  exs: "elixir",
  proto: "protobuf",
  ps1: "powershell",
};

/** Set once it has been loaded. */
export const prism = signal<typeof PrismApi | undefined>(undefined);

export interface Token {
  text: string;
  /** What kind of token it is, such as "keyword". */
  kind?: string;
}

/** A token can span lines, so the whole source is highlighted and then split. */
export function highlightByLine(source: string, language: string): Token[][] {
  const lines: Token[][] = [[]];
  for (const { text, kind } of highlight(source, language)) {
    for (const [at, part] of text.split("\n").entries()) {
      if (at > 0) lines.push([]);
      if (part) lines.at(-1)?.push({ text: part, kind });
    }
  }
  return lines;
}

function highlight(source: string, language: string): Token[] {
  const library = prism.peek();
  if (!library && language) loadPrism();
  const grammar = library?.languages[ALIASES[language] ?? language];
  if (!library || typeof grammar !== "object" || source.length > LONGEST_HIGHLIGHTED)
    return [{ text: source }];
  return flatten(library.tokenize(source, grammar));
}

function loadPrism(): void {
  loadLibrary<typeof PrismApi>("languages.js", "Prism").then(
    (library) => {
      prism.value = library;
    },
    // The code stays plain, and the next block tries again.
    () => {},
  );
}

function flatten(stream: PrismApi.TokenStream, kind?: string): Token[] {
  if (typeof stream === "string") return [{ text: stream, kind }];
  if (Array.isArray(stream)) return stream.flatMap((token) => flatten(token, kind));
  return flatten(stream.content, stream.type);
}
