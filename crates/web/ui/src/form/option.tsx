import type { VNode } from "preact";
import { Blocks, styled } from "../content/blocks.tsx";
import type { InterviewState } from "../state/interview.ts";
import { textFor } from "../state/overlay.ts";
import type { Card, ChoiceContent } from "../wire.generated.ts";
import { Ask } from "./assist-conversation.tsx";
import { hasMod, isComposing } from "./keyboard.ts";
import { ReaderButton } from "./long-text.tsx";
import { TextBox } from "./text-box.tsx";
import { advanceWhen } from "./type-ahead.ts";
import { isInView } from "./viewport.ts";

const ADVICE = { strong: "Strongly recommended", slight: "Slightly recommended" };

interface OptionProps {
  interview: InterviewState;
  card: Card;
  choice: ChoiceContent;
  at: number;
  canAsk: boolean;
  /** Set if it is chosen: the details or the clarification that go with it. */
  words?: string | undefined;
  /** Whether the focus starts here. Otherwise it does on a recommendation. */
  isStart?: boolean;
}

export function Option(props: OptionProps): VNode {
  const { interview, card, choice, at, canAsk, words, isStart } = props;
  const question = card.id;
  const isMulti = card.kind === "multi";
  const isChosen = words !== undefined;
  const hasAsk = canAsk || choice.analyses.length > 0;
  const choose = (): void => {
    const item = interview.item(question);
    const selected = item ? interview.seen.selection(item) : [];
    const others = selected.filter((other) => isMulti && other !== at);
    interview.edit({
      edit: "select",
      question,
      selected: isMulti && isChosen ? others : [...others, at],
    });
    interview.commit(question);
  };
  const clarify = (text: string): void => {
    const item = interview.item(question);
    if (item) interview.revise(item, { edit: "clarify", question, option: at, text });
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (!["Enter", " "].includes(event.key) || hasMod(event) || isComposing(event)) return;
    const button = event.currentTarget as Element;
    // The focus can be out of sight, under a long introduction or after scrolling.
    if (!isInView(button)) {
      event.preventDefault();
      for (const part of [button.closest(".card"), button])
        part?.scrollIntoView({ block: "nearest" });
    } else if (event.key === "Enter" && (!isMulti || (isChosen && interview.liveNavigator))) {
      event.preventDefault();
      // The wait for the server must not carry an early Enter past a new question's first moment.
      if (interview.liveNavigator?.isArmed.value === false) return;
      const earlier = textFor(at, interview.item(question)?.field.draft.clarifications);
      if (!isMulti) choose();
      // Choosing it brings back words that the page said would not be sent, so they are shown first.
      if (interview.liveNavigator && !isChosen && earlier.trim()) return;
      void advanceWhen(interview.flush(), button);
    }
  };
  // A preview is part of its option, unless the click was for something in it or to copy from it.
  const chooseByPreview = ({ target, currentTarget }: MouseEvent): void => {
    const hit = (target as Element).closest("a, button, details, .ask, .option > .content");
    if (!hit?.matches(".content") || !getSelection()?.isCollapsed) return;
    const button = (currentTarget as Element).querySelector("button");
    button?.focus({ preventScroll: true });
    if (!isChosen) button?.click();
  };
  return (
    // biome-ignore lint/a11y: the button in it does what a click on the preview does
    <div
      class={`option${isChosen ? " chosen" : ""}${hasAsk ? " askable" : ""}`}
      onClick={chooseByPreview}
    >
      {/* biome-ignore lint/a11y/useAriaPropsSupportedByRole: the role is one of two, and both are checkable */}
      <button
        type="button"
        role={isMulti ? "checkbox" : "radio"}
        dir="auto"
        aria-checked={isChosen}
        data-stop
        data-start={isStart || (choice.recommended && !card.dangerous) || undefined}
        onClick={choose}
        onKeyDown={onKeyDown}
      >
        <span class="mark" />
        <span>
          <span class="label">{styled(choice.styledLabel, choice.label)}</span>{" "}
          {choice.recommended && (
            <span class={card.conviction === "slight" ? "badge" : "badge advice"}>
              {card.conviction ? ADVICE[card.conviction] : "Recommended"}
            </span>
          )}{" "}
          {choice.generated && <span class="badge">From a model</span>}{" "}
          {choice.wasChosen && (
            <span class="badge earlier">You chose this on {card.earlier?.date}</span>
          )}
          {choice.description && (
            <span class="detail">{styled(choice.styledDescription, choice.description)}</span>
          )}
          {choice.reason && (
            <span class="detail">Why: {styled(choice.styledReason, choice.reason)}</span>
          )}
        </span>
      </button>
      <ReaderButton
        name={`The preview of ${choice.label}`}
        blocks={choice.preview}
        subject={{ question, option: `${at}` }}
      />
      <Blocks blocks={choice.preview} />
      {isChosen && choice.requiresText && (
        <TextBox
          label={`Details of ${choice.label}`}
          placeholder="Details (required)"
          value={words}
          isStop
          isRequired={!words.trim()}
          onText={clarify}
          onDone={() => interview.commit(question)}
        />
      )}
      {isChosen && !choice.requiresText && !card.document && (
        <TextBox
          label={`Clarification of ${choice.label}`}
          placeholder="Optional clarification…"
          value={words}
          onText={clarify}
          onDone={() => interview.commit(question)}
        />
      )}
      {hasAsk && (
        <Ask interview={interview} question={question} choice={choice} at={at} canAsk={canAsk} />
      )}
    </div>
  );
}
