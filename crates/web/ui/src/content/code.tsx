import type { ComponentChild, VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { Code } from "../wire.generated.ts";
import { highlight, prism } from "./languages.ts";

export function textOf(code: Code): string {
  return code.codeLines.map((line) => line.text).join("\n");
}

export function CodeBlock({ code }: { code: Code }): VNode {
  const { codeLines, firstNumber, isTextArt } = code;
  const source = useMemo(() => textOf(code), [codeLines]);
  // A diff is coloured by the kinds of its lines, and not by a grammar.
  const language = codeLines[0]?.diff ? "" : code.language;
  const highlighted = useMemo(
    () => highlightLines(source, language),
    [source, language, prism.value],
  );
  return useMemo(
    () => (
      <pre dir="ltr" class={isTextArt ? "art" : undefined} tabIndex={isTextArt ? 0 : undefined}>
        <code>
          {codeLines.map(({ diff, marked }, at) => (
            <span
              key={at}
              class={["line", diff, marked && "marked"].filter(Boolean).join(" ")}
              data-number={firstNumber === null ? undefined : firstNumber + at}
            >
              <span>
                {highlighted[at]}
                {"\n"}
              </span>
            </span>
          ))}
        </code>
      </pre>
    ),
    [codeLines, firstNumber, isTextArt, highlighted],
  );
}

/** A token can span lines, so the whole source is highlighted and then split. */
function highlightLines(source: string, language: string): ComponentChild[][] {
  const lines: ComponentChild[][] = [[]];
  for (const { text, kind } of highlight(source, language)) {
    for (const [at, part] of text.split("\n").entries()) {
      if (at > 0) lines.push([]);
      if (part) lines.at(-1)?.push(kind ? <span data-token={kind}>{part}</span> : part);
    }
  }
  return lines;
}

export function PlainCode({ source }: { source: string }): VNode {
  return (
    <pre dir="ltr">
      <code class="line">{source}</code>
    </pre>
  );
}

interface DrawErrorProps {
  what: string;
  error: unknown;
  source: string;
}

/** What is shown in place of a block that cannot be drawn. */
export function DrawError({ what, error, source }: DrawErrorProps): VNode {
  return (
    <span class="broken">
      <span class="fault">
        This {what} cannot be shown: {error instanceof Error ? error.message : String(error)}
      </span>
      <PlainCode source={source} />
    </span>
  );
}
