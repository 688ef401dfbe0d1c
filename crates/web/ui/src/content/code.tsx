import type { ComponentChild, VNode } from "preact";
import { useMemo } from "preact/hooks";
import { hasAllLanguages, highlight } from "./languages.ts";

interface Props {
  language: string;
  source: string;
  /** The number of the first line, if the lines are numbered. */
  first?: number | null;
  marked?: number[];
}

export function Code({ language, source, first = null, marked }: Props): VNode {
  return useMemo(() => {
    const lines: ComponentChild[][] = [[]];
    for (const { text, kind } of highlight(source, language)) {
      text.split("\n").forEach((part, at) => {
        if (at > 0) lines.push([]);
        if (part) lines.at(-1)?.push(kind ? <span data-token={kind}>{part}</span> : part);
      });
    }
    const changes = language === "diff" ? source.split("\n").map(changeOf) : [];
    const line = (pieces: ComponentChild[], at: number): VNode => (
      <span
        class={["line", changes[at], marked?.includes(at + 1) && "marked"]
          .filter(Boolean)
          .join(" ")}
        data-number={first === null ? undefined : first + at}
      >
        <span>
          {pieces}
          {"\n"}
        </span>
      </span>
    );
    return (
      <pre dir="ltr">
        <code>{lines.map(line)}</code>
      </pre>
    );
  }, [source, language, hasAllLanguages.value]);
}

function changeOf(line: string): string | undefined {
  if (/^(@@|\+\+\+ |--- |diff )/.test(line)) return "hunk";
  return { "+": "added", "-": "removed" }[line.charAt(0)];
}

/** What is shown in place of a block that cannot be drawn. */
export function Broken({
  what,
  error,
  source,
}: {
  what: string;
  error: unknown;
  source: string;
}): VNode {
  return (
    <span class="broken">
      <span class="fault">
        This {what} cannot be shown: {error instanceof Error ? error.message : String(error)}
      </span>
      <Code language="" source={source} />
    </span>
  );
}
