import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Item, Sheet } from "../sheet.ts";
import type { AnswerStatus } from "../wire.generated.ts";
import { isUnsent, type Sitting } from "./sitting.ts";

const STANDINGS: Record<AnswerStatus, string> = {
  unanswered: "Open",
  answered: "Read",
  skipped: "Skipped",
  discuss: "To chat about",
  waiting: "Waiting",
  stale: "Needs another look",
  withdrawn: "Withdrawn",
  not_asked: "Not asked",
};

export interface LiveProps {
  sheet: Sheet;
  sitting: Sitting;
}

/** Every question and how it stands. On a narrow screen it folds into its tally. */
export function Ledger({ sheet, sitting, onEnd }: LiveProps & { onEnd(): void }): VNode {
  const isUnfolded = useSignal(false);
  const items = sheet.items.value;
  const { settled = 0, total = 0, notes = [] } = sheet.progress.value.live ?? {};
  const open = items.filter(({ row }) => row?.isOpen).length;
  const shown = sitting.shown.value;
  const sections = sheet.sections.value;
  const pick = (item: Item): void => {
    isUnfolded.value = false;
    sitting.goTo(item);
  };
  return (
    <nav class={isUnfolded.value ? "ledger unfolded" : "ledger"} aria-label="Questions">
      <div class="ledger-head">
        <p role="status">
          {settled} of {total} settled{open > 0 && <b> · {open} open</b>}
        </p>
        <button
          type="button"
          class="quiet"
          aria-expanded={isUnfolded.value}
          onClick={() => {
            isUnfolded.value = !isUnfolded.value;
          }}
        >
          All questions
        </button>
        <progress aria-label="Settled" value={settled} max={total || 1} />
      </div>
      <div class="ledger-body">
        {sections.map(({ heading, items }) => (
          <div key={items[0]?.card.id}>
            {heading && <p class="section">{heading}</p>}
            <ul>
              {items.map((item) => (
                <Line key={item.card.id} item={item} isShown={item === shown} onPick={pick} />
              ))}
            </ul>
          </div>
        ))}
        {notes.length > 0 && <p class="section">Your notes</p>}
        {notes.map((note, at) => (
          <p key={at} class="sent-note" dir="auto">
            {note}
          </p>
        ))}
        <button type="button" class="quiet" onClick={onEnd}>
          End the interview
        </button>
      </div>
    </nav>
  );
}

function Line(props: { item: Item; isShown: boolean; onPick(item: Item): void }): VNode {
  const { item, isShown, onPick } = props;
  const line = useRef<HTMLLIElement>(null);
  useLayoutEffect(() => {
    if (isShown) line.current?.scrollIntoView({ block: "nearest" });
  }, [isShown]);
  return useMemo(
    () => (
      <li ref={line} data-standing={item.row?.status}>
        <button type="button" aria-current={isShown} onClick={() => onPick(item)}>
          <span dir="auto">{item.card.name}</span>
          <small dir="auto">
            {item.field.asked && isUnsent(item) && <em>Draft · </em>}
            {gist(item)}
          </small>
        </button>
      </li>
    ),
    [item, isShown],
  );
}

function gist({ row }: Item): string {
  if (!row) return "";
  const words = (row.status === "answered" && row.sent) || STANDINGS[row.status];
  if (row.status === "withdrawn" && row.reason) return `${words}: ${row.reason}`;
  return row.byScript ? `By a script: ${words}` : words;
}
