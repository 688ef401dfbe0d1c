import type { Signal } from "@preact/signals";
import type { VNode } from "preact";
import type { Item } from "../state/item.ts";
import { focusCard, hasMod, isComposing } from "./keyboard.ts";
import { TextBox } from "./text-box.tsx";

interface Props {
  item: Item;
  words: Signal<string>;
  /** For each option, whether the words find it. */
  fitting: boolean[];
}

/** Heads a long list. It names what is selected, which may be far out of sight. */
export function Filter({ item: { card, field }, words, fitting }: Props): VNode {
  // A selected option stays in the list, but it is not what the person was looking for.
  const goToFirstFit = (from: Element): void => {
    const options = from.closest(".card")?.querySelectorAll<HTMLElement>(".run [aria-checked]");
    options?.[fitting.indexOf(true)]?.focus();
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (!words.value || isComposing(event) || hasMod(event)) return;
    if (event.key === "Escape") words.value = "";
    else if (event.key === "ArrowDown" && fitting.includes(true))
      goToFirstFit(event.target as Element);
    else return;
    event.preventDefault();
    event.stopPropagation();
  };
  const count = `${words.value.trim() && `${fitting.filter(Boolean).length} of `}${fitting.length} options`;
  const selected = field.stance === "open" ? field.draft.selected : [];
  const labels = selected.map((at) => card.choices[at]?.label).join(", ");
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the keys are those of the field in it
    <div class="filter" onKeyDown={onKeyDown}>
      <TextBox
        label={`Filter the options of ${card.name}`}
        placeholder="Filter"
        value={words.value}
        isStop
        onEnter={(box) => (words.value ? goToFirstFit(box) : focusCard(box.closest(".card")))}
        onText={(text) => {
          words.value = text;
        }}
      />
      <p class="hint">
        {count}
        {labels && (
          <>
            {field.preselected ? " · Preselected: " : " · Chosen: "}
            <bdi>{labels}</bdi>
          </>
        )}
      </p>
    </div>
  );
}
