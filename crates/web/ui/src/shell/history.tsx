import { useSignal, useSignalEffect } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { get, reasonOf } from "../api.ts";
import { isEqual } from "../state/equality.ts";
import { isInHistory, shownInterview, updateCount } from "../state/inbox.ts";
import type { Found } from "../wire.generated.ts";
import { CorrectButton } from "./correct-button.tsx";
import { Damaged } from "./damaged.tsx";

const PAGE = 50;

/** Past decisions, starting with those in the project of the interview on screen. */
export function History(): VNode {
  const words = useSignal("");
  const project = useSignal(shownInterview.peek()?.progress.peek().summary.root);
  const isEverywhere = useSignal(project.peek() === undefined);
  const most = useSignal(PAGE);
  const found = useSignal<Found | undefined>(undefined);
  const searchError = useSignal("");
  const box = useRef<HTMLInputElement>(null);

  useLayoutEffect(() => box.current?.focus(), []);
  // Answers are sent and forgotten while this is open. A search under way is left to finish.
  const refreshes = useSignal(0);
  const isSearching = useRef(true);
  useSignalEffect(() => {
    if (updateCount.value && !isSearching.current) refreshes.value = refreshes.peek() + 1;
  });
  useSignalEffect(() => {
    void refreshes.value;
    isSearching.current = true;
    const stop = new AbortController();
    // One more than is shown, to tell whether there are more.
    const search = new URLSearchParams({ words: words.value, most: `${most.value + 1}` });
    if (project.value && !isEverywhere.value) search.set("project", project.value);
    get<Found>(`history?${search}`, { signal: stop.signal }).then(
      (reply) => {
        if (!isEqual(found.value, reply)) found.value = reply;
        [isSearching.current, searchError.value] = [false, ""];
      },
      (error) => {
        if (!stop.signal.aborted)
          [isSearching.current, searchError.value] = [false, reasonOf(error)];
      },
    );
    return () => stop.abort();
  });

  const narrowTo = (root: string | undefined) => (): void => {
    project.value = root ?? project.value;
    isEverywhere.value = root === undefined;
  };
  const leaveOnEscape = (event: KeyboardEvent): void => {
    if (event.key === "Escape" && !words.value) isInHistory.value = false;
  };
  const { decisions, damaged = [] } = found.value ?? {};
  const shown = decisions?.slice(0, most.value) ?? [];
  return (
    <div class="history">
      <h1>History</h1>
      <div class="search">
        <input
          ref={box}
          type="search"
          aria-label="Search past decisions"
          placeholder="Search past decisions"
          value={words.value}
          onKeyDown={leaveOnEscape}
          onInput={({ currentTarget }) => {
            [words.value, most.value] = [currentTarget.value, PAGE];
          }}
        />
        {project.value && (
          <button
            type="button"
            class="quiet"
            title={project.value}
            aria-pressed={!isEverywhere.value}
            onClick={narrowTo(project.value)}
          >
            Only {nameOf(project.value)}
          </button>
        )}
        <button
          type="button"
          class="quiet"
          aria-pressed={isEverywhere.value}
          onClick={narrowTo(undefined)}
        >
          All projects
        </button>
      </div>
      <div role="status">
        {searchError.value && <p class="problem">{searchError}</p>}
        <Damaged ids={damaged} />
        {decisions?.length === 0 && (
          <p class="hint">
            {words.value.trim() ? "No decision holds those words." : "No decisions yet."}
          </p>
        )}
      </div>
      <ul>
        {shown.map((past, at) => (
          <li key={at} class={past.interview === shown[at - 1]?.interview ? undefined : "first"}>
            {(past.interview !== shown[at - 1]?.interview || past.date !== shown[at - 1]?.date) && (
              <p class="eyebrow">
                <time>{past.date}</time>
                <button
                  type="button"
                  class="link"
                  title={past.project}
                  onClick={narrowTo(past.project)}
                >
                  {nameOf(past.project)}
                </button>
                {past.title && <span dir="auto">{past.title}</span>}
                <span class="hint">
                  {past.agent} · {past.interview}
                </span>
                <CorrectButton id={past.interview} look="link" />
              </p>
            )}
            <p class="detail" dir="auto">
              {past.question}
            </p>
            <p class="label" dir="auto">
              {past.answer}
            </p>
            {past.earlier.length > 0 && (
              <p class="changed-from" dir="auto">
                Changed from: {past.earlier.join(" → ")}
              </p>
            )}
            {past.note && (
              <p class="sent-note" dir="auto">
                {past.note}
              </p>
            )}
          </li>
        ))}
      </ul>
      {(decisions?.length ?? 0) > most.value && (
        <button
          type="button"
          class="button"
          onClick={() => {
            most.value += PAGE;
          }}
        >
          Show older ones
        </button>
      )}
    </div>
  );
}

function nameOf(root: string): string {
  return root.split(/[\\/]/).at(-1) || root;
}
