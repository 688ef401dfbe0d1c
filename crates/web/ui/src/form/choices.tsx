import { signal } from "@preact/signals";
import type { VNode } from "preact";
import { useMemo, useRef } from "preact/hooks";
import { Blocks } from "../content/blocks.tsx";
import type { InterviewState } from "../state/interview.ts";
import type { Card, ChoiceContent } from "../wire.generated.ts";
import { Ask } from "./assist-conversation.tsx";
import { Filter } from "./filter.tsx";
import type { ItemProps } from "./item-props.ts";
import { advance, advanceWhen, fieldFor, hasMod, isCharacter, isComposing } from "./keyboard.ts";
import { runsOf, useHiding } from "./runs.tsx";
import { TextBox } from "./text-box.tsx";

/** From this many options on, there is a filter. */
const LONG_LIST = 10;

const ADVICE = { strong: "Strongly recommended", slight: "Slightly recommended" };

/** The options are buttons and not inputs, so that an arrow highlights one without choosing it. */
export function Choices(props: ItemProps & { labelledBy: string; onNote(): void }): VNode {
  const { interview, item, labelledBy } = props;
  const { card, field } = item;
  const question = card.id;
  const filter = useMemo(() => signal(""), [field.optionsSince]);

  const { selected, text } = field.draft;
  const isMulti = card.kind === "multi";
  const wordsAreForOption = selected.some((at) => card.choices[at]?.requiresText);
  const ownText = wordsAreForOption ? "" : text;
  const isOwnChosen =
    field.stance === "open" && ownText.trim() !== "" && (isMulti || selected.length === 0);
  const wanted = filter.value.trim().toLowerCase();
  const canAsk = interview.assist.hasModel.value && card.allows.ask && field.asked;

  // An option that is not chosen looks the same whatever is typed, and so is built once.
  const unchosen = useMemo(
    () =>
      card.choices.map((choice, at) => (
        <Option
          key={at}
          interview={interview}
          card={card}
          choice={choice}
          at={at}
          canAsk={canAsk}
        />
      )),
    [card, canAsk],
  );
  const wording = useMemo(
    () => card.choices.map((it) => `${it.label}\n${it.description ?? ""}`.toLowerCase()),
    [card],
  );
  const fitting = useMemo(() => wording.map((words) => words.includes(wanted)), [wording, wanted]);
  const optionAt = (choice: ChoiceContent, at: number): VNode | undefined => {
    if (!selected.includes(at) || field.stance !== "open") return unchosen[at];
    const clarification = field.draft.clarifications.find(({ option }) => option === at);
    const words = choice.requiresText ? text : (clarification?.text ?? "");
    return (
      <Option
        key={at}
        interview={interview}
        card={card}
        choice={choice}
        at={at}
        canAsk={canAsk}
        words={words}
      />
    );
  };
  const runs = useMemo(
    () => runsOf(card.choices.map(optionAt)),
    [
      unchosen,
      field.stance,
      JSON.stringify([selected, field.draft.clarifications, wordsAreForOption && text]),
    ],
  );
  const list = useRef<HTMLDivElement>(null);
  // What was selected under these words stays listed, or unticking it would take the focus away.
  const keptInList = useMemo(() => new Set<number>(), [wanted, field.optionsSince]);
  for (const at of selected) if (!fitting[at]) keptInList.add(at);
  const shown = useMemo(
    () => fitting.map((fits, at) => fits || keptInList.has(at)),
    [fitting, keptInList, keptInList.size],
  );
  useHiding(list, shown, wanted);

  // As in the panel, a letter starts the person's own words, or a note where those are not taken.
  const redirect = (event: KeyboardEvent): void => {
    const target = event.target as Element;
    if (!target.matches("button[data-stop]") || !isCharacter(event) || event.key === " ") return;
    const box = fieldFor(target);
    box?.focus();
    if (box) return;
    event.preventDefault();
    interview.edit({ edit: "note", question, text: field.note + event.key });
    props.onNote();
  };
  return (
    <>
      {card.choices.length >= LONG_LIST && <Filter item={item} words={filter} fitting={fitting} />}
      {/* biome-ignore lint/a11y: the role is one of two, and both take a label and keys */}
      <div
        ref={list}
        class="choices"
        role={isMulti ? "group" : "radiogroup"}
        aria-labelledby={labelledBy}
        onKeyDown={redirect}
      >
        {runs}
        {card.allowOther && !wordsAreForOption && (
          <div class={isOwnChosen ? "option own chosen" : "option own"}>
            <span class="mark" />
            <TextBox
              label={`Your own answer to ${card.name}`}
              placeholder={card.placeholder ?? "Something else…"}
              value={ownText}
              isStop
              onText={(text) => {
                if (!isMulti && selected.length > 0)
                  interview.edit({ edit: "select", question, selected: [] });
                const edit = { edit: "type", question, text } as const;
                if (isMulti) interview.revise(item, edit);
                else interview.edit(edit);
              }}
              onDone={() => interview.commit(question)}
              onEnter={(box) => {
                if (interview.liveNavigator && !ownText.trim()) return;
                if (!isMulti && ownText.trim())
                  interview.edit({ edit: "select", question, selected: [] });
                advance(box);
              }}
            />
          </div>
        )}
      </div>
    </>
  );
}

