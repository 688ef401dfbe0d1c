import { type Signal, useComputed, useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { JUMP_KEYS } from "./input.ts";
import { landmarkOver } from "./outline.tsx";
import type { ReaderState, Stop } from "./reader-state.ts";
import { openSearch, Search } from "./search.tsx";
import { returnFocus, Stepper } from "./stepper.tsx";

interface Props {
  reader: ReaderState;
  /** Whether the list of files or headings is open, where it has no column of its own. */
  isListOpen: Signal<boolean>;
  onClose: (() => void) | undefined;
}

/** Stays above the document. It names the current file or heading, and has a button for each key. */
export function Toolbar({ reader, isListOpen, onClose }: Props): VNode {
  const { document } = reader;
  const { format, outline, round } = document;
  const isUnfolded = useSignal(false);
  const here = useComputed(() => landmarkOver(document, reader.currentLine.value)?.title).value;
  const commentCount = useComputed(() => reader.comments.value.length).value;
  const sectionName = format === "diff" ? "hunk" : "heading";
  const hasList = outline.some(({ kind }) => kind !== "hunk");

  const stepper = (kind: Stop, name: string, count: number): VNode | false =>
    count > 0 && (
      <Stepper reader={reader} kind={kind} name={name} keys={JUMP_KEYS[kind]}>
        {count} {count === 1 ? name : `${name}s`}
      </Stepper>
    );
  const toggle = (label: string, isOn: Signal<boolean>, title: string): VNode => (
    <button
      type="button"
      class="quiet"
      title={title}
      aria-pressed={isOn.value}
      onClick={(event) => {
        reader.bringCursorIntoSight();
        isOn.value = !isOn.value;
        returnFocus(reader, event);
      }}
    >
      {label}
    </button>
  );
  const place = <bdi>{here ?? document.name ?? (format === "diff" ? "Diff" : "Document")}</bdi>;
  return (
    <div class={isUnfolded.value ? "reader-bar unfolded" : "reader-bar"}>
      <p class={hasList ? "place beside-list" : "place"}>
        <span>{place}</span>
      </p>
      {hasList && (
        <button
          type="button"
          class="place"
          aria-expanded={isListOpen.value}
          onClick={() => {
            isListOpen.value = !isListOpen.value;
          }}
        >
          <span>{place}</span>
        </button>
      )}
      <div class="reader-tools">
        {stepper("section", sectionName, reader.stops("section").length)}
        {stepper("change", "change", round?.changes.length ?? 0)}
        {stepper("comment", "comment", commentCount + (round?.comments.length ?? 0))}
        {format === "markdown" && toggle("Source", reader.prefersPlain, "Show the Markdown")}
        {format === "diff" &&
          reader.hasRoomForSides.value &&
          toggle("Unified", reader.prefersPlain, "Show both sides in one column")}
        <button type="button" class="quiet" title="Search: /" onClick={() => openSearch(reader)}>
          Search
        </button>
        {reader.takesComments && (
          <>
            {toggle("Range", reader.isExtending, "Select from this line to the next that you pick")}
            <button
              type="button"
              class="quiet"
              title="Verdict: Tab"
              onClick={() => reader.goToVerdict()}
            >
              Verdict
            </button>
          </>
        )}
      </div>
      {onClose ? (
        <button type="button" class="button" title="Close: Esc" onClick={onClose}>
          Close
        </button>
      ) : (
        <button type="button" class="button" title="Comment: Enter" onClick={() => reader.edit()}>
          Comment
        </button>
      )}
      <button
        type="button"
        class="quiet unfold"
        aria-label="More controls"
        aria-expanded={isUnfolded.value}
        onClick={() => {
          isUnfolded.value = !isUnfolded.value;
        }}
      />
      {reader.search.value !== undefined && <Search reader={reader} />}
    </div>
  );
}
