/** A document as the rows that the reader draws, each of which knows its source lines. */

import type {
  Block,
  Code,
  DiffFile,
  DocumentLine,
  Inline,
  LineRange,
  ReviewDocument,
  Table,
} from "../wire.generated.ts";

/** What stands before Markdown's text: a quote's bar, an item's marker, or the room under one. */
export type Indent = "quote" | { marker: string };

export type CellContent =
  | { kind: "line" }
  | { kind: "file"; file: DiffFile; details: string[] }
  | { kind: "text"; content: Inline[]; level?: number }
  | { kind: "code"; code: Code; at: number }
  | { kind: "tableRow"; table: Table; cells: Inline[][] }
  | { kind: "block"; block: Block };

/** What the cursor stands on. */
export type Cell = LineRange & CellContent & { indents?: Indent[]; startsBlock?: boolean };

/** One cell across the width, or the old and the new side of a diff. */
export type Row = [Cell] | [Cell | undefined, Cell | undefined];

/** Lines of a file's header that say no more than its name and its remarks. */
const ROUTINE_HEADER = /^(index |(new|deleted) file mode 100644$|rename (from|to) |similarity )/;
const NAMING_HEADER = /^(diff --git|---|\+\+\+) /;

export class Layout {
  readonly rows: Row[];
  /** By line. One that is not drawn, such as a blank one in Markdown, has the row before it. */
  private readonly rowByLine: number[] = [0];

  constructor(rows: Row[], lineCount: number) {
    this.rows = rows.length > 0 ? rows : [[lineCell(1)]];
    const starts = new Map<number, number>();
    this.rows.forEach((row, at) => {
      for (const cell of row) if (cell) starts.set(cell.first, at);
    });
    for (let line = 1, row = 0; line <= lineCount; line++) {
      row = starts.get(line) ?? row;
      this.rowByLine.push(row);
    }
  }

  rowOf(line: number): number {
    return this.rowByLine[line] ?? this.rows.length - 1;
  }

  cellOf(line: number): Cell {
    const row = this.rows[this.rowOf(line)] ?? [];
    return row.find((cell) => cell && contains(cell, line)) ?? row[0] ?? row[1] ?? lineCell(line);
  }
}

export function contains({ first, last }: LineRange, line: number): boolean {
  return first <= line && line <= last;
}

export function overlaps(a: LineRange, b: LineRange): boolean {
  return a.first <= b.last && b.first <= a.last;
}

export function lineCell(line: number): Cell {
  return { kind: "line", first: line, last: line };
}

/** A row for each line, or for each pair of lines. A file's header is one row. */
export function sourceRows({ lines, files }: ReviewDocument, isSideBySide: boolean): Row[] {
  const rows: Row[] = [];
  const fileAt = new Map(files.map((file, at) => [file.line, { file, next: files[at + 1] }]));
  const removals = new Map<number, [Cell, Cell | undefined]>();
  let isSplit = isSideBySide;
  for (let number = 1; number <= lines.length; number++) {
    const [{ diff, partner = 0 } = {}, cell] = [lines[number - 1], lineCell(number)];
    const { file, next } = fileAt.get(number) ?? {};
    if (file) {
      const own = lines.slice(number - 1, next && next.line - 1);
      const header = headerCell(file, own);
      rows.push([header]);
      number = header.last;
      // A new or a deleted file would leave half of the width empty.
      const isOnly = (kind: string): boolean =>
        own.every(({ diff }) => diff === kind || !hasSides(diff));
      isSplit = isSideBySide && !isOnly("added") && !isOnly("removed");
    } else if (!isSplit || !hasSides(diff)) {
      rows.push([cell]);
    } else if (diff === "removed") {
      const pair: [Cell, undefined] = [cell, undefined];
      removals.set(number, pair);
      rows.push(pair);
    } else {
      const pair = removals.get(partner);
      if (pair) pair[1] = cell;
      else rows.push([diff === "context" ? cell : undefined, cell]);
    }
  }
  return rows;
}

function hasSides(diff: DocumentLine["diff"]): boolean {
  return diff === "added" || diff === "removed" || diff === "context";
}

function headerCell(file: DiffFile, lines: DocumentLine[]): Cell {
  const length = lines.findIndex(({ diff }) => diff !== "file-header");
  const texts = (length < 0 ? lines : lines.slice(0, length)).map(({ text }) => text);
  const isRoutine = (text: string): boolean =>
    text === file.name ||
    ROUTINE_HEADER.test(text) ||
    (NAMING_HEADER.test(text) && (text.endsWith(file.name) || text.endsWith("/dev/null")));
  const details = texts.filter((text) => !isRoutine(text));
  return { kind: "file", file, details, first: file.line, last: file.line + texts.length - 1 };
}

/** For example `line 12` or `old lines 3-5`, by the numbers that the reader shows. */
export function linesInWords({ format, lines }: ReviewDocument, range: LineRange): string {
  const own = lines.slice(range.first - 1, range.last);
  const has = (kind: string): boolean => own.some(({ diff }) => diff === kind);
  const side = has("removed") && !has("added") ? "old" : "new";
  const numbers = own.flatMap((line) => line[side] ?? []);
  const crossesFiles = has("file-header") && own[0]?.diff !== "file-header";
  const inFile = numbers.length > 0 && !crossesFiles;
  const [first, last] = inFile ? [numbers[0], numbers.at(-1)] : [range.first, range.last];
  const words = first === last ? `line ${first}` : `lines ${first}-${last}`;
  if (inFile) return side === "old" ? `old ${words}` : words;
  return format === "diff" ? `${words} of the diff` : words;
}
