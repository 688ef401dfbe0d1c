import type { ComponentChildren, VNode } from "preact";
import type { ReaderState, Stop } from "./reader-state.ts";

interface Props {
  reader: ReaderState;
  kind: Stop;
  name: string;
  /** The two keys that do the same. */
  keys?: string | undefined;
  children: ComponentChildren;
}

/** Buttons for the previous and the next of something, around a label. */
export function Stepper({ reader, kind, name, keys, children }: Props): VNode {
  const button = (step: 1 | -1): VNode => {
    const [label, key] = step < 0 ? [`Previous ${name}`, keys?.[0]] : [`Next ${name}`, keys?.[1]];
    return (
      <button
        type="button"
        class={step < 0 ? "quiet step up" : "quiet step"}
        aria-label={label}
        title={key ? `${label}: ${key}` : label}
        onClick={(event) => {
          reader.jump(kind, step);
          returnFocus(reader, event);
        }}
      />
    );
  };
  return (
    <span class="stepper">
      {button(-1)}
      {children}
      {button(1)}
    </span>
  );
}

/** After a click the keys are the document's again. A button that a key pressed keeps them. */
export function returnFocus(reader: ReaderState, { detail }: MouseEvent): void {
  if (detail > 0) reader.focus();
}
