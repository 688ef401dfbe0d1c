import { signal } from "@preact/signals";
import type { VNode } from "preact";
import { useMemo, useRef } from "preact/hooks";
import { textFor } from "../state/overlay.ts";
import type { ChoiceContent } from "../wire.generated.ts";
import { Filter } from "./filter.tsx";
import type { ItemProps } from "./item-props.ts";
import { advance } from "./keyboard.ts";
import { Option } from "./option.tsx";
import { useOptionTyping } from "./option-typing.ts";
import { runsOf, useHiding } from "./runs.tsx";
import { TextBox } from "./text-box.tsx";

/** From this many options on, there is a filter. */
export const LONG_LIST = 10;

/** The options are buttons and not inputs, so that an arrow highlights one without choosing it. */
export function Choices(props: ItemProps & { labelledBy: string; onNote(): void }): VNode {
  const { interview, item, labelledBy } = props;
  const { card, field } = item;
  const question = card.id;
  const filter = useMemo(() => signal(""), [field.optionsSince]);

  const { selected, text } = field.draft;
  const isMulti = card.kind === "multi";
  const isOwnChosen =
    field.stance === "open" && text.trim() !== "" && (isMulti || selected.length === 0);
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
    return (
      <Option
        key={at}
        interview={interview}
        card={card}
        choice={choice}
        at={at}
        canAsk={canAsk}
        words={textFor(at, field.draft.clarifications)}
      />
    );
  };
  const runs = useMemo(
    () => runsOf(card.choices.map(optionAt)),
    [unchosen, field.stance, JSON.stringify([selected, field.draft.clarifications])],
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

  const chooseOwnWords = (): void =>
    interview.edit({ edit: "select", question, selected: isMulti ? selected : [] });
  const onTyping = useOptionTyping(props, props.onNote);
  return (
    <>
      {card.choices.length >= LONG_LIST && <Filter item={item} words={filter} fitting={fitting} />}
      {/* biome-ignore lint/a11y: the role is one of two, and both take a label and keys */}
      <div
        ref={list}
        class="choices"
        role={isMulti ? "group" : "radiogroup"}
        aria-labelledby={labelledBy}
        onKeyDownCapture={onTyping}
      >
        {runs}
        {card.allowOther && (
          // biome-ignore lint/a11y: Enter in the field does what a click beside it does
          <div
            class={isOwnChosen ? "option own chosen" : "option own"}
            onClick={({ target, currentTarget }) => {
              if (target instanceof HTMLTextAreaElement) return;
              currentTarget.querySelector("textarea")?.focus();
              if (!text.trim() || isOwnChosen) return;
              chooseOwnWords();
              interview.commit(question);
            }}
          >
            <span class="mark" />
            <TextBox
              label={`Your own answer to ${card.name}`}
              placeholder={card.placeholder ?? "Something else…"}
              value={text}
              isStop
              onText={(text) => {
                const edit = { edit: "type", question, text } as const;
                // Until there is a word, nothing stands in for the chosen option.
                if (isMulti || !text.trim() || field.stance === "discuss")
                  return interview.revise(item, edit);
                if (selected.length > 0) chooseOwnWords();
                interview.edit(edit);
              }}
              onDone={() => interview.commit(question)}
              onEnter={(box) => {
                if (interview.liveNavigator && !text.trim()) return;
                if (text.trim() && (interview.liveNavigator || field.stance === "open"))
                  chooseOwnWords();
                advance(box);
              }}
            />
          </div>
        )}
      </div>
    </>
  );
}
