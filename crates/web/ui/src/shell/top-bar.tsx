import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import { InboxButton } from "../device/inbox-list.tsx";
import { isDevice } from "../device/mode.ts";
import { ClickShield } from "../form/click-shield.tsx";
import { Countdown } from "../form/countdown.tsx";
import { SaveButton } from "../form/save-button.tsx";
import {
  dismiss,
  isInHistory,
  pending,
  showHistory,
  shownInterview,
  switchTo,
} from "../state/inbox.ts";
import { mode, toggleMode } from "../theme.ts";
import type { Summary } from "../wire.generated.ts";

export function TopBar(): VNode {
  const current = shownInterview.value;
  const progress = current?.progress.value;
  const other = mode.value === "dark" ? "light" : "dark";
  return (
    <header class="top-bar">
      {progress ? (
        <Origin
          summary={progress.summary}
          id={progress.correction?.original ?? progress.summary.id}
        />
      ) : (
        <p class="origin">
          <b>Querent</b>
        </p>
      )}
      {isDevice && <InboxButton look="quiet" />}
      {current && progress?.expiresAt && <Countdown interview={current} />}
      {!isDevice && <Switcher others={pending.value.filter(({ id }) => id !== current?.id)} />}
      {current && progress?.status === "pending" && !current.content.value.script && (
        <SaveButton interview={current} />
      )}
      <button
        type="button"
        class="quiet"
        aria-pressed={isInHistory.value}
        onClick={() => showHistory(!isInHistory.value)}
      >
        History
      </button>
      <button
        type="button"
        class="quiet mode"
        aria-label={`Switch to ${other} mode`}
        onClick={toggleMode}
      />
    </header>
  );
}

function Origin({ summary, id }: { summary: Summary; id: string }): VNode {
  const { agent, folder, branch, machine } = summary;
  return (
    <p class="origin">
      <b>{agent}</b>
      {summary.conversation && <span title="Conversation">{summary.conversation}</span>}
      {summary.window && <span title="tmux window">tmux {summary.window}</span>}
      <span title="Folder">{folder}</span>
      {branch && <span title="Branch">{branch}</span>}
      <span title="Machine">{machine}</span>
      <span title="Interview">{id}</span>
    </p>
  );
}

function Switcher({ others }: { others: Summary[] }): VNode | null {
  const menu = useRef<HTMLDivElement>(null);
  if (others.length === 0) return null;
  const waiting = others.filter(({ resting, awaited }) => awaited && !resting).length;
  const idle = others.every(({ resting }) => resting) ? "at rest" : "more";
  const choose = (id: string): void => {
    menu.current?.hidePopover();
    switchTo(id);
  };
  return (
    <>
      <button type="button" class={waiting > 0 ? "pill accent" : "pill"} popovertarget="switcher">
        {waiting > 0 ? `${waiting} more waiting` : `${others.length} ${idle}`}
      </button>
      <div id="switcher" popover="auto" ref={menu}>
        <ul>
          {others.map((summary) => (
            <li key={summary.id}>
              <button type="button" class="entry" onClick={() => choose(summary.id)}>
                <span>{summary.name}</span>
                <small>
                  {[
                    summary.agent,
                    summary.conversation,
                    summary.folder,
                    summary.branch,
                    summary.machine,
                    summary.id,
                  ]
                    .filter(Boolean)
                    .join(" · ")}
                  {summary.resting && " · nothing open"}
                  {!summary.awaited && <em> · {summary.offline ? "offline" : "not waiting"}</em>}
                </small>
              </button>
              {!summary.awaited && !summary.offline && (
                <button type="button" class="quiet" onClick={() => dismiss(summary)}>
                  Dismiss
                </button>
              )}
            </li>
          ))}
        </ul>
        <ClickShield key={others.map(({ id, awaited }) => `${id} ${awaited}`).join()} />
      </div>
    </>
  );
}
