import type { ComponentChildren, VNode } from "preact";

/** The person's words that went nowhere, to be copied. */
export function Unsent(props: {
  lead: string;
  texts: string[];
  children?: ComponentChildren;
}): VNode | null {
  if (props.texts.length === 0) return null;
  return (
    <div class="unsent">
      <p>
        {props.lead} {props.children}
      </p>
      {props.texts.map((text) => (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls when it is long
        <blockquote key={text} dir="auto" tabIndex={0}>
          {text}
        </blockquote>
      ))}
    </div>
  );
}
