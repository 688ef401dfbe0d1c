import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useMemo } from "preact/hooks";
import { useArming } from "../form/arming.ts";
import { QuestionCard } from "../form/card.tsx";
import { enter } from "../form/keyboard.ts";
import type { Item } from "../sheet.ts";
import type { LiveProps } from "./ledger.tsx";
import { StrayWords } from "./stray-words.tsx";

const enterCard = (): void => enter(document.querySelector(".stage .card"), false);

/** The question on show, under a word on how it stands. */
export function Stage({ sheet, sitting, item }: LiveProps & { item: Item }): VNode {
  // A question that comes up by itself leaves the focus wherever the person has put it.
  const takesFreeFocus = useMemo(
    () => !sitting.wasSought && !document.activeElement?.closest("header, nav, .closing, dialog"),
    [],
  );
  useLayoutEffect(() => {
    if (!sitting.wasSought) return;
    scrollTo(0, 0);
    enterCard();
  }, []);
  const next = !item.row?.isOpen && sitting.nextOpen();
  return (
    <>
      {takesFreeFocus && <Arming />}
      <Standing sheet={sheet} sitting={sitting} item={item} />
      <StrayWords sheet={sheet} item={item} />
      <fieldset disabled={!item.field.asked}>
        <QuestionCard sheet={sheet} item={item} number={0} heading={null} />
      </fieldset>
      {next && (
        <button type="button" class="quiet onward" onClick={() => sitting.goTo(next)}>
          Next open question: {next.card.name} →
        </button>
      )}
    </>
  );
}

function Arming(): VNode | null {
  const typed = useArming(enterCard).value;
  return typed.trim() ? <p class="banner">You were typing as this came up: {typed}</p> : null;
}

function Standing({ sheet, sitting, item }: LiveProps & { item: Item }): VNode | null {
  const { agent } = sheet.progress.value.summary;
  const { status, sent, reason, byScript } = item.row ?? {};
  const premises = item.card.premises.flatMap((id) => sheet.item(id) ?? []);
  const links = (items: Item[]): ComponentChildren =>
    items.map((premise, at) => (
      <>
        {at > 0 && ", "}
        <button type="button" class="link" onClick={() => sitting.goTo(premise)}>
          {premise.card.name}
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
      const awaited = premises.filter(({ row }) => !row?.settlesPremise);
      return say("", <>Waits for {awaited.length > 0 ? links(awaited) : "all the others"}</>);
    }
    case "stale":
      return say(
        "doubt",
        <>
          An earlier answer has changed since you sent <b dir="auto">{sent}</b>. Send this again, or
          change it. {premises.length > 0 && <>It rests on {links(premises)}</>}
        </>,
      );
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
      return say("", `${by} asked to chat about this. It can still be answered.`);
    default:
      return reason ? say("doubt", `Replaced by ${agent}: ${reason}`) : null;
  }
}

export function Rest({ sheet }: Pick<LiveProps, "sheet">): VNode {
  const { summary, live } = sheet.progress.value;
  const { agent, awaited } = summary;
  const meanwhile = awaited
    ? `New questions from ${agent} come up here.`
    : `What you sent is kept until ${agent} collects it.`;
  const [title, detail] = {
    notYet: [live?.questions.length ? "Nothing is open" : "No questions yet", meanwhile],
    declined: ["The interview goes on", `Change an answer, or send a note. ${meanwhile}`],
    confirmed: ["Confirmed", `The plan's path shows here once ${agent} has written it.`],
  }[live?.closing ?? "notYet"];
  return (
    <div class="rest" role="status">
      <h2>{title}</h2>
      <p>{detail}</p>
    </div>
  );
}
