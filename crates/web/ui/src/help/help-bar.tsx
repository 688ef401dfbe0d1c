import { useComputed } from "@preact/signals";
import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import type { ItemProps } from "../form/card.tsx";
import type { Sheet } from "../sheet.ts";
import type { Errand } from "./helper.ts";

const DOING = { more: "Thinking of more options…", review: "Reviewing…", ask: "Thinking…" };

export function useErrand(sheet: Sheet, question: string): Errand | undefined {
  return useComputed(() => sheet.helper.errands.value.get(question)).value;
}

/** Under the options: more of them, a review of them, and the way back from that. */
export function HelpBar({ sheet, item: { card, field } }: ItemProps): VNode | null {
  const { helper } = sheet;
  const errand = useErrand(sheet, card.id);
  const isOffered = helper.isOffered.value;
  useEffect(() => helper.forgetFailure(card.id), [field.draft.questionVersion]);
  if (card.original === null && !(isOffered && card.allows.more) && !errand) return null;
  const button = (task: "more" | "review", label: string): VNode | false =>
    isOffered &&
    card.allows[task] && (
      <button
        type="button"
        class={`quiet ${task}`}
        aria-disabled={errand !== undefined && !errand.why}
        onClick={() => helper.start(card.id, { task })}
      >
        {label}
      </button>
    );
  return (
    <div class="help">
      {button("more", "More options")}
      {button("review", "Review")}
      <EditResult
        sheet={sheet}
        question={card.id}
        errand={errand?.task.task === "ask" ? undefined : errand}
      />
      {card.original !== null && (
        <p class="hint reworded">
          Reworded by a model from <q dir="auto">{card.original}</q>{" "}
          {card.allows.review && (
            <button
              type="button"
              class="link"
              onClick={() =>
                sheet.sendEdits(card.id, [{ edit: "revertRewording", question: card.id }])
              }
            >
              Undo
            </button>
          )}
        </p>
      )}
    </div>
  );
}

/** That a request is running, with the way to stop it, or why it failed. */
export function EditResult(props: {
  sheet: Sheet;
  question: string;
  errand: Errand | undefined;
}): VNode {
  const { sheet, question, errand } = props;
  return (
    <div class="errand" role="status">
      {errand?.why && <span class="failure">{errand.why}</span>}
      {errand && !errand.why && (
        <>
          <span class="working">{DOING[errand.task.task]}</span>
          <button type="button" class="quiet" onClick={() => sheet.helper.cancel(question)}>
            Stop
          </button>
        </>
      )}
    </div>
  );
}
