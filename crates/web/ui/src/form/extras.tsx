import type { Signal } from "@preact/signals";
import type { VNode } from "preact";
import { SendButton } from "../live/send-button.tsx";
import { isUnsent } from "../live/sitting.ts";
import { type Item, isReady, isUnanswered } from "../sheet.ts";
import type { Stance } from "../wire.generated.ts";
import { Attachments } from "./attachments.tsx";
import type { ItemProps } from "./card.tsx";
import { TextBox } from "./text-box.tsx";

/** What can be opened under a question. */
export type Part = "note" | "image" | "confirmNone";

/** What any question can have beside its answer: a confirmation, images, a note, a way out. */
export function Extras({
  sheet,
  item,
  opened,
}: ItemProps & { opened: Signal<Part | undefined> }): VNode {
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
        <span class="standing">{standing(item, sheet.isUnsaved(question))}</span>
        {sitting && <SendButton sitting={sitting} item={item} />}
      </div>
    </>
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

function standing(item: Item, isUnsaved: boolean): string {
  const { stance, preselected } = item.field;
  if (item.row && !preselected) return isUnsent(item) ? "Not sent yet" : "";
  if (stance === "skipped") return "Skipped";
  if (stance === "discuss") return "To chat about";
  if (preselected) return "Preselected";
  if (isUnsaved) return "Not saved yet";
  return isReady(item) ? "✓ Answered" : "";
}
