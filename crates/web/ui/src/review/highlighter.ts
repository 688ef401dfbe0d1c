import { highlightByLine, prism, type Token } from "../content/languages.ts";
import type { Code, ReviewDocument } from "../wire.generated.ts";

/** A longer hunk or file is highlighted in parts of this many lines, as they come into view. */
const PART = 1000;

/** Colours a document's lines when they are drawn. Each side of a hunk is read as code of its own. */
export class Highlighter {
  private readonly document: ReviewDocument;
  private readonly byLine = new Map<number, Token[]>();
  private readonly byBlock = new Map<Code, Token[][]>();
  private hasLibrary = false;

  constructor(document: ReviewDocument) {
    this.document = document;
  }

  line(number: number): Token[] {
    this.followLibrary();
    if (!this.byLine.has(number)) this.highlightAround(number);
    return this.byLine.get(number) ?? [{ text: this.document.lines[number - 1]?.text ?? "" }];
  }

  /** For a block of code in rendered Markdown. */
  codeLine(code: Code, at: number): Token[] {
    this.followLibrary();
    const { codeLines, language } = code;
    const source = (): string => codeLines.map(({ text }) => text).join("\n");
    const lines =
      this.byBlock.get(code) ?? highlightByLine(source(), codeLines[0]?.diff ? "" : language);
    this.byBlock.set(code, lines);
    return lines[at] ?? [];
  }

  /** Whatever draws a line is drawn again once the grammars have loaded. */
  private followLibrary(): void {
    if (this.hasLibrary || !prism.value) return;
    this.hasLibrary = true;
    this.byLine.clear();
    this.byBlock.clear();
  }

  private highlightAround(number: number): void {
    const { format, lines, files, name } = this.document;
    const kindOf = (line: number): string | undefined => lines[line - 1]?.diff;
    const isCode = (line: number): boolean =>
      format === "diff"
        ? ["added", "removed", "context"].includes(kindOf(line) ?? "")
        : line <= lines.length;
    if (!isCode(number)) return;
    let [first, last] = [number, number];
    while (first % PART !== 1 && isCode(first - 1)) first--;
    while (last % PART !== 0 && isCode(last + 1)) last++;
    const path = format === "diff" ? files.findLast(({ line }) => line < number)?.name : name;
    const language = format === "markdown" ? "markdown" : extensionOf(path ?? "");
    const all = Array.from({ length: last - first + 1 }, (_, at) => first + at);
    for (const other of format === "diff" ? ["added", "removed"] : ["removed"]) {
      const side = all.filter((line) => kindOf(line) !== other);
      const source = side.map((line) => lines[line - 1]?.text).join("\n");
      const tokens = highlightByLine(source, language);
      for (const [at, line] of side.entries()) this.byLine.set(line, tokens[at] ?? []);
    }
  }
}

/** For a file without one, such as `Makefile`, its name. */
function extensionOf(path: string): string {
  return path.split(/[./]/).at(-1)?.toLowerCase() ?? "";
}
