import { batch, computed, type ReadonlySignal, type Signal, signal } from "@preact/signals";
import { createRef } from "preact";
import { focusAnswer } from "../form/keyboard.ts";
import { isEqual } from "../state/equality.ts";
import type { InterviewState } from "../state/interview.ts";
import { commentOn, compareRanges } from "../state/overlay.ts";
import { tabSignal } from "../state/tab-storage.ts";
import {
  COMMENT_SIGN_GAP_MS,
  COMMENT_SIGNS,
  type Comment,
  type Field,
  type LineRange,
  type ReviewDocument,
} from "../wire.generated.ts";
import { Highlighter } from "./highlighter.ts";
import { markdownRows } from "./markdown-rows.ts";
import { Layout, sourceRows } from "./rows.ts";
import { type Alignment, isInSight, topLine } from "./viewport.ts";

/** In pixels: two sides of about 55 characters. */
const SIDE_BY_SIDE_WIDTH = 900;
const FIRST_LINE = { first: 1, last: 1 };

/** What the cursor can jump between. A section is a heading or a hunk. */
export type Stop = "section" | "file" | "comment" | "change" | "match";

/** A range runs from where it was begun to the cursor. */
interface Selection {
  anchor?: LineRange;
  cursor: LineRange;
}

/** A jump by a key. It has a `sign` if that key may have begun a comment instead. */
export interface Jump {
  sign: string | undefined;
  from: Selection;
  at: number;
}

/** The question that takes the comments. A context or a preview has none, and is only read. */
export interface Reviewed {
  interview: InterviewState;
  question: string;
}

/** One reader's cursor, view and open comment. The comments themselves are the question's draft. */
export class ReaderState {
  readonly document: ReviewDocument;
  readonly takesComments: boolean;
  readonly highlighter: Highlighter;
  readonly element = createRef<HTMLDivElement>();
  /** Of the document, in pixels. */
  readonly width = signal(0);
  /** Whether Markdown is shown as source, or a diff in one column. */
  readonly prefersPlain: Signal<boolean>;
  readonly hasRoomForSides = computed(() => this.width.value >= SIDE_BY_SIDE_WIDTH);
  readonly view: ReadonlySignal<"rendered" | "sides" | "source">;
  readonly layout: ReadonlySignal<Layout>;
  /** Whether the next line that is picked ends a range, as it does while Shift is held. */
  readonly isExtending = signal(false);
  /** The lines whose comment has a text field. */
  readonly editing: Signal<LineRange | null>;
  /** False for a field that was open before a reload, which must not take the focus by itself. */
  wasOpenedByPerson = false;
  readonly deleted = signal<Comment | undefined>(undefined);
  /** Set while the search field is there. */
  readonly search = signal<string | undefined>(undefined);
  readonly matches: ReadonlySignal<number[]>;
  /** The first line on screen, if the person has scrolled into the document. */
  readonly scrolledTo: Signal<number | null>;
  /** The line that the toolbar names the file or heading of. */
  readonly currentLine = signal(1);
  /** What to scroll to once it is drawn. */
  readonly wanted = signal<{ line: number; alignment: Alignment } | undefined>(undefined);
  readonly comments: ReadonlySignal<Comment[]>;
  readonly cursor = computed(() => this.layout.value.cellOf(this.selection.value.cursor.first));
  readonly range: ReadonlySignal<LineRange>;
  private readonly selection: Signal<Selection>;
  private readonly reviewed: Reviewed | undefined;
  /** The column that the cursor keeps to, side by side. */
  private side = 1;
  private lastJump: Jump | undefined;

  /** The place is kept under `key`, for as long as the tab lasts. */
  constructor(document: ReviewDocument, key: string, reviewed?: Reviewed) {
    [this.document, this.reviewed, this.takesComments] = [document, reviewed, !!reviewed];
    this.highlighter = new Highlighter(document);
    this.prefersPlain = tabSignal(`plain:${document.format}`, false);
    this.selection = tabSignal<Selection>(`cursor:${key}`, { cursor: FIRST_LINE });
    this.editing = tabSignal<LineRange | null>(`editing:${key}`, null);
    this.scrolledTo = tabSignal<number | null>(`scrolled:${key}`, null);
    this.view = computed(() => {
      if (this.prefersPlain.value || document.format === "code") return "source";
      if (document.format === "markdown") return "rendered";
      return this.hasRoomForSides.value ? "sides" : "source";
    });
    this.layout = computed(() => {
      const view = this.view.value;
      const rows =
        view === "rendered" ? markdownRows(document) : sourceRows(document, view === "sides");
      return new Layout(rows, document.lines.length);
    });
    this.range = computed(() => {
      const { anchor } = this.selection.value;
      const cursor = anchor ? this.selection.value.cursor : this.cursor.value;
      const { first, last } = anchor ?? cursor;
      return { first: Math.min(first, cursor.first), last: Math.max(last, cursor.last) };
    });
    this.comments = computed(() => this.field()?.draft.comments ?? []);
    this.matches = computed(() => matchingLines(document, this.search.value ?? ""));
  }

