import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { isComposing } from "../form/keyboard.ts";
import type { ReaderState } from "./reader-state.ts";
import { contains } from "./rows.ts";
import { Stepper } from "./stepper.tsx";

/** Only this many are marked, around the cursor. */
const MOST_MARKED = 300;

export function openSearch(reader: ReaderState): void {
  reader.bringCursorIntoSight();
  reader.search.value ??= "";
  const box = reader.element.current?.querySelector<HTMLInputElement>(".reader-search input");
  box?.focus({ preventScroll: true });
  box?.select();
}

/** The cursor follows the words as they are typed. Enter on the same words goes to the next match. */
export function Search({ reader }: { reader: ReaderState }): VNode {
  const box = useRef<HTMLInputElement>(null);
  const start = useRef({ line: 1, hasTyped: false });
  const [words, matches, cursor] = [reader.search.value, reader.matches.value, reader.cursor.value];
  useLayoutEffect(() => box.current?.focus({ preventScroll: true }), []);
  useEffect(() => markMatches(reader), [words, cursor]);

  const onKeyDown = (event: KeyboardEvent): void => {
    if (isComposing(event) || !["Enter", "Escape"].includes(event.key)) return;
    event.preventDefault();
    // Without a match the focus stays, or the next words would be a comment on the wrong line.
    if (event.key === "Enter" && words && matches.length === 0) return;
    if (event.key === "Escape" || !words) reader.search.value = undefined;
    else if (event.shiftKey || !start.current.hasTyped)
      reader.jump("match", event.shiftKey ? -1 : 1);
    reader.focus();
  };
  const at = matches.findIndex((line) => contains(cursor, line)) + 1;
  const count = `${matches.length} ${matches.length === 1 ? "match" : "matches"}`;
  return (
    <div class="reader-search">
      <input
        ref={box}
        aria-label="Search the document"
        placeholder="Search"
        enterKeyHint="search"
        value={words}
        onKeyDown={onKeyDown}
        onFocus={() => {
          start.current = { line: reader.cursor.value.first, hasTyped: false };
        }}
        onInput={({ currentTarget }) => {
          start.current.hasTyped = true;
          [reader.search.value, reader.isExtending.value] = [currentTarget.value, false];
          const found = reader.matches.value;
          const line = found.find((it) => it >= start.current.line) ?? found[0];
          if (line) reader.goTo(line);
        }}
      />
      <Stepper reader={reader} kind="match" name="match">
        <span role="status">{at > 0 ? `${at} of ${matches.length}` : count}</span>
      </Stepper>
      <button
        type="button"
        class="quiet"
        aria-label="Close the search"
        onClick={() => {
          reader.search.value = undefined;
          reader.focus();
        }}
      >
        ×
      </button>
    </div>
  );
}

/** Marks the words without drawing their lines again. Returns what takes the marks away. */
function markMatches(reader: ReaderState): () => void {
  const words = reader.search.value?.toLowerCase();
  if (!words || !CSS.highlights) return () => {};
  const [matches, layout] = [reader.matches.value, reader.layout.value];
  const near = matches.findIndex((line) => line >= reader.cursor.value.first);
  const from = Math.max(0, near - MOST_MARKED / 2);
  const lines = new Set(
    matches.slice(from, from + MOST_MARKED).map((it) => layout.cellOf(it).first),
  );
  const cells = [...(reader.element.current?.querySelectorAll<HTMLElement>(".cell") ?? [])];
  const found = cells.filter(({ dataset }) => lines.has(Number(dataset.line)));
  CSS.highlights.set("match", new Highlight(...found.flatMap((cell) => rangesIn(cell, words))));
  return () => CSS.highlights.delete("match");
}

/** The words may span several of the cell's text nodes. */
function rangesIn(cell: Element, words: string): Range[] {
  const walker = document.createTreeWalker(cell, NodeFilter.SHOW_TEXT);
  const nodes: { node: Text; start: number }[] = [];
  let text = "";
  for (let node = walker.nextNode(); node instanceof Text; node = walker.nextNode()) {
    nodes.push({ node, start: text.length });
    text += node.data.toLowerCase();
  }
  const point = (offset: number): [Node, number] => {
    const { node, start = 0 } = nodes.findLast(({ start }) => start <= offset) ?? {};
    return [node ?? cell, Math.min(offset - start, node?.length ?? 0)];
  };
  const ranges: Range[] = [];
  let at = text.indexOf(words);
  for (; at >= 0 && ranges.length < MOST_MARKED; at = text.indexOf(words, at + words.length)) {
    const range = new Range();
    range.setStart(...point(at));
    range.setEnd(...point(at + words.length));
    ranges.push(range);
  }
  return ranges;
}
