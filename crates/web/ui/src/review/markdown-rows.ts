/** Rendered Markdown as rows: one for each line of a paragraph, a table or a block of code. */

import type { Block, Code, Inline, LineRange, ReviewDocument } from "../wire.generated.ts";
import { type Cell, type CellContent, type Indent, lineCell, type Row } from "./rows.ts";

/** A line with only these holds nothing to read. */
const ONLY_MARKS = /^[\s>]*$/;

export function markdownRows({ blocks, lines }: ReviewDocument): Row[] {
  const cells: Cell[] = [];
  const isDrawn = new Uint8Array(lines.length + 1);
  let indents: Indent[] = [];

  const add = ({ first, last }: LineRange, content: CellContent): void => {
    const previous = cells.at(-1);
    // The cursor tells cells apart by their first lines.
    const own = Math.max(first, (previous?.first ?? 0) + 1);
    cells.push({ ...content, first: own, last: Math.max(own, last), indents });
    indents = indents.map((it) => (it === "quote" ? it : { marker: "" }));
  };
  const addLine = (line: number, content: CellContent): void =>
    add({ first: line, last: line }, content);
  const addCode = (code: Code): void => {
    for (const [at, { line }] of code.codeLines.entries())
      addLine(line, { kind: "code", code, at });
  };
  const within = (indent: Indent, draw: () => void): void => {
    indents = [...indents, indent];
    draw();
    indents = indents.slice(0, -1);
  };

  const addBlock = (block: Block): void => {
    const { first, last } = block.lines;
    const start = cells.length;
    switch (block.kind) {
      case "quote":
        within("quote", () => block.blocks.forEach(addBlock));
        break;
      case "list":
        for (const [at, item] of block.items.entries()) {
          within({ marker: block.start === null ? "•" : `${block.start + at}.` }, () => {
            if (item.blocks.length === 0) add(item.lines, { kind: "text", content: [] });
            item.blocks.forEach(addBlock);
          });
          isDrawn[item.lines.first] = 1;
        }
        break;
      case "heading": {
        const level = /#+/.exec(lines[first - 1]?.text ?? "")?.[0].length ?? 2;
        add(block.lines, { kind: "text", content: block.content, level });
        break;
      }
      case "paragraph":
      case "itemText": {
        const parts = splitAtBreaks(block.content, first);
        for (const [at, { line, content }] of parts.entries()) {
          const end = (parts[at + 1]?.line ?? last + 1) - 1;
          add({ first: line, last: end }, { kind: "text", content });
        }
        break;
      }
      case "table":
        for (const { line, cells } of [block.head, ...block.rows])
          addLine(line, { kind: "tableRow", table: block, cells });
        break;
      case "rawHtml":
        addCode(block);
        break;
      case "rule":
        add(block.lines, { kind: "block", block });
        break;
      case "fenced": {
        const { heading, caption, body } = block;
        const label = (text: string): CellContent => ({
          kind: "text",
          content: [{ kind: "emphasis", content: [{ kind: "text", text }] }],
        });
        // HTML is shown as its source, since a drawn page hides its comments and scripts.
        const isCode = body.kind === "markup" || (body.kind === "code" && !body.isTextArt);
        if (body.kind !== "markdown" && !isCode) {
          add(block.lines, { kind: "block", block });
          break;
        }
        if (heading || caption)
          addLine(first, label([heading, caption].filter(Boolean).join(": ")));
        if (body.kind === "markdown") body.blocks.forEach(addBlock);
        else addCode(body);
      }
    }
    if (block.kind !== "quote" && block.kind !== "list") isDrawn.fill(1, first, last + 1);
    const opening = cells[start];
    const isTight = block.kind === "itemText" || (block.kind === "list" && indents.length > 0);
    if (opening && !isTight) opening.startsBlock = true;
  };
  blocks.forEach(addBlock);

  // Markdown draws nothing for a link's definition, but the person approves that line too.
  for (const [at, { text }] of lines.entries())
    if (!isDrawn[at + 1] && !ONLY_MARKS.test(text)) cells.push(lineCell(at + 1));
  return cells.sort((a, b) => a.first - b.first).map((cell) => [cell]);
}

interface Part {
  line: number;
  content: Inline[];
}

/** Emphasis or a link that spans a line break goes on in the next part. */
function splitAtBreaks(content: Inline[], firstLine: number): Part[] {
  let part: Part = { line: firstLine, content: [] };
  const parts = [part];
  const startPart = (line: number): void => {
    part = { line, content: [] };
    parts.push(part);
  };
  for (const inline of content) {
    if (inline.kind === "lineBreak") {
      startPart(inline.line);
    } else if ("content" in inline) {
      for (const [at, inner] of splitAtBreaks(inline.content, part.line).entries()) {
        if (at > 0) startPart(inner.line);
        part.content.push({ ...inline, content: inner.content });
      }
    } else {
      part.content.push(inline);
    }
  }
  return parts;
}