  /** Puts the cursor on a line. With `extend`, the lines from where it was become a range. */
  select(line: number, extend = false): void {
    const { first, last } = this.layout.value.cellOf(line);
    const before = this.selection.value.anchor ?? rangeOf(this.cursor.value);
    const anchor = extend || this.isExtending.value ? before : undefined;
    this.selection.value = { anchor, cursor: { first, last } };
    this.currentLine.value = first;
  }

  goTo(line: number, alignment: Alignment = "nearest", extend = false): void {
    batch(() => {
      this.select(line, extend);
      this.editing.value = null;
      this.wanted.value = { line, alignment };
    });
  }

  /** Goes a row up or down, and says whether there was one. */
  move(step: 1 | -1, extend: boolean): boolean {
    if (this.bringCursorIntoSight()) return true;
    const [layout, cursor] = [this.layout.value, this.cursor.value];
    const at = layout.rowOf(cursor.first);
    const [here, next] = [layout.rows[at], layout.rows[at + step]];
    if (here?.[0] && here[1] && here[0] !== here[1]) this.side = here.indexOf(cursor);
    // A range is lines that follow each other in the document, whichever side they are on.
    const isInOrder = (extend || this.isExtending.value) && this.view.value === "sides";
    const line = isInOrder
      ? (step > 0 ? cursor.last : cursor.first) + step
      : (next?.[this.side] ?? next?.[0] ?? next?.[1])?.first;
    if (!line || line > this.document.lines.length) return false;
    this.goTo(line, "nearest", extend);
    return true;
  }

  moveToSide(side: 0 | 1): void {
    const layout = this.layout.value;
    const cell = layout.rows[layout.rowOf(this.cursor.value.first)]?.[side];
    this.side = side;
    if (cell) this.goTo(cell.first);
  }

  /** In the document's order. */
  stops(kind: Stop): LineRange[] {
    const { outline, round, lines } = this.document;
    const single = (line: number): LineRange => ({ first: line, last: line });
    switch (kind) {
      case "section":
      case "file":
        return outline.flatMap((it) =>
          (it.kind === "file") === (kind === "file") ? single(it.line) : [],
        );
      case "change":
        return (round?.changes ?? []).map(({ line }) => single(Math.min(line, lines.length)));
      case "match":
        return this.matches.value.map(single);
      case "comment":
        return [...this.comments.value, ...(round?.comments ?? [])]
          .map(({ lines }) => lines)
          .sort(compareRanges);
    }
  }

  /** Goes to the next or the previous stop. After the last comes the first. */
  jump(kind: Stop, step: 1 | -1): void {
    this.isExtending.value = false;
    this.bringCursorIntoSight();
    const [stops, layout] = [this.stops(kind), this.layout.value];
    const isPast = (stop: LineRange): boolean =>
      kind === "comment" && this.selection.value.anchor
        ? compareRanges(stop, this.range.value) * step > 0
        : (layout.cellOf(stop.first).first - this.cursor.value.first) * step > 0;
    const stop =
      step > 0 ? (stops.find(isPast) ?? stops[0]) : (stops.findLast(isPast) ?? stops.at(-1));
    if (!stop) return;
    batch(() => {
      this.goTo(stop.last, kind === "section" || kind === "file" ? "top" : "nearest");
      if (kind === "comment") this.selectExactly(stop);
    });
  }

  /** The jump that the last key made, if that was a moment ago. Every key takes it. */
  takeLastJump(now: number): Jump | undefined {
    const jump = this.lastJump;
    this.lastJump = undefined;
    return jump && now - jump.at <= COMMENT_SIGN_GAP_MS ? jump : undefined;
  }

