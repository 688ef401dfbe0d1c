import type { ComponentChild, VNode } from "preact";

export function ScrollingTable({ children }: { children: ComponentChild }): VNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a wide table is scrolled with the arrows
    <div class="table" tabIndex={0}>
      <table>{children}</table>
    </div>
  );
}
