import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect, useMemo } from "preact/hooks";
import { Blocks } from "../content/blocks.tsx";
import { InterviewIdContext } from "../content/image.tsx";
import type { InterviewState } from "../state/interview.ts";
import { type Item, isReady } from "../state/item.ts";
import { useArming } from "./arming.ts";
import { useFailureToasts } from "./assist-bar.tsx";
import { QuestionCard } from "./card.tsx";
import { Dialog, isCovered } from "./dialog.tsx";
import { Shortcuts, Warning } from "./footer.tsx";
import { focusAnswer, focusCard, hasMod, isComposing, MOD, navigate } from "./keyboard.ts";
import { restorePlace, useRememberedPlace } from "./last-place.ts";
import { ReaderButton } from "./long-text.tsx";
import { RuledOut } from "./not-sent.tsx";
import { AgentSaid } from "./said.tsx";
import { SaveButton } from "./save-button.tsx";
import { SecretsLeft } from "./secrets-left.tsx";
import { recordSeen } from "./seen-tracking.ts";
import { leftOut, SubmitDialog } from "./submit-dialog.tsx";
import { TextBox } from "./text-box.tsx";
import { AwaitedImages } from "./uploads.tsx";

const LONG_FORM = 20;
/** Cards are grouped by this many, so that the browser can skip whole groups out of sight. */
const GROUP = 12;

const SHORTCUTS = [
  ["↑↓", "options"],
  [`${MOD}+←→`, "questions"],
  ["Enter", "choose"],
  [`${MOD}+Enter`, "submit"],
  ["Esc", "cancel"],
];

export function Form({ interview }: { interview: InterviewState }): VNode {
  const asking = useSignal<"partial" | "cancel" | undefined>(undefined);
  useLayoutEffect(() => scrollTo(0, 0), []);
  useRememberedPlace(interview.id);
  useArming(
    () => !restorePlace(interview.id),
    () => focusCard(document.querySelector(".card:has([data-stop]), .form-end"), false),
  );
  useFailureToasts(interview);
  const { summary, note, correction } = interview.progress.value;
  const items = interview.items.value;

  const close = (): void => {
    asking.value = undefined;
  };
  const submit = async (): Promise<void> => {
    close();
    await interview.submit();
    showProblem();
  };
  const trySubmit = async (): Promise<void> => {
    recordSeen();
    const hasSecrets = interview.items.value.some(({ card }) => interview.secrets.isTyped(card.id));
    if (hasSecrets && !(await interview.secrets.saveAll())) showProblem();
    else if (!(await interview.pendingImages.settle())) showProblem();
    else if (leftOut(interview).length > 0 && asking.value !== "partial") asking.value = "partial";
    else void submit();
  };
  const askToCancel = (): void => {
    asking.value = "cancel";
  };
  const cancel = (): void => {
    close();
    void interview.applyNow({ edit: "cancel" });
  };

  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent): void => {
      if (isComposing(event) || event.defaultPrevented) return;
      const covered = isCovered();
      if (event.key === "Enter" && hasMod(event) && (!covered || asking.value === "partial")) {
        event.preventDefault();
        void trySubmit();
      } else if (event.key === "Escape" && (!covered || asking.value === "cancel")) {
        event.preventDefault();
        (covered ? cancel : askToCancel)();
      } else if (!covered) navigate(event);
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);

  const { title, context } = interview.content.value;
  const answerable = items.filter(({ card }) => card.kind !== "info");
  return (
    <InterviewIdContext.Provider value={interview.id}>
      {correction && <p class="banner">What you sent stands until you submit again.</p>}
      {!summary.awaited && !summary.offline && !correction && (
        <p class="banner">
          <span>The agent is not waiting right now. Your answers are kept for it.</span>
          <button type="button" class="button" onClick={askToCancel}>
            Dismiss the questions
          </button>
        </p>
      )}
      <div class="intro">
        <h1 dir="auto">
          {correction && "Correct: "}
          {title ?? `${answerable.length === 1 ? "A question" : "Questions"} from ${summary.agent}`}
        </h1>
        <AgentSaid interview={interview} />
        <ReaderButton name="The introduction" blocks={context} subject={{}} />
        <Blocks blocks={context} />
      </div>
      <div class={items.length < LONG_FORM ? undefined : "long"}>
        {grouped(items, cardsOf(interview, items))}
      </div>
      <RuledOut interview={interview} />
      <SecretsLeft interview={interview} />
      <TextBox
        label="Note on the whole"
        placeholder="Anything else the agent should know?"
        value={note}
        multiline
        onText={(text) => interview.edit({ edit: "note", question: null, text })}
      />
      <div class="form-end">
        <Warning interview={interview} />
        <AwaitedImages interview={interview} />
        <Tally interview={interview} />
        <Shortcuts interview={interview} shortcuts={SHORTCUTS} />
        <SaveButton interview={interview} />
        <button type="button" class="quiet" onClick={askToCancel}>
          Cancel
        </button>
        <button type="button" class="button primary" data-stop onClick={trySubmit}>
          Submit
        </button>
      </div>
      {asking.value === "partial" && (
        <SubmitDialog interview={interview} onClose={close} onSubmit={submit} />
      )}
      {asking.value === "cancel" && (
        <Dialog
          title={correction ? "Cancel this correction?" : "Cancel these questions?"}
          stay="Keep answering"
          go={correction ? "Cancel it" : "Cancel them"}
          onClose={close}
          onGo={cancel}
        >
          <p>
            {correction ? "What you sent stands." : "The agent is told that nothing was chosen."}{" "}
            {items.some(({ field }) => field.draft.secret) && "A saved secret stays in its file. "}
            Press <kbd>Esc</kbd> again to cancel.
          </p>
        </Dialog>
      )}
    </InterviewIdContext.Provider>
  );
}

