/** What stands between the document's lines: comments, and what an earlier round had there. */

import type { VNode } from "preact";
import { hasMod, isComposing } from "../form/keyboard.ts";
import { TextBox } from "../form/text-box.tsx";
import type { Change, Comment, EarlierComment } from "../wire.generated.ts";
import type { ReaderState } from "./reader-state.ts";
import { linesInWords } from "./rows.ts";

/** More removed lines than this are folded. */
const MOST_UNFOLDED = 4;

export type Remark =
  | ({ kind: "comment" | "editing" | "deleted" } & Comment)
  | ({ kind: "earlier" } & EarlierComment)
  | ({ kind: "removed"; isAbove: boolean } & Change);

interface Props {
  reader: ReaderState;
  remark: Remark;
  /** Whether it is about the new side of a diff that has two. */
  isOnRight: boolean;
}

export function RemarkView({ reader, remark, isOnRight }: Props): VNode {
  if (remark.kind === "removed") return <Removed lines={remark.removed} />;
  const { lines, text } = remark;
  const place = linesInWords(reader.document, lines);
  const base = isOnRight ? "remark on-right" : "remark";
  // In the document, keys do what these buttons do, and Tab goes to the verdict.
  const button = (label: string, act: () => void): VNode => (
    <button
      type="button"
      class="quiet"
      tabIndex={remark.kind === "editing" ? 0 : -1}
      aria-label={label === "Done" ? undefined : `${label} the comment on ${place}`}
      onClick={act}
    >
      {label}
    </button>
  );
  const onKeyDown = (event: KeyboardEvent): void => {
    // Elsewhere these two keys cancel and submit the whole form.
    const ends = event.key === "Escape" || (event.key === "Enter" && hasMod(event));
    if (!ends || isComposing(event)) return;
    event.preventDefault();
    reader.keep();
  };
  switch (remark.kind) {
    case "earlier":
      return (
        <div class={`${base} earlier`}>
          <p class="about">
            Your earlier comment{remark.otherFile && ` in ${remark.otherFile}`}
            {remark.isGone && <span class="badge">Its text is gone</span>}
          </p>
          {remark.isGone && <blockquote dir="auto">{remark.quote}</blockquote>}
          <p dir="auto">{text}</p>
        </div>
      );
    case "deleted":
      return (
        <div class={`${base} earlier`}>
          <p class="about">
            <span>Deleted the comment on {place}</span>
            {button("Restore", () => reader.undoDelete())}
          </p>
        </div>
      );
    case "comment":
      return (
        <div class={base}>
          <p class="about">
            <span>On {place}</span>
            {button("Edit", () => reader.edit(lines))}
            {button("Delete", () => reader.delete(lines))}
          </p>
          <p dir="auto">{text}</p>
        </div>
      );
    case "editing":
      return (
        // biome-ignore lint/a11y/noStaticElementInteractions: it hears the keys of its field
        <div class={`${base} editing`} onKeyDown={onKeyDown}>
          <TextBox
            label={`Comment on ${place}`}
            placeholder={`A comment on ${place}`}
            value={text}
            takesFocus={reader.wasOpenedByPerson}
            onText={(text) => reader.write(lines, text)}
            onDone={() => reader.commit()}
            onEnter={() => reader.keep()}
          />
          <p class="about">
            <span>On {place}</span>
            {button("Done", () => reader.keep())}
            {text && button("Delete", () => reader.delete(lines))}
          </p>
        </div>
      );
  }
}

function Removed({ lines }: { lines: string[] }): VNode {
  const text = <del>{lines.join("\n")}</del>;
  return lines.length <= MOST_UNFOLDED ? (
    <div class="remark was">
      <span class="unseen">In the last round: </span>
      {text}
    </div>
  ) : (
    <details class="remark was">
      <summary>{lines.length} lines of the last round</summary>
      {text}
    </details>
  );
}
