import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useId } from "preact/hooks";
import { Blocks } from "../content/blocks.tsx";
import { HelpBar } from "../help/help-bar.tsx";
import { SendButton } from "../live/send-button.tsx";
import type { Item, Sheet } from "../sheet.ts";
import type { Block, Position } from "../wire.generated.ts";
import { attachAll } from "./attachments.tsx";
import { Choices } from "./choices.tsx";
import { Extras, type Part } from "./extras.tsx";
import { TextBox } from "./text-box.tsx";

export interface ItemProps {
  sheet: Sheet;
  item: Item;
}

type CardProps = ItemProps & { number: number; heading: string | null };

export function QuestionCard(props: CardProps): VNode {
  const { sheet, item, number } = props;
  const { card, field } = item;
  const titleId = useId();
  const isDropTarget = useSignal(false);
  const opened = useSignal<Part | undefined>(undefined);
  const openNote = (): void => {
    opened.value = "note";
  };
  const takesAnswer = card.kind !== "info" && field.asked;
  const at = (position: Position): Block[] =>
    card.context.filter((it) => (it.kind === "fenced" ? it.position : "above") === position);
  const take = (event: Event, data: DataTransfer | null): void => {
    isDropTarget.value = false;
    if (!takesAnswer || !data?.files.length) return;
    event.preventDefault();
    void attachAll(sheet, item, data.files);
  };
  const classes = [
    "card",
    card.kind,
    card.weight,
    field.stance,
    card.dangerous && "dangerous",
    isDropTarget.value && "drop",
  ];
  return (
    <>
      {props.heading && <p class="section">{props.heading}</p>}
      {/* biome-ignore lint/a11y/noStaticElementInteractions: the Image button does what a drop does */}
      <div
        class={classes.filter(Boolean).join(" ")}
        onDragOver={({ dataTransfer }) => {
          isDropTarget.value = takesAnswer && dataTransfer?.types.includes("Files") === true;
        }}
        onDragLeave={() => {
          isDropTarget.value = false;
        }}
        onDrop={(event) => take(event, event.dataTransfer)}
        onPaste={(event) =>
          event.clipboardData?.types.includes("text/plain") || take(event, event.clipboardData)
        }
      >
        <p class="eyebrow">
          {number > 0 && <span class="number">{number}</span>}
          {card.header && <span dir="auto">{card.header}</span>}
          {card.weight === "critical" && <span class="badge critical">Critical</span>}
          {card.dangerous && <span class="badge danger">Dangerous</span>}
          {card.kind === "multi" && <span class="hint">Choose any</span>}
        </p>
        <h2 id={titleId} dir="auto">
          {card.text}
        </h2>
        <div class="body">
          <div>
            <Blocks blocks={at("above")} />
            {card.choices.length > 0 ? (
              <Choices sheet={sheet} item={item} labelledBy={titleId} onNote={openNote} />
            ) : (
              <Words {...props} />
            )}
            {card.earlier?.answer && (
              <p class="earlier hint">
                On {card.earlier.date} you answered <span dir="auto">{card.earlier.answer}</span>
              </p>
            )}
            {field.asked && <HelpBar sheet={sheet} item={item} />}
            <Blocks blocks={at("below")} />
          </div>
          <Blocks blocks={at("side")} />
        </div>
        {takesAnswer && <Extras sheet={sheet} item={item} opened={opened} />}
        {sheet.sitting && card.kind === "info" && field.asked && (
          <div class="actions">
            <span class="standing" />
            <SendButton sitting={sheet.sitting} item={item} />
          </div>
        )}
      </div>
    </>
  );
}

function Words({ sheet, item }: ItemProps): VNode | null {
  const { card, field } = item;
  const isNumber = card.kind === "number";
  if (!isNumber && card.kind !== "text") return null;
  const question = card.id;
  return (
    <div class="words">
      <TextBox
        label={card.text}
        value={field.draft.text}
        placeholder={card.placeholder ?? (isNumber ? "A number" : "Your answer")}
        multiline={card.multiline && !isNumber}
        isStop
        onText={(text) => sheet.edit({ edit: "type", question, text })}
        onDone={() => sheet.settle(question)}
        onNudge={isNumber ? (step) => sheet.edit({ edit: "nudge", question, step }) : undefined}
      />
      {card.range && <span class="hint">{card.range}</span>}
    </div>
  );
}
