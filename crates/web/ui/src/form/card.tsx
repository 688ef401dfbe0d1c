import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useId, useRef } from "preact/hooks";
import { Blocks, styled } from "../content/blocks.tsx";
import type { Block, Card, Position } from "../wire.generated.ts";
import { AssistBar } from "./assist-bar.tsx";
import { Choices, LONG_LIST } from "./choices.tsx";
import { Extras, type Part } from "./extras.tsx";
import type { ItemProps } from "./item-props.ts";
import { ReaderButton } from "./long-text.tsx";
import { OnDemand } from "./on-demand-loader.tsx";
import { SecretField } from "./secret-field.tsx";
import { useSeenTracking } from "./seen-tracking.ts";
import { SendButton } from "./send-button.tsx";
import { TextBox } from "./text-box.tsx";

const SHORT_LIST = 4;

type CardProps = ItemProps & { number: number; heading: string | null };

export function QuestionCard(props: CardProps): VNode {
  const { interview, item, number } = props;
  const { card, field } = item;
  const { document } = card;
  const titleId = useId();
  const element = useRef<HTMLDivElement>(null);
  useSeenTracking(element, interview.seen, item);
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
    if (card.kind !== "secret") interview.uploads.add(item, [...data.files]);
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
        ref={element}
        class={classes.filter(Boolean).join(" ")}
        data-question={card.id}
        data-options-since={field.optionsSince}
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
          {card.shownId && <span class="number">{card.shownId}</span>}
          {card.header && <span dir="auto">{card.header}</span>}
          {card.weight === "critical" && <span class="badge critical">Critical</span>}
          {card.dangerous && <span class="badge danger">Dangerous</span>}
          {field.changed && <span class="badge advice">Changed</span>}
          {optionsHint(card) && <span class="hint">{optionsHint(card)}</span>}
        </p>
        <h2 id={titleId} dir="auto">
          {styled(card.styledText, card.text)}
        </h2>
        <div class="body">
          <div>
            <ReaderButton
              name={`The context of ${card.name}`}
              blocks={card.context}
              subject={{ question: card.id }}
            />
            <Blocks blocks={at("above")} />
            {document ? (
              <OnDemand
                key={field.optionsSince}
                draw={({ Review }) => (
                  <Review
                    interview={interview}
                    item={item}
                    document={document}
                    labelledBy={titleId}
                    onNote={openNote}
                  />
                )}
              />
            ) : card.choices.length > 0 ? (
              <Choices interview={interview} item={item} labelledBy={titleId} onNote={openNote} />
            ) : (
              <Words {...props} />
            )}
            {card.earlier?.answer && (
              <p class="earlier hint">
                On {card.earlier.date} you answered <span dir="auto">{card.earlier.answer}</span>
              </p>
            )}
            {field.sent !== null && (
              <p class="earlier hint">
                You sent: <span dir="auto">{field.sent}</span>
              </p>
            )}
            {field.asked && <AssistBar interview={interview} item={item} />}
            <Blocks blocks={at("below")} />
          </div>
          <Blocks blocks={at("side")} />
        </div>
        {takesAnswer && <Extras interview={interview} item={item} opened={opened} />}
        {interview.liveNavigator && card.kind === "info" && field.asked && (
          <div class="actions">
            <span class="entry-status" />
            <SendButton liveNavigator={interview.liveNavigator} item={item} />
          </div>
        )}
      </div>
    </>
  );
}

/** A list that may not fit on the screen says how long it is. A filter says so itself. */
function optionsHint({ kind, choices }: Card): string {
  const isTall = choices.length > SHORT_LIST || choices.some(({ preview }) => preview.length > 0);
  const isCounted = isTall && choices.length > 1 && choices.length < LONG_LIST;
  const hints = [isCounted && `${choices.length} options`, kind === "multi" && "Choose any"];
  return hints.filter(Boolean).join(" · ");
}

function Words({ interview, item }: ItemProps): VNode | null {
  const { card, field } = item;
  if (card.kind === "secret")
    return <SecretField key={field.optionsSince} interview={interview} item={item} />;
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
        onText={(text) => interview.edit({ edit: "type", question, text })}
        onDone={() => interview.commit(question)}
        onNudge={isNumber ? (step) => interview.edit({ edit: "nudge", question, step }) : undefined}
      />
      {card.range && <span class="hint">{card.range}</span>}
    </div>
  );
}
