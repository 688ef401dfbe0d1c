import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { useArming } from "../form/arming.ts";
import { QuestionCard } from "../form/card.tsx";
import { ClickShield } from "../form/click-shield.tsx";
import { focusCard } from "../form/keyboard.ts";
import { restorePlace } from "../form/last-place.ts";
import { NotSent } from "../form/not-sent.tsx";
import { isTypingStrayText } from "../form/stray-text.tsx";
import type { Item } from "../state/item.ts";
import type { LiveProps } from "./live-props.ts";
import { QuestionName } from "./question-name.tsx";

const enterCard = (): void => focusCard(document.querySelector(".current-question .card"), false);

/** Goes up to the question's start, and no further: the introduction has been read. */
function scrollToQuestion(): void {
  const top = document.querySelector(".live")?.getBoundingClientRect().top ?? 0;
  const covered = document.querySelector(".top-bar")?.getBoundingClientRect().height ?? 0;
  scrollBy(0, Math.min(0, top - covered - 8));
}

/** The question on screen, under a line about its status. */
export function CurrentQuestion({
  interview,
  liveNavigator,
  item,
}: LiveProps & { item: Item }): VNode {
  useLayoutEffect(() => {
    if (!liveNavigator.wasOpenedByPerson) return;
    scrollToQuestion();
    if (!isTypingStrayText()) enterCard();
  }, []);
  // A question that comes up by itself leaves the focus wherever the person has put it.
  useArming(
    () =>
      !liveNavigator.wasOpenedByPerson &&
      !restorePlace(interview.id) &&
      !document.activeElement?.closest("header, nav, .form-end, dialog"),
    enterCard,
  );
  const next = !item.live?.isOpen && liveNavigator.nextOpen();
  return (
    <>
      <ClickShield />
      <StatusLine interview={interview} liveNavigator={liveNavigator} item={item} />
      <fieldset disabled={!item.field.asked}>
        <QuestionCard interview={interview} item={item} number={0} heading={null} />
      </fieldset>
      <NotSent interview={interview} item={item} />
      {next && (
        <button type="button" class="quiet next-open" onClick={() => liveNavigator.goTo(next)}>
          Next open question: <QuestionName card={next.card} /> →
        </button>
      )}
    </>
  );
}

function StatusLine({ interview, liveNavigator, item }: LiveProps & { item: Item }): VNode | null {
  const { agent } = interview.progress.value.summary;
  const { status, sent, reason, byScript } = item.live ?? {};
  const premises = item.card.premises.flatMap((id) => interview.item(id) ?? []);
  const links = (items: Item[]): ComponentChildren =>
    items.map((premise, at) => (
      <>
        {at > 0 && ", "}
        <button type="button" class="link" onClick={() => liveNavigator.goTo(premise)}>
          <QuestionName card={premise.card} />
        </button>
      </>
    ));
  const say = (tone: string, words: ComponentChildren): VNode => (
    <p class={`state ${tone}`}>{words}</p>
  );
  const by = byScript ? "A script" : "You";
  switch (status) {
    case "withdrawn":
      return say("", `Withdrawn by ${agent}: ${reason}`);
    case "not_asked":
      return say("", <>Ruled out by your answer to {links(premises)}</>);
    case "waiting": {
      const awaited = premises.filter(({ live }) => !live?.settlesPremise);
      return say("", <>Waits for {awaited.length > 0 ? links(awaited) : "all the others"}</>);
    }
    case "stale": {
      const changes = item.live?.changedPremises.map(([id, change]) => {
        const premise = interview.item(id);
        return (
          premise && (
            <span key={id}>
              {links([premise])} <span dir="auto">{change}</span>.{" "}
            </span>
          )
        );
      });
      return say(
        "attention",
        <>
          An earlier answer has changed since you sent <b dir="auto">{sent}</b>. {changes}
          Send this again, or change it.
        </>,
      );
    }
    case "answered":
      return sent
        ? say(
            "done",
            <>
              {by} sent <b dir="auto">{sent}</b>
            </>,
          )
        : null;
    case "skipped":
      return say("", `${by} skipped this. It can still be answered.`);
    case "discuss":
      return say(
        "",
        <>
          {by} asked to chat about this
          {sent && (
            <>
              , and sent <b dir="auto">{sent}</b>
            </>
          )}
          . It can still be answered.
        </>,
      );
    default:
      return reason || item.field.optionsSince > 0
        ? say("attention", `Replaced by ${agent}${reason ? `: ${reason}` : ""}`)
        : null;
  }
}

export function NothingOpen({ interview }: Pick<LiveProps, "interview">): VNode {
  const { summary, live } = interview.progress.value;
  const { agent, awaited } = summary;
  const meanwhile = awaited
    ? `New questions from ${agent} come up here.`
    : `What you sent is kept until ${agent} collects it.`;
  const [title, detail] = {
    notYet: [live?.questions.length ? "Nothing is open" : "No questions yet", meanwhile],
    declined: ["The interview goes on", `Change an answer, or send a note. ${meanwhile}`],
    confirmed: ["Confirmed", `The plan's path shows here once ${agent} has written it.`],
  }[live?.planConfirmation ?? "notYet"];
  return (
    <div class="nothing-open" role="status">
      <h2>{title}</h2>
      <p>{detail}</p>
    </div>
  );
}
