import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect, useMemo } from "preact/hooks";
import { ownShortcuts } from "../form/footer.tsx";
import { afterPaint } from "../paint.ts";
import { DocumentRows } from "./document-rows.tsx";
import { onDocumentClick, onDocumentKey, onDocumentPress } from "./input.ts";
import { Outline } from "./outline.tsx";
import type { ReaderState } from "./reader-state.ts";
import { linesInWords } from "./rows.ts";
import { Toolbar } from "./toolbar.tsx";
import { dialogOf, scrollIntoSight, topLine } from "./viewport.ts";

/** A document, with its toolbar and its list of files or headings. In a dialog it has `onClose`. */
export function Reader({ reader, onClose }: { reader: ReaderState; onClose?(): void }): VNode {
  const { format, name, lines, round, roundInWords } = reader.document;
  const isListOpen = useSignal(false);
  useSizes(reader);
  useScrolledPlace(reader);
  const digits = useMemo(
    () =>
      `${lines.reduce((most, it, at) => Math.max(most, it.old ?? 0, it.new ?? 0, it.diff ? 0 : at + 1), 10)}`
        .length,
    [],
  );
  const showShortcuts = (isShown: boolean) => (): void => {
    ownShortcuts.value = isShown && reader.takesComments ? shortcutsOf(reader) : undefined;
  };
  useLayoutEffect(() => showShortcuts(false), []);
  const returnToCursor = ({ relatedTarget }: FocusEvent): void => {
    // A click in the document is aimed at what is on screen.
    const isByKey = reader.element.current?.querySelector(".document:focus-visible");
    if (isByKey && (relatedTarget as Element | null)?.closest(".verdict"))
      reader.wanted.value = { line: reader.cursor.value.first, alignment: "nearest" };
  };
  return (
    <>
      {round && (
        <div class="round">
          <b>{roundInWords}</b>
          {round.text && <p dir="auto">On the whole, you wrote: {round.text}</p>}
        </div>
      )}
      <div
        ref={reader.element}
        class={`reader of-${format} as-${reader.view.value}`}
        style={{ "--digits": digits }}
        onFocusIn={showShortcuts(true)}
        onFocusOut={showShortcuts(false)}
      >
        <Toolbar reader={reader} isListOpen={isListOpen} onClose={onClose} />
        <Outline reader={reader} isOpen={isListOpen} />
        {/* biome-ignore lint/a11y/useSemanticElements: a fieldset cannot take the focus */}
        <div
          class="document content"
          role="group"
          aria-label={name ?? "The document"}
          dir="ltr"
          // biome-ignore lint/a11y/noNoninteractiveTabindex: it has a cursor, which keys move
          tabIndex={0}
          data-stop
          onFocus={returnToCursor}
          onKeyDown={(event) => onDocumentKey(reader, event)}
          onMouseDown={(event) => onDocumentPress(reader, event)}
          onClick={(event) => {
            isListOpen.value = false;
            onDocumentClick(reader, event);
          }}
        >
          <DocumentRows reader={reader} />
        </div>
        <CursorStatus reader={reader} />
      </div>
    </>
  );
}

/** Reads the cursor's line to a screen reader, and keeps it in sight for everyone else. */
function CursorStatus({ reader }: { reader: ReaderState }): VNode {
  const [wanted, cursor, range] = [reader.wanted.value, reader.cursor.value, reader.range.value];
  useLayoutEffect(() => {
    if (!wanted) return;
    const reveal = (): void => {
      const element = reader.element.current;
      const cell = `.cell[data-line="${reader.layout.value.cellOf(wanted.line).first}"]`;
      const target =
        element?.querySelector(".editing:focus-within") ?? element?.querySelector(cell);
      if (element && target) scrollIntoSight(element, target, wanted.alignment);
    };
    // The rows may be drawn after this, and those around them have only a guessed height till then.
    queueMicrotask(reveal);
    return afterPaint(reveal);
  }, [wanted]);
  const { text, diff } = reader.document.lines[cursor.first - 1] ?? {};
  const sign = diff === "added" || diff === "removed" ? `, ${diff}` : "";
  return (
    <p class="unseen" role="status">
      {wanted && `${linesInWords(reader.document, range)}${sign}: ${text?.slice(0, 500)}`}
    </p>
  );
}

/** The view goes by the document's width, and the toolbar stays under the top bar if that stays. */
function useSizes(reader: ReaderState): void {
  useLayoutEffect(() => {
    const element = reader.element.current;
    const [text, toolbar] = [".document", ".reader-bar"].map((it) => element?.querySelector(it));
    const topBar = document.querySelector(".top-bar");
    if (!element || !text || !toolbar || !topBar) return;
    const measure = (): void => {
      const stays = !dialogOf(element) && getComputedStyle(topBar).position === "sticky";
      element.style.setProperty("--top", `${stays ? topBar.getBoundingClientRect().height : 0}px`);
      element.style.setProperty("--bar-height", `${toolbar.getBoundingClientRect().height}px`);
      reader.width.value = text.clientWidth;
    };
    measure();
    // A frame later, since another view changes the size that is being reported.
    const sizes = new ResizeObserver(() => requestAnimationFrame(measure));
    for (const it of [text, toolbar, topBar]) sizes.observe(it);
    return () => sizes.disconnect();
  }, []);
}

/** Keeps the place through a reload, a visit to another page, and a change of view. */
function useScrolledPlace(reader: ReaderState): void {
  const view = reader.view.value;
  useLayoutEffect(() => {
    const line = reader.scrolledTo.peek();
    const scroller = dialogOf(reader.element.current) ?? window;
    const follow = (): void => {
      const element = reader.element.current;
      const top = element && topLine(element);
      reader.scrolledTo.value = top && top > reader.layout.value.cellOf(1).last ? top : null;
      if (top)
        reader.currentLine.value = reader.isCursorInSight() ? reader.cursor.value.first : top;
    };
    // The form puts the page and the focus in their places first.
    const frame = requestAnimationFrame(() => {
      if (line) reader.wanted.value = { line, alignment: "top" };
      scroller.addEventListener("scroll", follow);
    });
    return () => {
      cancelAnimationFrame(frame);
      scroller.removeEventListener("scroll", follow);
    };
  }, [view]);
}

function shortcutsOf({ document: { format, round } }: ReaderState): string[][] {
  return [
    ["↑↓", "line"],
    ["Shift+↑↓", "range"],
    ["Enter", "comment"],
    ["/", "search"],
    format === "code" ? [] : ["[ ]", format === "diff" ? "hunk" : "heading"],
    format === "diff" ? ["{ }", "file"] : [],
    ["< >", "comments"],
    round ? ["( )", "changes"] : [],
    ["Tab", "verdict"],
  ];
}
