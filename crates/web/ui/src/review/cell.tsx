import type { ComponentChild, VNode } from "preact";
import { Blocks, renderInline } from "../content/blocks.tsx";
import type { Token } from "../content/languages.ts";
import type { DocumentLine, Inline, Table } from "../wire.generated.ts";
import { LineCounts } from "./outline.tsx";
import type { ReaderState } from "./reader-state.ts";
import type { Cell } from "./rows.ts";

const SIGNS: Record<string, string> = { added: "+", removed: "−" };
/** In pixels: about a character of a table, and what stands to the left of one. */
const CHARACTER = 8;
const GUTTER = 70;

interface Props {
  reader: ReaderState;
  cell: Cell;
  /** Set for one half of a row. */
  side?: "old" | "new" | undefined;
  /** Class names for the cursor, a range, a comment and a change. */
  marks: string;
}

export function CellView({ reader, cell, side, marks }: Props): VNode {
  const line = reader.document.lines[cell.first - 1];
  const isDiff = reader.document.format === "diff";
  const codeLine = cell.kind === "code" ? cell.code.codeLines[cell.at] : undefined;
  const diff = cell.kind === "line" ? line?.diff : codeLine?.diff;
  const numbers = !isDiff ? [cell.first] : side ? [line?.[side]] : [line?.old, line?.new];
  const classes = ["cell", `is-${cell.kind}`, diff, cell.startsBlock && "starts-block", marks];
  return (
    <div
      class={classes.filter(Boolean).join(" ")}
      data-line={cell.first}
      data-level={levelOf(cell)}
    >
      {cell.kind !== "file" && (
        <span class="gutter">
          {numbers.map((number, at) => (
            <span key={at} data-number={number} />
          ))}
        </span>
      )}
      {isDiff && cell.kind === "line" && <span class="sign">{SIGNS[diff ?? ""]}</span>}
      {cell.indents?.map((indent, at) => (
        <span key={at} class={indent === "quote" ? "quote-bar" : "marker"}>
          {indent !== "quote" && indent.marker}
        </span>
      ))}
      <CellText reader={reader} cell={cell} line={line} />
    </div>
  );
}

function levelOf(cell: Cell): number | undefined {
  return cell.kind === "text" && cell.level ? Math.min(cell.level, 3) : undefined;
}

function CellText(props: {
  reader: ReaderState;
  cell: Cell;
  line?: DocumentLine | undefined;
}): VNode {
  const { reader, cell, line } = props;
  switch (cell.kind) {
    case "line":
      return <div class="text">{coloured(reader.highlighter.line(cell.first), line?.changed)}</div>;
    case "code": {
      const { code, at } = cell;
      const edges = `${at === 0 ? " first" : ""}${at === code.codeLines.length - 1 ? " last" : ""}`;
      return <div class={`text${edges}`}>{coloured(reader.highlighter.codeLine(code, at))}</div>;
    }
    case "file":
      return (
        <div class="text">
          <b>{cell.file.name}</b>
          {cell.file.remarks.map((remark) => (
            <span key={remark} class="file-remark">
              {remark}
            </span>
          ))}
          <LineCounts file={cell.file} />
          {cell.details.length > 0 && <small>{cell.details.join("\n")}</small>}
        </div>
      );
    case "text":
      return (
        <div class="text" dir="auto">
          {cell.content.map(renderInline)}
        </div>
      );
    case "tableRow":
      return <TableRow table={cell.table} cells={cell.cells} width={reader.width.value} />;
    case "block":
      return (
        <div class="text">
          <Blocks blocks={[cell.block]} />
        </div>
      );
  }
}

/** The tokens, with the words that differ from the other side marked. */
function coloured(tokens: Token[], changed: [number, number][] = []): ComponentChild[] {
  const cuts = changed.flat();
  const parts: ComponentChild[] = [];
  let [at, passed] = [0, 0];
  for (const { text, kind } of tokens) {
    const [start, end] = [at, at + text.length];
    while (at < end) {
      while ((cuts[passed] ?? end) <= at) passed++;
      const until = Math.min(cuts[passed] ?? end, end);
      const part = text.slice(at - start, until - start);
      const Tag = passed % 2 === 1 ? "mark" : kind && "span";
      parts.push(Tag ? <Tag data-token={kind}>{part}</Tag> : part);
      at = until;
    }
  }
  return parts;
}

/** Each row is laid out alone, so all take their columns from the table's text. */
function TableRow({
  table,
  cells,
  width,
}: {
  table: Table;
  cells: Inline[][];
  width: number;
}): VNode {
  const { template, least } = columnsOf(table);
  const isHead = cells === table.head.cells;
  // Where the columns do not fit, a row is a list of its cells under their headings.
  const isStacked = least * CHARACTER > width - GUTTER;
  return (
    <div
      class={`text${isHead ? " head" : ""}${isStacked ? " stacked" : ""}`}
      style={{ gridTemplateColumns: isStacked ? undefined : template }}
    >
      {cells.map((content, at) => (
        <div
          key={at}
          dir="auto"
          style={{ textAlign: isStacked ? undefined : table.alignments[at] }}
        >
          {!isHead && (
            <span class={isStacked ? "column" : "unseen"}>
              {plainText(table.head.cells[at] ?? [])}{" "}
            </span>
          )}
          {content.map(renderInline)}
        </div>
      ))}
    </div>
  );
}

const columns = new WeakMap<Table, { template: string; least: number }>();

/** A column is as wide as its longest word, and shares the rest by its longest text. */
function columnsOf(table: Table): { template: string; least: number } {
  const known = columns.get(table);
  if (known) return known;
  const sample = [table.head, ...table.rows.slice(0, 100)];
  const sizes = table.head.cells.map((_, at) => {
    const texts = sample.map(({ cells }) => plainText(cells[at] ?? []));
    const longest = (all: string[]): number =>
      all.reduce((most, it) => Math.max(most, it.length), 1);
    const word = longest(texts.flatMap((text) => text.split(" ")));
    return { least: Math.min(word, 24) + 3, share: Math.min(longest(texts), 60) };
  });
  const found = {
    template: sizes.map(({ least, share }) => `minmax(${least}ch, ${share}fr)`).join(" "),
    least: sizes.reduce((sum, { least }) => sum + least, 0),
  };
  columns.set(table, found);
  return found;
}

function plainText(content: Inline[]): string {
  return content
    .map((it) => ("content" in it ? plainText(it.content) : "text" in it ? it.text : ""))
    .join("");
}
