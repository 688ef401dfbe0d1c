// biome-ignore-all assist/source/organizeImports: each language extends those before it
import "prismjs/components/prism-core.js";
import "prismjs/components/prism-markup.js";
import "prismjs/components/prism-css.js";
import "prismjs/components/prism-clike.js";
import "prismjs/components/prism-javascript.js";
import "prismjs/components/prism-typescript.js";
import "prismjs/components/prism-jsx.js";
import "prismjs/components/prism-tsx.js";
import "prismjs/components/prism-json.js";
import "prismjs/components/prism-bash.js";
import "prismjs/components/prism-python.js";
import "prismjs/components/prism-rust.js";
import "prismjs/components/prism-go.js";
import "prismjs/components/prism-sql.js";
import "prismjs/components/prism-yaml.js";
import "prismjs/components/prism-toml.js";
import "prismjs/components/prism-markdown.js";
import { signal } from "@preact/signals";
import type * as PrismApi from "prismjs";
import { loadLibrary } from "./library.ts";

declare const Prism: typeof PrismApi;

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
};

// Otherwise it rewrites the page's code elements as markup.
Prism.manual = true;

/** Whether the less usual languages have been loaded. */
export const hasAllLanguages = signal(false);

export interface Token {
  text: string;
  /** What kind of token it is, such as "keyword". */
  kind?: string;
}

export function highlight(source: string, language: string): Token[] {
  const grammar = Prism.languages[ALIASES[language] ?? language];
  if (!grammar && language) loadMoreLanguages();
  if (typeof grammar !== "object" || source.length > LONGEST_HIGHLIGHTED) return [{ text: source }];
  return flatten(Prism.tokenize(source, grammar));
}

function loadMoreLanguages(): void {
  loadLibrary("languages.js", "Prism").then(
    () => {
      hasAllLanguages.value = true;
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
