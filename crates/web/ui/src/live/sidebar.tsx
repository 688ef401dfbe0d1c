import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { type Item, isUnsent } from "../state/item.ts";
import type { AnswerStatus } from "../wire.generated.ts";
import type { LiveProps } from "./live-props.ts";
import { QuestionName } from "./question-name.tsx";

const STATUS_LABELS: Record<AnswerStatus, string> = {
  unanswered: "Open",
  answered: "Read",
  skipped: "Skipped",
  discuss: "To chat about",
  waiting: "Waiting",
  stale: "Needs another look",
  withdrawn: "Withdrawn",
  not_asked: "Not asked",
};

/** Every question with its status. On a narrow screen only the counts show until it is unfolded. */
export function Sidebar({ interview, liveNavigator, onEnd }: LiveProps & { onEnd(): void }): VNode {
  const isUnfolded = useSignal(false);
  const items = interview.items.value;
  const { settled = 0, total = 0, notes = [] } = interview.progress.value.live ?? {};
  const open = items.filter(({ live }) => live?.isOpen).length;
  const shown = liveNavigator.shown.value;
  const sections = interview.sections.value;
  const unsent = new Set(interview.storedUnsent.value.map(({ question }) => question));
  const jobs = interview.assist.jobs.value;
  const markOf = (item: Item): string | undefined => {
    if (jobs.get(item.card.id)?.why) return "Model help failed";
    if (item.field.asked && isUnsent(item)) return "Draft";
    return unsent.has(item.card.id) ? "Words not sent" : undefined;
  };
  const sending = interview.wholeNotes.onTheirWay.value.filter((it) => !notes.includes(it));
  const pick = (item: Item): void => {
    isUnfolded.value = false;
    liveNavigator.goTo(item);
  };
  return (
    <nav class={isUnfolded.value ? "sidebar unfolded" : "sidebar"} aria-label="Questions">
      <div class="sidebar-head">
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
      <div class="sidebar-body">
        {sections.map(({ heading, items }) => (
          <div key={items[0]?.card.id}>
            {heading && <p class="section">{heading}</p>}
            <ul>
              {items.map((item) => (
                <SidebarRow
                  key={item.card.id}
                  item={item}
                  mark={markOf(item)}
                  isShown={item === shown}
                  onPick={pick}
                />
              ))}
            </ul>
          </div>
        ))}
        {notes.length + sending.length > 0 && <p class="section">Your notes</p>}
        {notes.map((note, at) => (
          <p key={at} class="sent-note" dir="auto">
            {note}
          </p>
        ))}
        {sending.map((note, at) => (
          <p key={at} class="sending-note" dir="auto">
            {note} <small>Sending…</small>
          </p>
        ))}
        <button type="button" class="quiet" onClick={onEnd}>
          End the interview
        </button>
      </div>
    </nav>
  );
}

function SidebarRow(props: {
  item: Item;
  mark: string | undefined;
  isShown: boolean;
  onPick(item: Item): void;
}): VNode {
  const { item, mark, isShown, onPick } = props;
  const line = useRef<HTMLLIElement>(null);
  useLayoutEffect(() => {
    if (isShown) line.current?.scrollIntoView({ block: "nearest" });
  }, [isShown]);
  return useMemo(
    () => (
      <li ref={line} data-status={item.live?.status}>
        <button type="button" aria-current={isShown} onClick={() => onPick(item)}>
          <span dir="auto">
            <QuestionName card={item.card} />
          </span>
          <small dir="auto">
            {mark && <em>{mark} · </em>}
            {statusLabel(item)}
          </small>
        </button>
      </li>
    ),
    [item, mark, isShown],
  );
}

function statusLabel({ live }: Item): string {
  if (!live) return "";
  const words = (live.status === "answered" && live.sent) || STATUS_LABELS[live.status];
  if (live.status === "withdrawn" && live.reason) return `${words}: ${live.reason}`;
  return live.byScript ? `By a script: ${words}` : words;
}
