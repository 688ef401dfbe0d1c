/** The question of `querent confirm`, `choose` or `input`, which takes an answer and nothing else. */

import { batch, useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import type { InterviewState } from "../state/interview.ts";
import type { ScriptQuestion } from "../wire.generated.ts";
import { useArming } from "./arming.ts";
import { Dialog, isCovered } from "./dialog.tsx";
import { Warning } from "./footer.tsx";
import { focusCard, hasMod, isComposing, navigate } from "./keyboard.ts";
import { ScriptOptions } from "./script-options.tsx";
import { TextBox } from "./text-box.tsx";

interface Props {
  interview: InterviewState;
  script: ScriptQuestion;
}

export function ScriptForm({ interview, script }: Props): VNode | null {
  const isCancelling = useSignal(false);
  const focusQuestion = (): void => focusCard(document.querySelector(".card"), false);
  useLayoutEffect(() => scrollTo(0, 0), []);
  useArming(() => true, focusQuestion);

  const submit = async (): Promise<void> => {
    const [item] = interview.items.value;
    if (!item || interview.isSubmitting.value) return;
    const { id: question, kind } = item.card;
    const { draft } = item.field;
    if (kind !== "text" && draft.selected.length === 0) {
      interview.remark(question, "Nothing is chosen yet.");
      return focusQuestion();
    }
    const text = draft.text || (script.defaultText ?? "");
    interview.isSubmitting.value = true;
    const answer = { ...interview.fill(item, "open"), draft: { ...draft, text } };
    const isAccepted = await interview.command(question, "submit", [answer]);
    batch(() => {
      interview.submission.value = isAccepted ? "accepted" : undefined;
      interview.isSubmitting.value = false;
    });
  };
  const cancel = (): void => {
    isCancelling.value = false;
    void interview.applyNow({ edit: "cancel" });
  };
  const askToCancel = (): void => {
    isCancelling.value = true;
  };
  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent): void => {
      if (isComposing(event) || event.defaultPrevented) return;
      const covered = isCovered();
      if (event.key === "Enter" && hasMod(event) && !covered) {
        event.preventDefault();
        void submit();
      } else if (event.key === "Escape" && (!covered || isCancelling.value)) {
        event.preventDefault();
        (covered ? cancel : askToCancel)();
      } else if (!covered) navigate(event);
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);

  const [item] = interview.items.value;
  if (!item) return null;
  const question = item.card.id;
  const remark = interview.remarks.value.get(question);
  return (
    <>
      <div class="intro">
        <h1>A question from a script</h1>
      </div>
      <div class={`card script ${item.card.kind}`} data-question={question}>
        <h2 id="script-question" dir="auto">
          {script.text}
        </h2>
        {item.card.kind === "text" ? (
          <div class="words">
            <TextBox
              label={script.text}
              value={item.field.draft.text}
              placeholder={script.defaultText ? `${script.defaultText} (default)` : "Your answer"}
              isStop
              onText={(text) => interview.edit({ edit: "type", question, text })}
              onEnter={submit}
            />
          </div>
        ) : (
          <ScriptOptions interview={interview} item={item} labels={script.labels} />
        )}
        <div role="status">{remark && <p class="problem">{remark.text}</p>}</div>
      </div>
      <div class="form-end">
        <Warning interview={interview} />
        <p class="tally">The script is waiting</p>
        <button type="button" class="quiet" onClick={askToCancel}>
          Cancel
        </button>
        <button type="button" class="button primary" data-stop onClick={submit}>
          Submit
        </button>
      </div>
      {isCancelling.value && (
        <Dialog
          title="Cancel this question?"
          stay="Keep answering"
          go="Cancel it"
          onClose={() => {
            isCancelling.value = false;
          }}
          onGo={cancel}
        >
          <p>
            The script goes on without an answer. Press <kbd>Esc</kbd> again to cancel.
          </p>
        </Dialog>
      )}
    </>
  );
}