  /** To be called before the jump that `key` makes. */
  noteJump(key: string, at: number, previous: Jump | undefined): void {
    this.bringCursorIntoSight();
    const mayBeginComment = this.takesComments && COMMENT_SIGNS.includes(key) && !previous;
    this.lastJump = { sign: mayBeginComment ? key : undefined, from: this.selection.value, at };
  }

  /** Goes back to where the jump started, and begins a comment there with its sign. */
  takeBack({ sign, from }: Jump): void {
    this.selection.value = from;
    const lines = rangeOf(this.range.value);
    const written = commentOn(lines, this.comments.value);
    this.write(lines, written ? `${written} ${sign}` : `${sign}`);
    this.edit(lines);
  }

  /** Ends a range or a search, and says whether there was one. */
  dismiss(): boolean {
    const { anchor, cursor } = this.selection.value;
    const hadAny = !!anchor || this.isExtending.value || this.search.value !== undefined;
    batch(() => {
      this.selection.value = { cursor };
      [this.isExtending.value, this.search.value] = [false, undefined];
    });
    return hadAny;
  }

  /** Opens the comment on these lines, or else on those that are selected. */
  edit(lines?: LineRange): void {
    if (!this.field()?.asked) return;
    if (!lines && !this.selection.value.anchor) this.bringCursorIntoSight();
    const range = rangeOf(lines ?? this.range.value);
    this.wasOpenedByPerson = true;
    if (isEqual(range, this.editing.value))
      this.element.current?.querySelector<HTMLElement>(".editing textarea")?.focus();
    batch(() => {
      this.selectExactly(range);
      [this.editing.value, this.isExtending.value] = [range, false];
      this.wanted.value = { line: range.last, alignment: "nearest" };
    });
  }

  write(lines: LineRange, text: string): void {
    if (!this.reviewed) return;
    const { interview, question } = this.reviewed;
    interview.edit({ edit: "comment", question, lines: rangeOf(lines), text });
  }

  /** Closes the text field. What it holds is a draft already. */
  keep(): void {
    this.focus();
    batch(() => {
      this.editing.value = null;
      this.selection.value = { cursor: this.selection.value.cursor };
    });
  }

  /** Lets a terminal show the review as answered again, if it has a verdict. */
  commit(): void {
    if (this.field()?.draft.selected.length)
      this.reviewed?.interview.commit(this.reviewed.question);
  }

  delete(lines: LineRange): void {
    const text = commentOn(lines, this.comments.value);
    this.keep();
    if (!text) return;
    this.deleted.value = { lines, text };
    this.write(lines, "");
    this.commit();
  }

  undoDelete(): void {
    const { lines, text = "" } = this.deleted.value ?? {};
    this.deleted.value = undefined;
    this.focus();
    if (!lines || commentOn(lines, this.comments.value)) return;
    this.write(lines, text);
    this.commit();
  }

  focus(): void {
    this.element.current?.querySelector<HTMLElement>(".document")?.focus({ preventScroll: true });
  }

  goToVerdict(): void {
    this.editing.value = null;
    focusAnswer(this.element.current?.closest(".card"));
  }

  isCursorInSight(): boolean {
    const reader = this.element.current;
    return !!reader && isInSight(reader, reader.querySelector(".cursor"));
  }

  /** After scrolling, a key acts on what is on screen. Says whether that moved the cursor. */
  bringCursorIntoSight(): boolean {
    const reader = this.element.current;
    const line = reader && !this.isCursorInSight() && topLine(reader);
    if (line) this.select(line);
    return !!line;
  }

  private field(): Field | undefined {
    return this.reviewed?.interview.item(this.reviewed.question)?.field;
  }

  private selectExactly(lines: LineRange): void {
    const cursor = { first: lines.last, last: lines.last };
    this.selection.value = { anchor: rangeOf(lines), cursor };
  }
}

function rangeOf({ first, last }: LineRange): LineRange {
  return { first, last };
}

/** As in the panel, case and Markdown's marks between the words do not count. */
function matchingLines({ lines, format }: ReviewDocument, words: string): number[] {
  const wanted = words.toLowerCase();
  const holds = (text: string): boolean =>
    text.includes(wanted) || (format === "markdown" && text.replace(/[*`]/g, "").includes(wanted));
  return wanted ? lines.flatMap(({ text }, at) => (holds(text.toLowerCase()) ? at + 1 : [])) : [];
}
