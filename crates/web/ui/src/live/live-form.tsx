import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { Blocks } from "../content/blocks.tsx";
import { InterviewIdContext } from "../content/image.tsx";
import { useFailureToasts } from "../form/assist-bar.tsx";
import { Dialog, isCovered } from "../form/dialog.tsx";
import { Shortcuts, Warning } from "../form/footer.tsx";
import { hasMod, isComposing, MOD, navigate } from "../form/keyboard.ts";
import { restorePlace, useRememberedPlace } from "../form/last-place.ts";
import { ReaderButton } from "../form/long-text.tsx";
import { AgentSaid } from "../form/said.tsx";
import { TextBox } from "../form/text-box.tsx";
import { AwaitedImages } from "../form/uploads.tsx";
import { CurrentQuestion, NothingOpen } from "./current-question.tsx";
import type { LiveProps } from "./live-props.ts";
import { Sidebar } from "./sidebar.tsx";

const SHORTCUTS = [
  ["↑↓", "options"],
  [`${MOD}+←→`, "questions"],
  ["Space", "select"],
  ["Enter", "send"],
];

/** A live interview: the sidebar beside one question. Each thing is sent by itself. */
export function LiveForm({ interview, liveNavigator }: LiveProps): VNode {
  const isEnding = useSignal(false);
  useRememberedPlace(interview.id);
  useFailureToasts(interview);
  // With no question on show, the note's field can still have had the focus.
  useLayoutEffect(() => void restorePlace(interview.id), []);
  useLayoutEffect(() => {
    const turn = (step: number): void => {
      const items = interview.sections.value.flatMap(({ items }) => items);
      const shown = liveNavigator.shown.value;
      const next = shown ? items[items.indexOf(shown) + step] : items.at(step < 0 ? -1 : 0);
      if (next) liveNavigator.goTo(next);
    };
    const onKey = (event: KeyboardEvent): void => {
      if (isComposing(event) || event.defaultPrevented || isCovered()) return;
      const target = event.target as Element;
      const id = liveNavigator.shown.value?.card.id;
      if (event.key !== "Enter") navigate(event, turn);
      else if (hasMod(event)) {
        event.preventDefault();
        if (target.closest(".form-end")) void liveNavigator.sendNote(null);
        else if (id && !target.closest(".ask")) void liveNavigator.answer(id);
      }
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);

  const { title, context } = interview.content.value;
  const { summary, note } = interview.progress.value;
  const shown = liveNavigator.shown.value;
  const askToEnd = (isAsking: boolean) => (): void => {
    isEnding.value = isAsking;
  };
  return (
    <InterviewIdContext.Provider value={interview.id}>
      <div class="intro">
        <h1 dir="auto">{title ?? `An interview with ${summary.agent}`}</h1>
        <ReaderButton name="The introduction" blocks={context} subject={{}} />
        <Blocks blocks={context} />
      </div>
      <div class="live">
        <Sidebar interview={interview} liveNavigator={liveNavigator} onEnd={askToEnd(true)} />
        <div class="current-question">
          {shown ? (
            <CurrentQuestion
              // Nothing that was meant for one wording, such as the focus, passes to the next.
              key={`${shown.field.optionsSince} ${shown.field.asked} ${shown.card.id}`}
              interview={interview}
              liveNavigator={liveNavigator}
              item={shown}
            />
          ) : (
            <NothingOpen interview={interview} />
          )}
          {/* Each call changes it, and above the question that would move what the person aims at. */}
          <AgentSaid interview={interview} />
        </div>
      </div>
      <div class="form-end composer">
        <Warning interview={interview} />
        <AwaitedImages interview={interview} />
        <TextBox
          label="Note on the whole"
          placeholder={`A note for ${summary.agent}, at any time`}
          value={note}
          onText={(text) => interview.edit({ edit: "note", question: null, text })}
          onEnter={() => liveNavigator.sendNote(null)}
        />
        <button type="button" class="button" onClick={() => liveNavigator.sendNote(null)}>
          Send note
        </button>
        <Shortcuts interview={interview} shortcuts={SHORTCUTS} />
      </div>
      {isEnding.value && (
        <Dialog
          title="End this interview?"
          stay="Keep going"
          go="End it"
          onClose={askToEnd(false)}
          onGo={() => interview.applyNow({ edit: "cancel" })}
        >
          <p>What you have sent stands, and no plan is written.</p>
        </Dialog>
      )}
    </InterviewIdContext.Provider>
  );
}
