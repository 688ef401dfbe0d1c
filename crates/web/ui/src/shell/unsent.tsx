import type { ComponentChildren, VNode } from "preact";
import { CopyButton } from "../form/copy-button.tsx";
import type { UnsentText } from "../state/interview.ts";

/** The person's words that go nowhere, to be copied. */
export function Unsent(props: {
  lead: string;
  entries: UnsentText[];
  children?: ComponentChildren;
}): VNode | null {
  if (props.entries.length === 0) return null;
  return (
    <div class="unsent">
      <p>{props.lead}</p>
      {props.entries.map(({ label, text }, at) => (
        <figure key={at}>
          <figcaption dir="auto">{label}</figcaption>
          <CopyButton text={text} />
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls when it is long */}
          <blockquote dir="auto" tabIndex={0}>
            {text}
          </blockquote>
        </figure>
      ))}
      {props.children}
    </div>
  );
}
