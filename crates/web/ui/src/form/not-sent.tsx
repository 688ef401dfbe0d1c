import { useComputed } from "@preact/signals";
import type { VNode } from "preact";
import { Unsent } from "../shell/unsent.tsx";
import type { InterviewState } from "../state/interview.ts";
import type { UnsentKind } from "../wire.generated.ts";
import type { ItemProps } from "./item-props.ts";

/** What is entered for one question, and will not go with it. */
export function NotSent({ interview, item: { card, field } }: ItemProps): VNode {
  const unsent = interview.storedUnsent.value.filter(({ question }) => question === card.id);
  // A path and a prompt are on their way to something else, for as long as they have a field.
  const isInUse = (kind: UnsentKind): boolean =>
    field.asked &&
    ((kind === "path" && field.stance !== "skipped") ||
      (kind === "prompt" && card.allows.ask && interview.assist.hasModel.value));
  const discard = (): void => interview.edit({ edit: "discardEarlierText", question: card.id });
  return (
    <Unsent
      lead={field.stance === "skipped" ? "A skip does not send this:" : "This will not be sent:"}
      entries={unsent.filter(({ kind }) => !isInUse(kind))}
    >
      {unsent.some(({ kind }) => kind === "earlier") && (
        <button type="button" class="link" onClick={discard}>
          Discard the earlier words
        </button>
      )}
    </Unsent>
  );
}

/** What is entered for follow-up questions that an answer has since taken off the form. */
export function RuledOut({ interview }: { interview: InterviewState }): VNode {
  const entries = useComputed(() =>
    interview.storedUnsent.value
      .filter(({ question }) => question !== null && !interview.item(question))
      .map((it) => interview.named(it)),
  );
  return (
    <Unsent
      lead="These questions no longer apply, so this will not be sent:"
      entries={entries.value}
    />
  );
}
