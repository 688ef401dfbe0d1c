import { type Signal, useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useId } from "preact/hooks";
import { Nodes } from "../content/nodes.tsx";
import { HelpBar } from "../help/help-bar.tsx";
import { isUnsent } from "../live/ledger.tsx";
import type { Sitting } from "../live/sitting.ts";
import { type Item, isReady, isUnanswered, type Sheet } from "../sheet.ts";
import type { Node, Position, Stance } from "../wire.generated.ts";
import { Attachments, attachAll } from "./attachments.tsx";
import { Choices } from "./choices.tsx";
import { TextBox } from "./text-box.tsx";

export interface ItemProps {
  sheet: Sheet;
  item: Item;
}

/** What can be opened under a question. */
type Part = "note" | "image" | "confirmNone";

type CardProps = ItemProps & { number: number; opensSection: boolean };

export function QuestionCard(props: CardProps): VNode {
  const { sheet, item, number } = props;
  const { card, field } = item;
  const heading = useId();
  const isDropTarget = useSignal(false);
  const opened = useSignal<Part | undefined>(undefined);
  const openNote = (): void => {
    opened.value = "note";
  };
  const takesAnswer = card.kind !== "info" && field.asked;
  const at = (position: Position): Node[] =>
    card.context.filter((node) => (node.kind === "figure" ? node.position : "above") === position);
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
      {props.opensSection && card.section && <p class="section">{card.section}</p>}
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
        <h2 id={heading} dir="auto">
          {card.text}
        </h2>
        <div class="body">
          <div>
            <Nodes nodes={at("above")} />
            {card.choices.length > 0 ? (
              <Choices sheet={sheet} item={item} labelledBy={heading} onNote={openNote} />
            ) : (
              <Words {...props} />
            )}
            {card.earlier?.answer && (
              <p class="earlier hint">
                On {card.earlier.date} you answered <span dir="auto">{card.earlier.answer}</span>
              </p>
            )}
            {field.asked && <HelpBar sheet={sheet} item={item} />}
            <Nodes nodes={at("below")} />
          </div>
          <Nodes nodes={at("side")} />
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

/** What any question can have beside its answer: a confirmation, images, a note, a way out. */
function Extras({ sheet, item, opened }: ItemProps & { opened: Signal<Part | undefined> }): VNode {
  const { card, field } = item;
  const question = card.id;
  const { sitting } = sheet;

  const remark =
    sheet.remarks.value.get(question) ??
    (field.problem && { text: field.problem, isProblem: true });
  const stanceButton = (stance: Stance, label: string): VNode => (
    <button
      type="button"
      class="quiet"
      aria-pressed={field.stance === stance}
      aria-disabled={sitting && !sitting.isArmed.value}
      onClick={({ detail: clicks }) => {
        if (sitting && clicks > 1) return;
        if (!sitting && field.stance === stance) return sheet.edit({ edit: "undecide", question });
        if (stance === "noOption") clear();
        if (stance === "noOption" && card.phrase) opened.value = "confirmNone";
        else if (sitting) void sitting.answer(question, stance);
        else sheet.settle(question, stance);
      }}
    >
      {label}
    </button>
  );
  const clear = (): void => {
    sheet.edit({ edit: "select", question, selected: [] });
    if (!sitting) sheet.edit({ edit: "undecide", question });
  };
  const opener = (part: "note" | "image", label: string): VNode => (
    <button
      type="button"
      class="quiet"
      aria-expanded={opened.value === part}
      onClick={() => {
        opened.value = opened.value === part ? undefined : part;
      }}
    >
      {label}
    </button>
  );
  return (
    <>
      {field.phrase && <Confirmation sheet={sheet} item={item} phrase={field.phrase} />}
      {card.phrase && opened.value === "confirmNone" && isUnanswered(item) && (
        <Confirmation sheet={sheet} item={item} phrase={card.phrase} stance="noOption" />
      )}
      <Attachments
        sheet={sheet}
        item={item}
        isOpen={card.kind === "image" || opened.value === "image"}
      />
      {(field.note || opened.value === "note") && (
        <div class="note">
          <TextBox
            label={`Note on ${card.name}`}
            placeholder="A note for the agent"
            value={field.note}
            takesFocus={opened.value === "note"}
            onText={(text) => {
              opened.value = "note";
              sheet.edit({ edit: "note", question, text });
            }}
            onEnter={sitting && (() => sitting.sendNote(question))}
          />
          {sitting && (
            <button type="button" class="quiet" onClick={() => sitting.sendNote(question)}>
              {field.note && field.note === item.row?.sentNote ? "✓ Note sent" : "Send this note"}
            </button>
          )}
        </div>
      )}
      <div role="status">
        {remark && <p class={remark.isProblem ? "problem" : "hint"}>{remark.text}</p>}
      </div>
      <div class="actions">
        {opener("note", "Note")}
        {card.kind !== "image" && opener("image", "Image")}
        {card.allowChat && stanceButton("discuss", "Chat about this")}
        {card.kind === "multi" &&
          !(card.allowOther && field.draft.text) &&
          stanceButton("noOption", "None of these")}
        {stanceButton("skipped", "Skip")}
        {field.draft.selected.length > 0 && field.stance === "open" && (
          <button type="button" class="quiet" onClick={clear}>
            Clear
          </button>
        )}
        <span class="standing">{standing(item)}</span>
        {sitting && <SendButton sitting={sitting} item={item} />}
      </div>
    </>
  );
}

function SendButton({ sitting, item }: { sitting: Sitting; item: Item }): VNode {
  return (
    <button
      type="button"
      class="button primary"
      data-stop
      data-send
      aria-disabled={!sitting.isArmed.value}
      // The second half of a double click may land on the next question.
      onClick={({ detail: clicks }) => clicks > 1 || sitting.answer(item.card.id)}
    >
      {item.card.kind === "info" ? "Got it" : "Send"}
    </button>
  );
}

function Confirmation(props: ItemProps & { phrase: string; stance?: Stance }): VNode {
  const { sheet, item, phrase, stance } = props;
  return (
    <div class="confirmation">
      <p>
        To confirm{stance && " “none of these”"}, type <b>{phrase}</b>
      </p>
      <TextBox
        label={`To confirm, type ${phrase}`}
        value={sheet.phrase(item)}
        isStop
        isOwed
        onText={(typed) => sheet.setPhrase(item, typed)}
        onDone={() => sheet.settle(item.card.id, stance)}
        onEnter={sheet.sitting && (() => sheet.sitting?.answer(item.card.id, stance))}
      />
    </div>
  );
}

function standing(item: Item): string {
  const { stance, preselected } = item.field;
  if (item.row && !preselected) return isUnsent(item) ? "Not sent yet" : "";
  if (stance === "skipped") return "Skipped";
  if (stance === "discuss") return "To chat about";
  if (preselected) return "Preselected";
  return isReady(item) ? "✓ Answered" : "";
}