function Tally({ interview }: { interview: InterviewState }): VNode {
  const answerable = interview.items.value.filter(({ card }) => card.kind !== "info");
  const unseen = interview.seen.withheld(interview.items.value).filter(isReady).length;
  const answered = answerable.filter(isReady).length - unseen;
  const changed = answerable.filter(({ field }) => field.changed).length;
  // A verdict stands at the end of its document, and Submit can be pressed anywhere in that.
  const verdicts = answerable.flatMap(({ card, field }) =>
    card.document && field.stance === "open"
      ? field.draft.selected.map((at) => card.choices[at]?.label)
      : [],
  );
  return (
    <p class="tally">
      {answerable.length > verdicts.length && `${answered} of ${answerable.length} answered`}
      {answerable.length > verdicts.length && verdicts.length > 0 && " · "}
      {verdicts.length > 0 && <b>{verdicts.join(", ")}</b>}
      {changed > 0 && ` · ${changed} changed`}
      {unseen > 0 && " · "}
      {unseen > 0 && <span>{unseen} not seen</span>}
    </p>
  );
}

const built = new WeakMap<Item, { number: number; heading: string | null; card: VNode }>();

/** A key changes one question. The others get the very same node again, which costs no drawing. */
function cardsOf(interview: InterviewState, items: Item[]): VNode[] {
  const isNumbered = items.filter(({ card }) => card.kind !== "info").length > 1;
  let count = 0;
  const headings = new Map(
    interview.sections.value.map(({ heading, items }) => [items[0], heading]),
  );
  return items.map((item) => {
    const number = isNumbered && item.card.kind !== "info" ? ++count : 0;
    const heading = headings.get(item) ?? null;
    const known = built.get(item);
    if (known?.number === number && known.heading === heading) return known.card;
    const card = (
      <QuestionCard
        key={item.card.id}
        interview={interview}
        item={item}
        number={number}
        heading={heading}
      />
    );
    built.set(item, { number, heading, card });
    return card;
  });
}

/** A card stays in its group, and so keeps its state, when a follow-up comes or goes. */
function grouped(items: Item[], cards: VNode[]): VNode[] {
  const groups: (VNode | undefined)[][] = [];
  items.forEach(({ position }, at) => {
    const group = Math.floor(position / GROUP);
    groups[group] ??= Array(GROUP).fill(undefined);
    groups[group][position % GROUP] = cards[at];
  });
  return groups.flatMap((cards, at) => <Group key={at} cards={cards} />);
}

function Group({ cards }: { cards: (VNode | undefined)[] }): VNode {
  return useMemo(() => <div class="group">{cards}</div>, cards);
}

function showProblem(): void {
  requestAnimationFrame(() => focusAnswer(document.querySelector(".card:has(.problem)")));
}
