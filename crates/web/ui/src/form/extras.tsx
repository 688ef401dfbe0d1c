import type { Signal } from "@preact/signals";
import type { VNode } from "preact";
import { type Item, isReady, isUnanswered, isUnsent } from "../state/item.ts";
import type { Stance } from "../wire.generated.ts";
import { Attachments } from "./attachments.tsx";
import type { ItemProps } from "./item-props.ts";
import { fieldFor, focusCard, isCharacter } from "./keyboard.ts";
import { NotSent } from "./not-sent.tsx";
import { SendButton } from "./send-button.tsx";
import { TextBox } from "./text-box.tsx";

/** What can be opened under a question. */
export type Part = "note" | "image" | "confirmNone";

const STANCE_HINTS: Partial<Record<Stance, string>> = {
  discuss: "Sends your own words and images, and no answer",
  skipped: "Sends no answer, words or images",
};

/** What any question can have beside its answer: a confirmation, images, a note, a skip. */
export function Extras({
  interview,
  item,
  opened,
}: ItemProps & { opened: Signal<Part | undefined> }): VNode {
  const { card, field } = item;
  const question = card.id;
  const { liveNavigator } = interview;

  const remark =
    interview.remarks.value.get(question) ??
    // Comments come before the verdict, so lacking one is no fault until a submit.
    (field.problem && { text: field.problem, isProblem: !card.document });
  const stanceButton = (stance: Stance, label: string): VNode => (
    <button
      type="button"
      class="quiet"
      aria-pressed={field.stance === stance}
      aria-disabled={liveNavigator && !liveNavigator.isArmed.value}
      title={STANCE_HINTS[stance]}
      // What is typed straight after "Chat about this" is for the chat.
      onKeyDown={(event) => {
        if (field.stance === "discuss" && isCharacter(event) && event.key !== " ")
          fieldFor(event.currentTarget)?.focus();
      }}
      onClick={() => {
        if (!liveNavigator && field.stance === stance)
          return interview.edit({ edit: "undecide", question });
        if (stance === "noOption") clear();
        if (stance === "noOption" && card.phrase) opened.value = "confirmNone";
        else if (liveNavigator) void liveNavigator.answer(question, stance);
        else interview.commit(question, stance);
      }}
    >
      {label}
    </button>
  );
  const clear = (): void => {
    interview.edit({ edit: "select", question, selected: [] });
    if (!liveNavigator) interview.edit({ edit: "undecide", question });
  };
  const opener = (part: "note" | "image", label: string): VNode => (
    <button
      type="button"
      class="quiet"
      aria-expanded={opened.value === part}
      onClick={({ currentTarget }) => {
        opened.value = opened.value === part ? undefined : part;
        // In a live interview this button floats, and what it opens may be far below.
        requestAnimationFrame(() => {
          const selector = part === "image" ? ".dropzone" : ".note";
          const own = currentTarget.closest(".card")?.querySelector(selector);
          if (opened.value === part) own?.scrollIntoView({ block: "nearest" });
        });
      }}
    >
      {label}
    </button>
  );
  return (
    <>
      {field.phrase && <Confirmation interview={interview} item={item} phrase={field.phrase} />}
      {card.phrase && opened.value === "confirmNone" && isUnanswered(item) && (
        <Confirmation interview={interview} item={item} phrase={card.phrase} stance="noOption" />
      )}
      <Attachments
        interview={interview}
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
              interview.edit({ edit: "note", question, text });
            }}
            onEnter={liveNavigator && (() => liveNavigator.sendNote(question))}
          />
          {liveNavigator && (
            <button type="button" class="quiet" onClick={() => liveNavigator.sendNote(question)}>
              {field.note && field.note === item.live?.sentNote ? "✓ Note sent" : "Send this note"}
            </button>
          )}
        </div>
      )}
      <div role="status">
        {remark && <p class={remark.isProblem ? "problem" : "hint"}>{remark.text}</p>}
        {!liveNavigator && chatHint(item) && <p class="hint">{chatHint(item)}</p>}
      </div>
      <div class="actions">
        {card.kind !== "secret" && opener("note", "Note")}
        {card.kind !== "image" && card.kind !== "secret" && opener("image", "Image")}
        {card.allowChat && stanceButton("discuss", "Chat about this")}
        {card.kind === "multi" &&
          !(card.allowOther && field.draft.text) &&
          stanceButton("noOption", "None of these")}
        {stanceButton("skipped", "Skip")}
        {field.draft.selected.length > 0 && field.stance === "open" && (
          <button
            type="button"
            class="quiet"
            onClick={({ currentTarget }) => {
              // This button goes, and must not take the focus with it.
              focusCard(currentTarget.closest(".card"), false);
              clear();
            }}
          >
            Clear
          </button>
        )}
        <span class="entry-status">{statusLabel(item, interview.isUnsaved(question))}</span>
        {liveNavigator && <SendButton liveNavigator={liveNavigator} item={item} />}
      </div>
      {!liveNavigator && <NotSent interview={interview} item={item} />}
    </>
  );
}

function Confirmation(props: ItemProps & { phrase: string; stance?: Stance }): VNode {
  const { interview, item, phrase, stance } = props;
  return (
    <div class="confirmation">
      <p>
        To confirm{stance && " “none of these”"}, type <b>{phrase}</b>
      </p>
      <TextBox
        label={`To confirm, type ${phrase}`}
        value={interview.phrase(item)}
        isStop
        isRequired
        onText={(typed) => interview.setPhrase(item, typed)}
        onDone={() => interview.commit(item.card.id, stance)}
        onEnter={
          interview.liveNavigator && (() => interview.liveNavigator?.answer(item.card.id, stance))
        }
      />
    </div>
  );
}

function chatHint({ field: { draft, stance } }: Item): string {
  const carried = [
    draft.text.trim() && "words",
    draft.comments && "comments",
    draft.attachments.length > 0 && "images",
  ];
  const what = carried.filter(Boolean).join(" and ");
  return what && stance === "discuss"
    ? `Your ${what} go to the agent for the chat, and not as an answer.`
    : "";
}

function statusLabel(item: Item, isUnsaved: boolean): string {
  const { stance, preselected } = item.field;
  if (item.live && !preselected) return isUnsent(item) ? "Not sent yet" : "";
  if (stance === "skipped") return "Skipped";
  if (stance === "discuss") return "To chat about";
  if (preselected) return "Preselected";
  if (isUnsaved) return "Not saved yet";
  return isReady(item) ? "✓ Answered" : "";
}
