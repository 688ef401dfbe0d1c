import { useSignal } from "@preact/signals";
import type { VNode } from "preact";

import { Nodes } from "../content/nodes.tsx";
import type { Choice } from "../wire.generated.ts";
import type { ItemProps } from "./card.tsx";
import { fieldFor, goOn, goOnWhen, hasMod, isCharacter, isComposing } from "./keyboard.ts";
import { TextBox } from "./text-box.tsx";

/** From this many options on, there is a filter. */
const LONG_LIST = 10;

const ADVICE = { strong: "Strongly recommended", slight: "Slightly recommended" };

/** The options are buttons and not inputs, so that an arrow highlights one without choosing it. */
export function Choices(props: ItemProps & { labelledBy: string; onNote(): void }): VNode {
  const { sheet, item, labelledBy } = props;
  const { card, field } = item;
  const question = card.id;
  const filter = useSignal("");

  const { selected, text } = field.draft;
  const isMulti = card.kind === "multi";
  const wordsAreForOption = selected.some((at) => card.choices[at]?.requiresText);
  const ownText = wordsAreForOption ? "" : text;
  const isOwnChosen =
    field.stance === "open" && ownText.trim() !== "" && (isMulti || selected.length === 0);
  const wanted = filter.value.trim().toLowerCase();
  const fits = ({ label, description }: Choice): boolean =>
    `${label}\n${description ?? ""}`.toLowerCase().includes(wanted);

  // As in the panel, a letter starts the person's own words, or a note where those are not taken.
  const redirect = (event: KeyboardEvent): void => {
    if (!(event.target instanceof HTMLButtonElement) || !isCharacter(event) || event.key === " ")
      return;
    const box = fieldFor(event.target);
    box?.focus();
    if (box) return;
    event.preventDefault();
    sheet.edit({ edit: "note", question, text: field.note + event.key });
    props.onNote();
  };
  return (
    <>
      {card.choices.length >= LONG_LIST && (
        <TextBox
          label={`Filter the options of ${card.name}`}
          placeholder="Filter"
          value={filter.value}
          isStop
          onEnter={() => {}}
          onText={(text) => {
            filter.value = text;
          }}
        />
      )}
      {/* biome-ignore lint/a11y: the role is one of two, and both take a label and keys */}
      <div
        class="choices"
        role={isMulti ? "group" : "radiogroup"}
        aria-labelledby={labelledBy}
        onKeyDown={redirect}
      >
        {card.choices.map(
          (choice, at) =>
            (fits(choice) || selected.includes(at)) && (
              <Option key={at} sheet={sheet} item={item} choice={choice} at={at} />
            ),
        )}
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
                  sheet.edit({ edit: "select", question, selected: [] });
                const edit = { edit: "type", question, text } as const;
                if (isMulti) sheet.revise(item, edit);
                else sheet.edit(edit);
              }}
              onDone={() => sheet.settle(question)}
              onEnter={(box) => {
                if (!isMulti && ownText.trim())
                  sheet.edit({ edit: "select", question, selected: [] });
                goOn(box);
              }}
            />
          </div>
        )}
      </div>
    </>
  );
}

function Option({ sheet, item, choice, at }: ItemProps & { choice: Choice; at: number }): VNode {
  const { card, field } = item;
  const question = card.id;
  const { selected, text, clarifications } = field.draft;
  const isMulti = card.kind === "multi";
  const isChosen = field.stance === "open" && selected.includes(at);
  const choose = (): void => {
    const others = selected.filter((other) => isMulti && other !== at);
    sheet.edit({
      edit: "select",
      question,
      selected: isMulti && isChosen ? others : [...others, at],
    });
    sheet.settle(question);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key !== "Enter" || isMulti || hasMod(event) || isComposing(event) || event.repeat)
      return;
    event.preventDefault();

    choose();
    // Where to go next depends on what this answer brings up.
    void goOnWhen(sheet.flush(), event.currentTarget as Element);
  };
  return (
    <div class={isChosen ? "option chosen" : "option"}>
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
          )}
          {choice.description && <span class="detail">{choice.description}</span>}
          {choice.reason && <span class="detail">Why: {choice.reason}</span>}
        </span>
      </button>
      <Nodes nodes={choice.preview} />
      {isChosen && choice.requiresText && (
        <TextBox
          label={`Details of ${choice.label}`}
          placeholder="Details (required)"
          value={text}
          isStop
          isOwed={!text.trim()}
          onText={(text) => sheet.edit({ edit: "type", question, text })}
          onDone={() => sheet.settle(question)}
        />
      )}
      {isChosen && !choice.requiresText && (
        <TextBox
          label={`Clarification of ${choice.label}`}
          placeholder="Optional clarification…"
          value={clarifications.find(({ option }) => option === at)?.text ?? ""}
          onText={(text) => sheet.revise(item, { edit: "clarify", question, option: at, text })}
          onDone={() => sheet.settle(question)}
        />
      )}
    </div>
  );
}
