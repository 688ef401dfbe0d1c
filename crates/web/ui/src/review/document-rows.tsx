/** The document's rows, in groups. A key draws only the rows that it changes. */

import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { Deferred } from "../content/deferred.tsx";
import { isEqual } from "../state/equality.ts";
import { commentOn } from "../state/overlay.ts";
import type { LineRange } from "../wire.generated.ts";
import { CellView } from "./cell.tsx";
import type { ReaderState } from "./reader-state.ts";
import { type Remark, RemarkView } from "./remarks.tsx";
import { type Cell, type Layout, overlaps, type Row } from "./rows.ts";

const GROUP = 40;
/** Up to this many rows are all drawn at once, so that the browser's own search finds them. */
const MOST_AT_ONCE = 600;
/** In pixels. */
const ROW_HEIGHT = 22;

/** All that a group's drawing depends on, besides its rows. */
interface Marks {
  remarks: { row: number; remark: Remark }[];
  commented: LineRange[];
  changed: LineRange[];
  selected?: LineRange;
  /** The first line of the cursor's cell. */
  cursor?: number;
  isWanted?: boolean;
}

export function DocumentRows({ reader }: { reader: ReaderState }): VNode {
  const layout = reader.layout.value;
  const built = useMemo(() => new Map<number, { marks: Marks; group: VNode }>(), [layout]);
  const groups = marksByGroup(reader, layout).map((marks, at) => {
    const known = built.get(at);
    if (known && isEqual(known.marks, marks)) return known.group;
    const group = (
      <Group key={at} reader={reader} layout={layout} start={at * GROUP} marks={marks} />
    );
    built.set(at, { marks, group });
    return group;
  });
  // Another view has other rows, of other heights.
  return (
    <div
      key={reader.view.value}
      class={layout.rows.length > MOST_AT_ONCE ? "many-rows" : undefined}
    >
      {groups}
    </div>
  );
}

function marksByGroup(reader: ReaderState, layout: Layout): Marks[] {
  const length = Math.ceil(layout.rows.length / GROUP);
  const all = Array.from({ length }, (): Marks => ({ remarks: [], commented: [], changed: [] }));
  const groupOf = (line: number): number => Math.floor(layout.rowOf(line) / GROUP);
  // Side by side, a later line can be in an earlier row.
  const over = ({ first, last }: LineRange): Marks[] =>
    first === last || reader.view.value !== "sides"
      ? all.slice(groupOf(first), groupOf(last) + 1)
      : all.filter((_, at) => isInGroup(layout, at, { first, last }));
  const add = (line: number, remark: Remark): void =>
    void all[groupOf(line)]?.remarks.push({ row: layout.rowOf(line), remark });

  const { round } = reader.document;
  for (const change of round?.changes ?? []) {
    const lines = { first: change.line, last: change.line + change.added - 1 };
    if (change.added > 0) for (const marks of over(lines)) marks.changed.push(lines);
    const isAbove = layout.cellOf(change.line).last >= change.line;
    if (change.removed.some((it) => it.trim()))
      add(change.line, { kind: "removed", isAbove, ...change });
  }
  for (const it of round?.comments ?? []) add(it.lines.last, { kind: "earlier", ...it });

  const [comments, editing, deleted] = [
    reader.comments.value,
    reader.editing.value,
    reader.deleted.value,
  ];
  for (const comment of comments) {
    for (const marks of over(comment.lines)) marks.commented.push(comment.lines);
    if (!isEqual(comment.lines, editing)) add(comment.lines.last, { kind: "comment", ...comment });
  }
  if (editing)
    add(editing.last, { kind: "editing", lines: editing, text: commentOn(editing, comments) });
  if (deleted && !commentOn(deleted.lines, comments) && !isEqual(deleted.lines, editing))
    add(deleted.lines.last, { kind: "deleted", ...deleted });

  const [range, cursor] = [reader.range.value, reader.cursor.value];
  for (const marks of over(range)) marks.selected = range;
  Object.assign(all[groupOf(cursor.first)] ?? {}, { cursor: cursor.first, isWanted: true });
  for (const line of [reader.wanted.value?.line, editing?.last])
    if (line) Object.assign(all[groupOf(line)] ?? {}, { isWanted: true });
  return all;
}

const spans = new WeakMap<Layout, LineRange[]>();

function isInGroup(layout: Layout, group: number, lines: LineRange): boolean {
  const known = spans.get(layout) ?? [];
  spans.set(layout, known);
  if (!known[group]) {
    const cells = cellsOf(layout.rows.slice(group * GROUP, (group + 1) * GROUP));
    const first = Math.min(...cells.map((it) => it.first));
    known[group] = { first, last: Math.max(...cells.map((it) => it.last)) };
  }
  return overlaps(known[group], lines);
}

function cellsOf(rows: Row[]): Cell[] {
  return rows.flat().filter((cell) => cell !== undefined);
}

function Group(props: { reader: ReaderState; layout: Layout; start: number; marks: Marks }): VNode {
  const { reader, layout, start, marks } = props;
  const rows = layout.rows.slice(start, start + GROUP);
  const height = (rows.length + 3 * marks.remarks.length) * ROW_HEIGHT;
  const classesOf = (cell: Cell | undefined): string => {
    const isIn = (all: LineRange[]): boolean => !!cell && all.some((it) => overlaps(it, cell));
    const classes = [
      cell && cell.first === marks.cursor && "cursor",
      marks.selected && isIn([marks.selected]) && "selected",
      isIn(marks.commented) && "commented",
      isIn(marks.changed) && "changed",
    ];
    return classes.filter(Boolean).join(" ");
  };
  const drawRows = (): VNode[] =>
    rows.map((row, at) => (
      <RowView
        key={at}
        reader={reader}
        row={row}
        classes={row.map(classesOf)}
        remarks={marks.remarks.flatMap(({ row, remark }) => (row === start + at ? remark : []))}
      />
    ));
  return (
    <div
      class={marks.isWanted ? "rows in-use" : "rows"}
      data-line={cellsOf(rows.slice(0, 1))[0]?.first}
      style={{ containIntrinsicBlockSize: `auto ${height}px` }}
    >
      <Deferred
        as="div"
        height={height}
        isWanted={marks.isWanted || start === 0 || layout.rows.length <= MOST_AT_ONCE}
        draw={drawRows}
      />
    </div>
  );
}

function RowView(props: {
  reader: ReaderState;
  row: Row;
  classes: string[];
  remarks: Remark[];
}): VNode {
  const { reader, row, classes, remarks } = props;
  const cells = useMemo(() => {
    const [left, right] = row.map((cell, at) => {
      const side = row.length === 1 ? undefined : at === 0 ? "old" : "new";
      if (!cell) return <div key={at} class="no-cell" />;
      return (
        <CellView key={at} reader={reader} cell={cell} side={side} marks={classes[at] ?? ""} />
      );
    });
    return right ? <div class="sides">{[left, right]}</div> : left;
  }, [row, classes.join()]);
  const isAbove = (remark: Remark): boolean => remark.kind === "removed" && remark.isAbove;
  const draw = (remark: Remark): VNode => (
    <RemarkView
      key={JSON.stringify([
        remark.kind,
        "lines" in remark ? remark.lines : remark.line,
        remark.kind === "earlier" && remark.text,
      ])}
      reader={reader}
      remark={remark}
      isOnRight={"lines" in remark && remark.lines.last === row[1]?.last}
    />
  );
  return (
    <>
      {remarks.filter(isAbove).map(draw)}
      {cells}
      {remarks.filter((remark) => !isAbove(remark)).map(draw)}
    </>
  );
}
