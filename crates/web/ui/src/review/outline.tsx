import { type Signal, useComputed } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { DiffFile, Landmark, ReviewDocument } from "../wire.generated.ts";
import type { ReaderState } from "./reader-state.ts";

/** The heading, or the file of a diff, that this line is under. */
export function landmarkOver({ outline }: ReviewDocument, line: number): Landmark | undefined {
  return outline.findLast((it) => it.line <= line && it.kind !== "hunk");
}

/** A diff's files or a document's headings, with the number of comments in each. */
export function Outline(props: { reader: ReaderState; isOpen: Signal<boolean> }): VNode | null {
  const { reader, isOpen } = props;
  const { document } = reader;
  const list = useRef<HTMLUListElement>(null);
  const current = useComputed(() => landmarkOver(document, reader.currentLine.value)).value;
  // As text, so that typing in a comment does not draw the list again.
  const commented = useComputed(() =>
    reader.comments.value.map((it) => it.lines.first).join(),
  ).value;
  useLayoutEffect(() => {
    const [box, entry] = [list.current, list.current?.querySelector("[aria-current=true]")];
    if (!box || !(entry instanceof HTMLElement)) return;
    const least = entry.offsetTop + entry.offsetHeight - box.clientHeight;
    box.scrollTop = Math.min(Math.max(box.scrollTop, least), entry.offsetTop);
  }, [current, isOpen.value]);

  const entries = useMemo(() => {
    const counts = Map.groupBy(reader.comments.peek(), (it) =>
      landmarkOver(document, it.lines.first),
    );
    const files = new Map(document.files.map((file) => [file.line, file]));
    const landmarks = document.outline.filter(({ kind }) => kind !== "hunk");
    return landmarks.map((landmark) => {
      const { line, title } = landmark;
      const [file, count] = [files.get(line), counts.get(landmark)?.length];
      const level = /^#+/.exec(document.lines[line - 1]?.text ?? "")?.[0].length ?? 1;
      const folderEnd = file ? title.lastIndexOf("/") + 1 : 0;
      const pick = (): void => {
        [isOpen.value, reader.isExtending.value] = [false, false];
        reader.goTo(line, "top");
        reader.focus();
      };
      return (
        <li key={line} data-level={Math.min(level, 4)}>
          <button type="button" title={title} aria-current={landmark === current} onClick={pick}>
            <span dir="auto">
              {title.slice(folderEnd)}
              {folderEnd > 0 && <small> {title.slice(0, folderEnd - 1)}</small>}
            </span>
            {count && (
              <b class="comment-count">
                {count}
                <span class="unseen"> commented</span>
              </b>
            )}
            {file && <LineCounts file={file} />}
          </button>
        </li>
      );
    });
  }, [current, commented]);
  if (entries.length === 0) return null;
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key !== "Escape") return;
    event.preventDefault();
    isOpen.value = false;
    reader.focus();
  };
  return (
    <div class={isOpen.value ? "outline open" : "outline"}>
      <ul
        ref={list}
        aria-label={document.format === "diff" ? "Files" : "Headings"}
        onKeyDown={onKeyDown}
      >
        {entries}
      </ul>
    </div>
  );
}

export function LineCounts({ file: { added, removed } }: { file: DiffFile }): VNode {
  return (
    <span class="line-counts">
      {added > 0 && <ins>+{added}</ins>} {removed > 0 && <del>−{removed}</del>}
    </span>
  );
}
