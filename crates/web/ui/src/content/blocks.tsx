import type { ComponentChild, VNode } from "preact";
import type { Block, FenceBody, Inline, Table } from "../wire.generated.ts";
import { Chart } from "./chart.tsx";
import { CodeBlock, textOf } from "./code.tsx";
import { Diagram } from "./diagram.tsx";
import { Frame } from "./frame.tsx";
import { ContentImage } from "./image.tsx";
import { ScrollingTable } from "./table.tsx";

/** The core's document tree as elements and text. Nothing in it is parsed as markup. */
export function Blocks({ blocks }: { blocks: Block[] }): VNode | null {
  return blocks.length > 0 ? (
    <div class="content" dir="auto">
      {blocks.map(renderBlock)}
    </div>
  ) : null;
}

/** A question, a label or a description. `inlines` are empty if it has no code or emphasis. */
export function styled(inlines: Inline[], plain: string): ComponentChild {
  return inlines.length > 0 ? inlines.map(renderInline) : plain;
}

/** The block with a diagram, a chart or markup turned into its code, for one that is half written. */
export function asSource(block: Block): Block {
  if (block.kind !== "fenced" || !("codeLines" in block.body)) return block;
  return { ...block, body: { ...block.body, kind: "code" } };
}

function renderBlock(block: Block): ComponentChild {
  switch (block.kind) {
    case "paragraph":
      return <p>{block.content.map(renderInline)}</p>;
    case "itemText":
      return block.content.map(renderInline);
    case "heading":
      // A model's headings look like headings, but stay out of the form's own outline.
      return <p class="heading">{block.content.map(renderInline)}</p>;
    case "quote":
      return <blockquote>{block.blocks.map(renderBlock)}</blockquote>;
    case "list": {
      const items = block.items.map((item, at) => <li key={at}>{item.blocks.map(renderBlock)}</li>);
      return block.start === null ? <ul>{items}</ul> : <ol start={block.start}>{items}</ol>;
    }
    case "table":
      return renderTable(block);
    case "rule":
      return <hr />;
    case "rawHtml":
      return (
        <figure>
          <CodeBlock code={block} />
        </figure>
      );
    case "fenced":
      return (
        <figure>
          {block.heading && <p class="file">{block.heading}</p>}
          {renderFenceBody(block.body)}
          {block.caption && <figcaption>{block.caption}</figcaption>}
        </figure>
      );
  }
}

function renderFenceBody(body: FenceBody): VNode {
  switch (body.kind) {
    case "code":
      return <CodeBlock code={body} />;
    case "markdown":
      return <div class="markdown">{body.blocks.map(renderBlock)}</div>;
    case "image":
      return <ContentImage source={body.source} alt={body.alt} />;
    case "diagram":
      return <Diagram source={textOf(body)} />;
    case "chart":
      return <Chart source={textOf(body)} />;
    case "markup":
      return <Frame source={textOf(body)} />;
  }
}

function renderInline(inline: Inline): ComponentChild {
  switch (inline.kind) {
    case "text":
      return inline.text;
    case "code":
      return <code>{inline.text}</code>;
    case "emphasis":
      return <em>{inline.content.map(renderInline)}</em>;
    case "strong":
      return <strong>{inline.content.map(renderInline)}</strong>;
    case "strikethrough":
      return <del>{inline.content.map(renderInline)}</del>;
    case "link":
      return (
        <a href={inline.url} title={inline.url} target="_blank" rel="noopener noreferrer">
          {inline.content.map(renderInline)}
        </a>
      );
    case "inertLink":
      return inline.content.map(renderInline);
    case "image":
      return <ContentImage source={inline.source} alt={inline.alt} />;
    case "lineBreak":
      return [<br key="break" />, "\u00a0".repeat(inline.indent)];
    case "checkbox":
      return inline.checked ? "☑ " : "☐ ";
  }
}

function renderTable({ alignments, head, rows }: Table): VNode {
  const cells = (row: Inline[][], isHead: boolean): VNode[] =>
    row.map((content, column) => {
      // A screen reader would announce an empty `th` as a heading.
      const Cell = isHead && content.length > 0 ? "th" : "td";
      return (
        <Cell key={column} style={{ textAlign: alignments[column] }}>
          {content.map(renderInline)}
        </Cell>
      );
    });
  return (
    <ScrollingTable>
      <thead>
        <tr>{cells(head.cells, true)}</tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr key={row.line} class={row.marked ? "marked" : undefined}>
            {cells(row.cells, false)}
          </tr>
        ))}
      </tbody>
    </ScrollingTable>
  );
}
