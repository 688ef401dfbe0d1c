import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { Code, CodeLine } from "../wire.generated.ts";
import { inParts } from "./deferred.tsx";
import { highlightByLine, prism } from "./languages.ts";

export function textOf(code: Code): string {
  return code.codeLines.map((line) => line.text).join("\n");
}

export function CodeBlock({ code }: { code: Code }): VNode {
  const { codeLines, firstNumber, isTextArt } = code;
  const source = useMemo(() => textOf(code), [codeLines]);
  // A diff is coloured by the kinds of its lines, and not by a grammar.
  const language = codeLines[0]?.diff ? "" : code.language;
  const highlighted = useMemo(
    () => highlightByLine(source, language),
    [source, language, prism.value],
  );
  const renderLine = ({ diff, marked }: CodeLine, at: number): VNode => (
    <span
      key={at}
      class={["line", diff, marked && "marked"].filter(Boolean).join(" ")}
      data-number={firstNumber === null ? undefined : firstNumber + at}
    >
      <span>
        {highlighted[at]?.map(({ text, kind }, at) =>
          kind ? (
            <span key={at} data-token={kind}>
              {text}
            </span>
          ) : (
            text
          ),
        )}
        {"\n"}
      </span>
    </span>
  );
  return useMemo(
    () => (
      <pre dir="ltr" class={isTextArt ? "art" : undefined} tabIndex={isTextArt ? 0 : undefined}>
        <code>{inParts(codeLines, renderLine, "span")}</code>
      </pre>
    ),
    [codeLines, firstNumber, isTextArt, highlighted],
  );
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
