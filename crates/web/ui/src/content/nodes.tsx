import { type ComponentChild, createContext, h, type VNode } from "preact";
import type { Node } from "../wire.generated.ts";
import { Chart } from "./chart.tsx";
import { Code } from "./code.tsx";
import { Diagram } from "./diagram.tsx";
import { Frame } from "./frame.tsx";
import { Picture } from "./picture.tsx";

/** The id of the interview that the content belongs to. */
export const Interview = createContext("");

/** A model's content. It is built as elements and text, and not from markup. */
export function Nodes({ nodes }: { nodes: Node[] }): VNode | null {
  return nodes.length > 0 ? (
    <div class="content" dir="auto">
      {nodes.map((node) => build(node))}
    </div>
  ) : null;
}

/** `marked` are the rows to mark in a table, counted from 1. */
function build(node: Node, marked: number[] = []): ComponentChild {
  const children = (): ComponentChild[] =>
    "children" in node ? node.children.map((child) => build(child, marked)) : [];
  switch (node.kind) {
    case "text":
      return node.text;
    case "element":
      if (node.tag === "table") return <Table>{children()}</Table>;
      if (node.tag === "tbody")
        return (
          <tbody>{node.children.map((row, at) => tableRow(row, marked.includes(at + 1)))}</tbody>
        );
      // A model's headings look like headings, but stay out of the form's own outline.
      return node.tag === "h3" ? (
        <p class="heading">{children()}</p>
      ) : (
        h(node.tag, {}, ...children())
      );
    case "list":
      return node.start === null ? <ul>{children()}</ul> : <ol start={node.start}>{children()}</ol>;
    case "link":
      return (
        <a href={node.href} title={node.href} target="_blank" rel="noopener noreferrer">
          {children()}
        </a>
      );
    case "figure":
      return (
        <figure>
          {node.heading && <p class="file">{node.heading}</p>}
          {build(node.body)}
          {node.caption && <figcaption>{node.caption}</figcaption>}
        </figure>
      );
    case "markdown":
      return <div class="markdown">{node.children.map((child) => build(child, node.marked))}</div>;
    case "image":
      return <Picture source={node.source} alt={node.alt} />;
    case "code":
      return <Code {...node} />;
    case "diagram":
      return <Diagram source={node.source} />;
    case "chart":
      return <Chart source={node.source} />;
    case "markup":
      return <Frame source={node.source} />;
  }
}

function tableRow(row: Node, isMarked: boolean): VNode {
  return (
    <tr class={isMarked ? "marked" : undefined}>
      {"children" in row && row.children.map((cell) => build(cell))}
    </tr>
  );
}

export function Table({ children }: { children: ComponentChild }): VNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a wide table is scrolled with the arrows
    <div class="table" tabIndex={0}>
      <table>{children}</table>
    </div>
  );
}
