import type { VNode } from "preact";
import type { InterviewState } from "../state/interview.ts";
import { type Item, isUnanswered } from "../state/item.ts";
import { Dialog } from "./dialog.tsx";
import { cardOf, focusAnswer } from "./keyboard.ts";
import { revealUnseen } from "./seen-tracking.ts";

const MOST_NAMED = 8;

/** The questions that a submit would send no answer to, in order. */
export function leftOut(interview: InterviewState): Item[] {
  const items = interview.items.value;
  const withheld = new Set(interview.seen.withheld(items));
  return items.filter((item) => isUnanswered(item) || withheld.has(item));
}

/** Names what a submit would leave out, and leads to the first of those questions. */
export function SubmitDialog(props: {
  interview: InterviewState;
  onClose(): void;
  onSubmit(): void;
}): VNode {
  const items = leftOut(props.interview);
  const unanswered = items.filter(isUnanswered);
  const unseen = items.filter((item) => !isUnanswered(item));
  const counts = [
    unanswered.length > 0 && `${unanswered.length} unanswered`,
    unseen.length > 0 && `${unseen.length} not seen`,
  ];
  const goToFirst = (): void => {
    const card = items[0] ? cardOf(items[0].card.id) : null;
    focusAnswer(card);
    revealUnseen(card);
  };
  return (
    <Dialog
      title={counts.filter(Boolean).join(", ") || "Ready to submit"}
      stay="Go back"
      go="Submit anyway"
      onClose={props.onClose}
      onStay={goToFirst}
      onGo={props.onSubmit}
    >
      {unanswered.length > 0 && unseen.length > 0 && <p>Unanswered:</p>}
      <Names items={unanswered} />
      {unseen.length > 0 && <p>Not seen, so their preselected answers will not be sent:</p>}
      <Names items={unseen} />
    </Dialog>
  );
}

function Names({ items }: { items: Item[] }): VNode | null {
  if (items.length === 0) return null;
  return (
    <ul>
      {items.slice(0, MOST_NAMED).map(({ card }) => (
        <li key={card.id} dir="auto">
          {card.name}
        </li>
      ))}
      {items.length > MOST_NAMED && <li>and {items.length - MOST_NAMED} more</li>}
    </ul>
  );
}
