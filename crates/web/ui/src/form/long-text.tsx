/** A long context or preview also opens in the reader, with its search and its list of headings. */

import { signal } from "@preact/signals";
import type { VNode } from "preact";
import { useContext, useLayoutEffect, useRef } from "preact/hooks";
import { get, reasonOf } from "../api.ts";
import { InterviewIdContext } from "../content/image.tsx";
import { toast } from "../state/inbox.ts";
import type { Block, ReviewDocument } from "../wire.generated.ts";

/** About a window's height. */
const LONG_TEXT_LINES = 30;
const DRAWN = ["image", "diagram", "chart", "markup"];

export interface OpenedText {
  interview: string;
  /** What its place is kept under. */
  place: string;
  document: ReviewDocument;
  onClose(): void;
}

export const openedText = signal<OpenedText | undefined>(undefined);

interface Props {
  name: string;
  blocks: Block[];
  /** Empty for the interview's own context. */
  subject: { question?: string; option?: string };
}

export function ReaderButton(props: Props): VNode | null {
  const texts = props.blocks.filter((it) => it.kind !== "fenced" || !DRAWN.includes(it.body.kind));
  const length = texts.reduce((sum, { lines }) => sum + lines.last - lines.first + 1, 0);
  return length >= LONG_TEXT_LINES ? <OpenButton {...props} /> : null;
}

function OpenButton({ name, subject }: Props): VNode {
  const interview = useContext(InterviewIdContext);
  const button = useRef<HTMLButtonElement>(null);
  const place = `interviews/${interview}/document?${new URLSearchParams(subject)}`;
  const onClose = (): void => {
    if (openedText.peek()?.place === place) openedText.value = undefined;
  };
  // The reader goes with its question.
  useLayoutEffect(() => onClose, [place]);
  const open = async (): Promise<void> => {
    try {
      const document = { ...(await get<ReviewDocument>(place)), name };
      if (button.current) openedText.value = { interview, place, document, onClose };
    } catch (error) {
      toast.value = { text: reasonOf(error) };
    }
  };
  return (
    <p class="open-reader">
      <button
        ref={button}
        type="button"
        class="quiet"
        aria-label={`Open in the reader: ${name}`}
        onClick={open}
      >
        Open in the reader
      </button>
    </p>
  );
}
