import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useEffect, useLayoutEffect } from "preact/hooks";
import { Interview, Nodes } from "../content/nodes.tsx";
import { connection } from "../inbox.ts";
import { isReady, isUnanswered, type Sheet } from "../sheet.ts";
import { appearance } from "../theme.ts";
import { useArming } from "./arming.ts";
import { QuestionCard } from "./card.tsx";
import { Dialog } from "./dialog.tsx";
import { chordLabel, enter, hasMod, isComposing, MOD, navigate } from "./keyboard.ts";
import { SaveButton } from "./save-button.tsx";
import { TextBox } from "./text-box.tsx";

const MOST_NAMED = 8;

export function Form({ sheet }: { sheet: Sheet }): VNode {
  const asking = useSignal<"partial" | "cancel" | undefined>(undefined);
  const typedEarly = useArming(() =>
    enter(document.querySelector(".card:has([data-stop]), .closing"), false),
  );
  const { summary, note } = sheet.progress.value;
  const items = sheet.items.value;
  const unanswered = items.filter(isUnanswered);

  const close = (): void => {
    asking.value = undefined;
  };
  const submit = async (): Promise<void> => {
    close();
    await sheet.submit();
    showProblem();
  };
  const trySubmit = async (): Promise<void> => {
    if (!(await sheet.attachPaths())) showProblem();
    else if (sheet.items.value.some(isUnanswered) && asking.value !== "partial")
      asking.value = "partial";
    else void submit();
  };
  const askToCancel = (): void => {
    asking.value = "cancel";
  };
  const cancel = (): void => {
    close();
    void sheet.act({ edit: "cancel" });
  };

  useLayoutEffect(() => scrollTo(0, 0), []);
  useEffect(() => {
    const onKey = (event: KeyboardEvent): void => {
      if (isComposing(event) || event.defaultPrevented) return;
      const isCovered = document.querySelector("dialog[open], :popover-open") !== null;
      if (event.repeat && ["Enter", "Escape"].includes(event.key)) {
        if (!(event.target instanceof HTMLTextAreaElement)) event.preventDefault();
      } else if (
        event.key === "Enter" &&
        hasMod(event) &&
        (!isCovered || asking.value === "partial")
      ) {
        event.preventDefault();
        void trySubmit();
      } else if (event.key === "Escape" && (!isCovered || asking.value === "cancel")) {
        event.preventDefault();
        (isCovered ? cancel : askToCancel)();
      } else if (!isCovered) navigate(event);
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);

  const { title, context } = sheet.paper;
  const answerable = items.filter(({ card }) => card.kind !== "info");
  return (
    <Interview.Provider value={sheet.id}>
      {!summary.awaited && (
        <p class="banner">
          <span>The agent is not waiting right now. Your answers are kept for it.</span>
          <button type="button" class="button" onClick={askToCancel}>
            Dismiss the questions
          </button>
        </p>
      )}
      {typedEarly.value.trim() && (
        <p class="banner">You were typing as this came up: {typedEarly}</p>
      )}
      <div class="intro">
        <h1 dir="auto">
          {title ?? `${answerable.length === 1 ? "A question" : "Questions"} from ${summary.agent}`}
        </h1>
        <Nodes nodes={context} />
      </div>
      {items.map((item, at) => (
        <QuestionCard
          key={item.card.id}
          sheet={sheet}
          item={item}
          number={answerable.length > 1 ? answerable.indexOf(item) + 1 : 0}
          opensSection={item.card.section !== items[at - 1]?.card.section}
        />
      ))}
      <TextBox
        label="Note on the whole"
        placeholder="Anything else the agent should know?"
        value={note}
        multiline
        onText={(text) => sheet.edit({ edit: "note", question: null, text })}
      />
      <div class="closing">
        <Status
          sheet={sheet}
          answered={answerable.filter(isReady).length}
          total={answerable.length}
        />
        <Shortcuts />
        <SaveButton sheet={sheet} />
        <button type="button" class="quiet" onClick={askToCancel}>
          Cancel
        </button>
        <button type="button" class="button primary" data-stop onClick={trySubmit}>
          Submit
        </button>
      </div>
      {asking.value === "partial" && (
        <Dialog
          title={`${unanswered.length} unanswered`}
          stay="Go back"
          go="Submit anyway"
          onStay={close}
          onGo={submit}
        >
          <ul>
            {unanswered.slice(0, MOST_NAMED).map(({ card }) => (
              <li key={card.id}>{card.name}</li>
            ))}
            {unanswered.length > MOST_NAMED && <li>and {unanswered.length - MOST_NAMED} more</li>}
          </ul>
        </Dialog>
      )}
      {asking.value === "cancel" && (
        <Dialog
          title="Cancel these questions?"
          stay="Keep answering"
          go="Cancel them"
          onStay={close}
          onGo={cancel}
        >
          <p>
            The agent is told that nothing was chosen. Press <kbd>Esc</kbd> again to cancel.
          </p>
        </Dialog>
      )}
    </Interview.Provider>
  );
}

function showProblem(): void {
  requestAnimationFrame(() => enter(document.querySelector(".card:has(.problem)")));
}

function Status({
  sheet,
  answered,
  total,
}: {
  sheet: Sheet;
  answered: number;
  total: number;
}): VNode {
  const isUnsaved = sheet.outbox.edits.value.length > 0;
  const trouble =
    sheet.trouble.value ?? (connection.value === "away" ? "The server cannot be reached." : "");
  const place = sheet.outbox.isKept.value ? "in this browser" : "only while this page is open";
  const keeping = isUnsaved ? `Your changes are kept ${place}.` : "Your changes so far are saved.";
  const problem = sheet.remarks.value.get(null)?.text;
  const warning = [problem, trouble, trouble && keeping].filter(Boolean).join(" ");
  return (
    <>
      <p class="warning" role="alert">
        {warning}
      </p>
      <p class="tally">{total > 0 && `${answered} of ${total} answered`}</p>
    </>
  );
}

function Shortcuts(): VNode {
  const shortcuts = [
    ["↑↓", "options"],
    [`${MOD}+←→`, "questions"],
    ["Enter", "choose"],
    [`${MOD}+Enter`, "submit"],
    ["Esc", "cancel"],
    [chordLabel(appearance.value?.toggleKey ?? ""), "theme"],
  ];
  return (
    <ul class="shortcuts" aria-label="Shortcuts">
      {shortcuts.map(
        ([keys, meaning]) =>
          keys && (
            <li key={meaning}>
              <kbd>{keys}</kbd> {meaning}
            </li>
          ),
      )}
    </ul>
  );
}
