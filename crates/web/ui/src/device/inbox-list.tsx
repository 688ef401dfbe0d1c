import type { VNode } from "preact";
import {
  connection,
  isInHistory,
  pending,
  serverNow,
  shownInterview,
  switchTo,
  updateCount,
  waiting,
} from "../state/inbox.ts";
import type { Summary } from "../wire.generated.ts";
import { isInstalled } from "./mode.ts";

const STATUS = {
  connecting: "Connecting…",
  away: "Your computer cannot be reached. This page reconnects by itself.",
  live: "",
  refused: "",
};

/** Every pending interview. On a device none opens by itself, since a thumb may be on its way. */
export function InboxList(): VNode {
  // Each update brings the ages up to date.
  void updateCount.value;
  const isEmpty = connection.value === "live" && pending.value.length === 0;
  return (
    <div class="inbox">
      <header>
        <h1>Inbox</h1>
        <p role="status" class={connection.value === "away" ? "away" : undefined}>
          {STATUS[connection.value]}
        </p>
      </header>
      <ul>
        {pending.value.map((summary) => (
          <Row key={summary.id} summary={summary} />
        ))}
      </ul>
      {isEmpty && (
        <div class="notice">
          <h2>No questions are waiting</h2>
          {!isInstalled() && (
            <p>
              You can add this page to your Home Screen. If it asks for a code there, run{" "}
              <code>querent pair</code> again.
            </p>
          )}
        </div>
      )}
    </div>
  );
}

/** The way back to the list, with how many others wait there. */
export function InboxButton({ look }: { look: string }): VNode | null {
  const shown = shownInterview.value;
  if (!shown && !isInHistory.value) return null;
  const others = waiting.value.filter(({ id }) => id !== shown?.id).length;
  return (
    <button type="button" class={`to-inbox ${look}`} onClick={() => switchTo(undefined)}>
      Inbox{others > 0 && ` (${others})`}
    </button>
  );
}

function Row({ summary }: { summary: Summary }): VNode {
  const { id, name, agent, conversation, folder, machine, questions, awaited, resting } = summary;
  const open = (): void => {
    // One step of history lies over the list, so that the phone's own Back leads here.
    if (!history.state?.isOverList) history.pushState({ isOverList: true }, "");
    switchTo(id);
  };
  const unawaited = summary.offline ? "offline" : "agent not waiting";
  const state = resting ? "nothing open" : !awaited && unawaited;
  return (
    <li>
      <button type="button" class={state ? undefined : "awaited"} onClick={open}>
        <b dir="auto">{name}</b>
        <time>{age(serverNow() - summary.createdAt)}</time>
        <small>{[agent, conversation, folder, machine].filter(Boolean).join(" · ")}</small>
        <small>
          {[questions > 1 && `${questions} questions`, state].filter(Boolean).join(" · ")}
        </small>
      </button>
    </li>
  );
}

function age(milliseconds: number): string {
  const minutes = Math.floor(milliseconds / 60_000);
  if (minutes < 1) return "now";
  if (minutes < 60) return `${minutes} min`;
  return minutes < 48 * 60 ? `${Math.floor(minutes / 60)} h` : `${Math.floor(minutes / 1440)} d`;
}
