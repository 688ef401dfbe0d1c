import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { Blocks } from "../content/blocks.tsx";
import { InterviewIdContext } from "../content/image.tsx";
import { Dialog, isCovered } from "../form/dialog.tsx";
import { Shortcuts, Warning } from "../form/footer.tsx";
import { hasMod, isComposing, MOD, navigate } from "../form/keyboard.ts";
import { TextBox } from "../form/text-box.tsx";
import { Ledger, type LiveProps } from "./ledger.tsx";
import { Rest, Stage } from "./stage.tsx";

const SHORTCUTS = [
  ["↑↓", "options"],
  [`${MOD}+←→`, "questions"],
  ["Space", "select"],
  ["Enter", "send"],
];

/** A live interview: the ledger beside one question. Each thing is sent by itself. */
export function LiveForm({ sheet, sitting }: LiveProps): VNode {
  const isEnding = useSignal(false);
  useEffect(() => {
    const turn = (step: number): void => {
      const items = sheet.sections.value.flatMap(({ items }) => items);
      const shown = sitting.shown.value;
      const next = shown ? items[items.indexOf(shown) + step] : items.at(step < 0 ? -1 : 0);
      if (next) sitting.goTo(next);
    };
    const onKey = (event: KeyboardEvent): void => {
      if (isComposing(event) || event.defaultPrevented || isCovered()) return;
      const target = event.target as Element;
      const id = sitting.shown.value?.card.id;
      if (event.key !== "Enter") navigate(event, turn);
      else if (event.repeat && !(target instanceof HTMLTextAreaElement)) event.preventDefault();
      else if (hasMod(event) && !event.repeat) {
        event.preventDefault();
        if (target.closest(".closing")) void sitting.sendNote(null);
        else if (id && !target.closest(".ask")) void sitting.answer(id);
      }
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);

  const { title, context } = sheet.content.value;
  const { summary, note } = sheet.progress.value;
  const shown = sitting.shown.value;
  const askToEnd = (isAsking: boolean) => (): void => {
    isEnding.value = isAsking;
  };
  return (
    <InterviewIdContext.Provider value={sheet.id}>
      <div class="intro">
        <h1 dir="auto">{title ?? `An interview with ${summary.agent}`}</h1>
        <Blocks blocks={context} />
      </div>
      <div class="live">
        <Ledger sheet={sheet} sitting={sitting} onEnd={askToEnd(true)} />
        <div class="stage">
          {shown ? (
            <Stage key={shown.card.id} sheet={sheet} sitting={sitting} item={shown} />
          ) : (
            <Rest sheet={sheet} />
          )}
        </div>
      </div>
      <div class="closing composer">
        <Warning sheet={sheet} />
        <TextBox
          label="Note on the whole"
          placeholder={`A note for ${summary.agent}, at any time`}
          value={note}
          onText={(text) => sheet.edit({ edit: "note", question: null, text })}
          onEnter={() => sitting.sendNote(null)}
        />
        <button type="button" class="button" onClick={() => sitting.sendNote(null)}>
          Send note
        </button>
        <Shortcuts sheet={sheet} shortcuts={SHORTCUTS} />
      </div>
      {isEnding.value && (
        <Dialog
          title="End this interview?"
          stay="Keep going"
          go="End it"
          onStay={askToEnd(false)}
          onGo={() => sheet.act({ edit: "cancel" })}
        >
          <p>What you have sent stands, and no plan is written.</p>
        </Dialog>
      )}
    </InterviewIdContext.Provider>
  );
}
