import type { VNode } from "preact";
import type { Card } from "../wire.generated.ts";

/** A question's name, after the id by which the agent talks of it. */
export function QuestionName({ card }: { card: Card }): VNode {
  return (
    <>
      {card.shownId && <b class="question-id">{card.shownId} </b>}
      {card.name}
    </>
  );
}
