import type { ComponentChild, VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { Inline, Table, TableRow } from "../wire.generated.ts";
import { inParts } from "./deferred.tsx";

const CELLS_PER_PART = 600;

export function ContentTable(props: {
  table: Table;
  renderInline(inline: Inline): ComponentChild;
}): VNode {
  const { alignments, head, rows } = props.table;
  const renderRow = (row: TableRow): VNode => (
    <tr key={row.line} class={row.marked ? "marked" : undefined}>
      {row.cells.map((content, column) => {
        // A screen reader would announce an empty `th` as a heading.
        const Cell = row === head && content.length > 0 ? "th" : "td";
        return (
          <Cell key={column} style={{ textAlign: alignments[column] }}>
            {content.map(props.renderInline)}
          </Cell>
        );
      })}
    </tr>
  );
  const linesPerPart = Math.ceil(CELLS_PER_PART / alignments.length);
  return useMemo(
    () => (
      <ScrollingTable>
        <thead>{renderRow(head)}</thead>
        <tbody>{inParts(rows, renderRow, "tr", { linesPerPart })}</tbody>
      </ScrollingTable>
    ),
    [props.table],
  );
}

export function ScrollingTable({ children }: { children: ComponentChild }): VNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a wide table is scrolled with the arrows
    <div class="table" tabIndex={0}>
      <table>{children}</table>
    </div>
  );
}
