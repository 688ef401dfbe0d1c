import { useComputed, useSignalEffect } from "@preact/signals";
import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { AssistJob } from "../state/assist-client.ts";
import { toast } from "../state/inbox.ts";
import type { InterviewState } from "../state/interview.ts";
import type { ItemProps } from "./item-props.ts";
import { cardOf, focusCard } from "./keyboard.ts";
import { isInView } from "./viewport.ts";

const ACTIVITY = { more: "Thinking of more options…", review: "Reviewing…", ask: "Thinking…" };

export function useAssistJob(interview: InterviewState, question: string): AssistJob | undefined {
  return useComputed(() => interview.assist.jobs.value.get(question)).value;
}

/** Raises a toast when a request fails while its question is out of sight. */
export function useFailureToasts(interview: InterviewState): void {
  const told = useRef(new WeakSet<AssistJob>());
  useSignalEffect(() => {
    for (const [question, job] of interview.assist.jobs.value) {
      if (!job.why || told.current.has(job)) continue;
      told.current.add(job);
      const [card, name] = [cardOf(question), interview.item(question)?.card.name];
      if (!card || !isInView(card))
        toast.value = { text: `Model help for “${name}” failed. ${job.why}` };
    }
  });
}

/** The buttons under the options that ask a model for more or for a rewording, and undo one. */
export function AssistBar({ interview, item: { card, field } }: ItemProps): VNode | null {
  const { assist } = interview;
  const job = useAssistJob(interview, card.id);
  const hasModel = assist.hasModel.value;
  const version = useRef(field.draft.questionVersion);
  useEffect(() => {
    if (version.current !== field.draft.questionVersion) assist.forgetFailure(card.id);
    version.current = field.draft.questionVersion;
  }, [field.draft.questionVersion]);
  const isRemovable = card.allows.review && card.choices.some(({ generated }) => generated);
  if (card.original === null && !isRemovable && !(hasModel && card.allows.more) && !job)
    return null;
  const button = (task: "more" | "review", label: string): VNode | false =>
    hasModel &&
    card.allows[task] && (
      <button
        type="button"
        class={`quiet ${task}`}
        aria-disabled={job !== undefined && !job.why}
        onClick={() => assist.start(card.id, { task })}
      >
        {label}
      </button>
    );
  return (
    <div class="assist-bar">
      {button("more", "More options")}
      {button("review", "Review")}
      {isRemovable && (
        <button
          type="button"
          class="quiet"
          onClick={({ currentTarget }) => {
            // This button goes, and must not take the focus with it.
            focusCard(currentTarget.closest(".card"), false);
            void interview.sendEdits(card.id, [
              { edit: "removeGeneratedOptions", question: card.id },
            ]);
          }}
        >
          Remove the model's options
        </button>
      )}
      <AssistStatus
        interview={interview}
        question={card.id}
        job={job?.task.task === "ask" ? undefined : job}
      />
      {card.original !== null && (
        <p class="hint reworded">
          Reworded by a model from <q dir="auto">{card.original}</q>{" "}
          {card.allows.review && (
            <button
              type="button"
              class="link"
              onClick={() =>
                interview.sendEdits(card.id, [{ edit: "revertRewording", question: card.id }])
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
export function AssistStatus(props: {
  interview: InterviewState;
  question: string;
  job: AssistJob | undefined;
}): VNode {
  const { interview, question, job } = props;
  return (
    <div class="assist-status" role="status">
      {job?.why && <span class="failure">{job.why}</span>}
      {job && !job.why && (
        <>
          <span class="working">{ACTIVITY[job.task.task]}</span>
          <button type="button" class="quiet" onClick={() => interview.assist.cancel(question)}>
            Stop
          </button>
        </>
      )}
    </div>
  );
}
