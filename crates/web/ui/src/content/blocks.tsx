import type { ComponentChild, VNode } from "preact";
import type { Block, FenceBody, Inline, LineRange, ListItem } from "../wire.generated.ts";
import { Chart } from "./chart.tsx";
import { CodeBlock, textOf } from "./code.tsx";
import { inParts } from "./deferred.tsx";
import { Diagram } from "./diagram.tsx";
import { Frame } from "./frame.tsx";
import { ContentImage } from "./image.tsx";
import { ContentTable } from "./table.tsx";

/** The core's document tree as elements and text. Nothing in it is parsed as markup. */
export function Blocks({ blocks }: { blocks: Block[] }): VNode | null {
  return blocks.length > 0 ? (
    <div class="content" dir="auto">
      {renderBlocks(blocks)}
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

function renderBlocks(blocks: Block[]): ComponentChild[] {
  return inParts(blocks, renderBlock, "div", { linesOf });
}

function linesOf({ lines }: { lines: LineRange }): number {
  return lines.last - lines.first + 1;
}

function renderBlock(block: Block): ComponentChild {
  switch (block.kind) {
    case "paragraph":
      return <p>{inParts(block.content, renderInline, "span", { linesOf: breaksOf })}</p>;
    case "itemText":
      return block.content.map(renderInline);
    case "heading":
      // A model's headings look like headings, but stay out of the form's own outline.
      return <p class="heading">{block.content.map(renderInline)}</p>;
    case "quote":
      return <blockquote>{renderBlocks(block.blocks)}</blockquote>;
    case "list": {
      const renderItem = (item: ListItem, at: number): VNode => (
        <li key={at} value={block.start === null ? undefined : block.start + at}>
          {renderBlocks(item.blocks)}
        </li>
      );
      const items = inParts(block.items, renderItem, "li", { linesOf });
      return block.start === null ? <ul>{items}</ul> : <ol start={block.start}>{items}</ol>;
    }
    case "table":
      return <ContentTable table={block} renderInline={renderInline} />;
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

function breaksOf({ kind }: Inline): number {
  return kind === "lineBreak" ? 1 : 0;
}

function renderFenceBody(body: FenceBody): VNode {
  switch (body.kind) {
    case "code":
      return <CodeBlock code={body} />;
    case "markdown":
      return <div class="markdown">{renderBlocks(body.blocks)}</div>;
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

export function renderInline(inline: Inline): ComponentChild {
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
        <a
          href={inline.url}
          title={inline.url}
          data-destination={unlessShown(inline.url, inline.content)}
          target="_blank"
          rel="noopener noreferrer"
        >
          {inline.content.map(renderInline)}
        </a>
      );
    case "inertLink":
      return (
        <span data-destination={unlessShown(inline.destination, inline.content)}>
          {inline.content.map(renderInline)}
        </span>
      );
    case "image":
      return <ContentImage source={inline.source} alt={inline.alt} />;
    case "lineBreak":
      return [<br key="break" />, "\u00a0".repeat(inline.indent)];
    case "checkbox":
      return inline.checked ? "☑ " : "☐ ";
  }
}

/** A link's destination, unless that is its text. The reader writes it out. */
function unlessShown(destination: string, [first, ...rest]: Inline[]): string | undefined {
  const isShown = first?.kind === "text" && first.text === destination && rest.length === 0;
  return isShown ? undefined : destination;
}