interface OptionProps {
  interview: InterviewState;
  card: Card;
  choice: ChoiceContent;
  at: number;
  canAsk: boolean;
  /** Set if it is chosen: the details or the clarification that go with it. */
  words?: string;
}

function Option({ interview, card, choice, at, canAsk, words }: OptionProps): VNode {
  const question = card.id;
  const isMulti = card.kind === "multi";
  const isChosen = words !== undefined;
  const hasAsk = canAsk || choice.analyses.length > 0;
  const choose = (): void => {
    const selected = interview.item(question)?.field.draft.selected ?? [];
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
    if (event.key !== "Enter" || hasMod(event) || isComposing(event) || event.repeat) return;
    if (isMulti && !interview.liveNavigator) return;
    event.preventDefault();
    if (!isMulti) choose();
    // Where to go next depends on what this answer brings up.
    void advanceWhen(interview.flush(), event.currentTarget as Element);
  };
  // A preview is part of its option, unless the click was for something in it or to copy from it.
  const chooseByPreview = ({ target, currentTarget }: MouseEvent): void => {
    const hit = (target as Element).closest("a, button, details, .ask, .option > .content");
    if (isChosen || !hit?.matches(".content") || !getSelection()?.isCollapsed) return;
    const button = (currentTarget as Element).querySelector("button");
    button?.focus({ preventScroll: true });
    button?.click();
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
        data-start={(choice.recommended && !card.dangerous) || undefined}
        onClick={choose}
        onKeyDown={onKeyDown}
      >
        <span class="mark" />
        <span>
          <span class="label">{choice.label}</span>{" "}
          {choice.recommended && (
            <span class={card.conviction === "slight" ? "badge" : "badge advice"}>
              {card.conviction ? ADVICE[card.conviction] : "Recommended"}
            </span>
          )}{" "}
          {choice.generated && <span class="badge">From a model</span>}{" "}
          {choice.wasChosen && (
            <span class="badge earlier">You chose this on {card.earlier?.date}</span>
          )}
          {choice.description && <span class="detail">{choice.description}</span>}
          {choice.reason && <span class="detail">Why: {choice.reason}</span>}
        </span>
      </button>
      <Blocks blocks={choice.preview} />
      {isChosen && choice.requiresText && (
        <TextBox
          label={`Details of ${choice.label}`}
          placeholder="Details (required)"
          value={words}
          isStop
          isRequired={!words.trim()}
          onText={(text) => interview.edit({ edit: "type", question, text })}
          onDone={() => interview.commit(question)}
        />
      )}
      {isChosen && !choice.requiresText && (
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
