/** The body of a review's card. */

import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { ItemProps } from "../form/item-props.ts";
import { advance, focusCard } from "../form/keyboard.ts";
import { Option } from "../form/option.tsx";
import { useOptionTyping } from "../form/option-typing.ts";
import { TextBox } from "../form/text-box.tsx";
import { APPROVE, REQUEST_CHANGES, type ReviewDocument } from "../wire.generated.ts";
import { Reader } from "./reader.tsx";
import { ReaderState } from "./reader-state.ts";

interface ReviewProps extends ItemProps {
  document: ReviewDocument;
  labelledBy: string;
  onNote(): void;
}

export function Review(props: ReviewProps): VNode {
  const { interview, item, document } = props;
  const reader = useMemo(() => {
    const question = item.card.id;
    const key = `${item.field.optionsSince}:${question}:${interview.id}`;
    return <Reader reader={new ReaderState(document, key, { interview, question })} />;
  }, []);
  return (
    <>
      {reader}
      <Verdict {...props} />
    </>
  );
}

function Verdict(props: ReviewProps): VNode {
  const { interview, item, labelledBy, onNote } = props;
  const { card, field } = item;
  const { selected, text, attachments, comments = [] } = field.draft;
  const question = card.id;
  const element = useRef<HTMLDivElement>(null);
  const verdict = field.stance === "open" ? selected[0] : undefined;
  const hasComment = comments.length > 0 || text.trim() !== "";
  const needsComment = verdict === REQUEST_CHANGES && !hasComment && attachments.length === 0;
  useLayoutEffect(() => {
    if (needsComment && element.current?.matches(":focus-within"))
      element.current.querySelector("textarea")?.focus();
  }, [needsComment]);
  const count = comments.length === 1 ? "1 comment goes" : `${comments.length} comments go`;
  return (
    <div ref={element} class="verdict">
      <div
        class="choices"
        role="radiogroup"
        aria-labelledby={labelledBy}
        onKeyDownCapture={useOptionTyping(props, onNote)}
      >
        {card.choices.map((choice, at) => (
          <Option
            key={at}
            interview={interview}
            card={card}
            choice={choice}
            at={at}
            canAsk={false}
            words={at === verdict ? "" : undefined}
            isStart={at === (hasComment ? REQUEST_CHANGES : APPROVE)}
          />
        ))}
      </div>
      <div class="words">
        <TextBox
          label="Comment on the whole"
          placeholder={needsComment ? "What should change?" : "A comment on the whole"}
          value={text}
          isStop
          isRequired={needsComment}
          onText={(text) => interview.edit({ edit: "type", question, text })}
          onDone={() => verdict !== undefined && interview.commit(question)}
          onEnter={(box) => {
            if (verdict === undefined) focusCard(element.current);
            else if (!needsComment) advance(box);
          }}
        />
      </div>
      {comments.length > 0 && field.stance === "open" && (
        <p class="hint">{count} with either verdict.</p>
      )}
    </div>
  );
}
