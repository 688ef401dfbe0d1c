/** A script's options. There may be thousands, so only the first matches of the filter are drawn. */

import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useMemo, useRef } from "preact/hooks";
import type { ItemProps } from "./item-props.ts";
import { hasMod, isCharacter, isComposing, turn } from "./keyboard.ts";
import { TextBox } from "./text-box.tsx";

const PAGE = 50;
const MOST_NAMED = 20;

/** As `OptionFilter` in the core: the labels that hold every word, with an exact match first. */
function find(lowercase: string[], filter: string): number[] {
  const typed = filter.trim().toLowerCase();
  const words = typed.split(/\s+/);
  const [exact, others]: [number[], number[]] = [[], []];
  for (const [at, label] of lowercase.entries())
    if (words.every((word) => label.includes(word)))
      (label.trim() === typed ? exact : others).push(at);
  return exact.concat(others);
}

export function ScriptOptions(props: ItemProps & { labels: string[] }): VNode {
  const { interview, labels } = props;
  const { card, field } = props.item;
  const filter = useSignal("");
  const most = useSignal(PAGE);
  const box = useRef<HTMLDivElement>(null);
  const lowercase = useMemo(() => labels.map((label) => label.toLowerCase()), [labels]);
  const found = useMemo(() => find(lowercase, filter.value), [lowercase, filter.value]);
  const { selected } = field.draft;
  const isMulti = card.kind === "multi";

  const setFilter = (text: string): void => {
    filter.value = text;
    most.value = PAGE;
  };
  const choose = (at: number): void => {
    const others = selected.filter((other) => isMulti && other !== at);
    const isUnticked = isMulti && selected.includes(at);
    interview.edit({
      edit: "select",
      question: card.id,
      selected: isUnticked ? others : [...others, at],
    });
  };
  const focusOn = (selector: string, at = 0): void =>
    box.current?.querySelectorAll<HTMLElement>(selector)[at]?.focus();
  const onKeyDown = (event: KeyboardEvent): void => {
    const target = event.target as HTMLElement;
    const isOnOption = target.matches("[aria-checked]");
    if (isComposing(event) || hasMod(event)) return;
    if (event.key === "Escape" && filter.value) {
      event.preventDefault();
      setFilter("");
    } else if (event.key === "Enter" && isOnOption && !isMulti) {
      event.preventDefault();
      target.click();
      turn(1, target);
    } else if (isOnOption && isCharacter(event) && event.key !== " ") {
      // The browser types the letter where the focus then is.
      focusOn(".filter textarea");
    }
  };
  const count = `${filter.value.trim() && `${found.length} of `}${labels.length} options`;
  const named = selected.slice(0, MOST_NAMED).map((at) => labels[at]);
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the keys are those of the controls in it
    <div ref={box} onKeyDown={onKeyDown}>
      {card.kind !== "confirm" && (
        <div class="filter">
          <TextBox
            label="Filter the options"
            placeholder="Type to filter"
            value={filter.value}
            isStop
            onText={setFilter}
            onEnter={() => focusOn("[aria-checked]")}
          />
          <p class="hint">
            {count}
            {selected.length > 0 && (
              <>
                {isMulti ? ` · ${selected.length} chosen: ` : " · Chosen: "}
                <bdi>{named.join(", ")}</bdi>
              </>
            )}
          </p>
        </div>
      )}
      {/* biome-ignore lint/a11y/useAriaPropsSupportedByRole: the role is one of two, and both take a label */}
      <div
        class="choices"
        role={isMulti ? "group" : "radiogroup"}
        aria-labelledby="script-question"
      >
        {found.slice(0, most.value).map((at) => (
          <div key={at} class={selected.includes(at) ? "option chosen" : "option"}>
            {/* biome-ignore lint/a11y/useAriaPropsSupportedByRole: the role is one of two, and both are checkable */}
            <button
              type="button"
              role={isMulti ? "checkbox" : "radio"}
              dir="auto"
              aria-checked={selected.includes(at)}
              data-stop
              onClick={() => choose(at)}
            >
              <span class="mark" />
              <span class="label">{labels[at]}</span>
            </button>
          </div>
        ))}
      </div>
      {found.length > most.value && (
        <div class="actions">
          <button
            type="button"
            class="quiet"
            data-stop
            onClick={() => {
              // The new options come after this one, and the button may go.
              focusOn("[aria-checked]", most.value - 1);
              most.value *= 2;
            }}
          >
            Show more ({found.length - most.value} left)
          </button>
        </div>
      )}
    </div>
  );
}
