import { useSignal, useSignalEffect } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { get, reasonOf } from "../api.ts";
import { isEqual } from "../state/equality.ts";
import { isInHistory, showHistory, shownInterview, updateCount } from "../state/inbox.ts";
import type { Found, Past } from "../wire.generated.ts";
import { CorrectButton } from "./correct-button.tsx";
import { Damaged } from "./damaged.tsx";

const PAGE = 50;

/** How History was left, to come back to from the same project. */
let left = {
  root: undefined as string | undefined,
  words: "",
  project: undefined as string | undefined,
  isEverywhere: true,
  most: PAGE,
  scrollY: 0,
};

/** Past decisions, starting with those in the project of the interview on screen. */
export function History(): VNode {
  const start = useMemo(() => {
    const root = shownInterview.peek()?.progress.peek().summary.root;
    const fresh = { root, words: "", project: root, isEverywhere: !root, most: PAGE, scrollY: 0 };
    return left.root === root ? left : fresh;
  }, []);
  const words = useSignal(start.words);
  const project = useSignal(start.project);
  const isEverywhere = useSignal(start.isEverywhere);
  const most = useSignal(start.most);
  const found = useSignal<Found | undefined>(undefined);
  const searchError = useSignal("");
  const box = useRef<HTMLInputElement>(null);

  useLayoutEffect(() => {
    box.current?.select();
    box.current?.focus();
    return isInHistory.subscribe((isShown) => {
      if (isShown) return;
      const scope = { project: project.value, isEverywhere: isEverywhere.value };
      left = { root: start.root, words: words.value, ...scope, most: most.value, scrollY };
    });
  }, []);
  useLayoutEffect(() => scrollTo(0, found.value ? start.scrollY : 0), [found.value !== undefined]);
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
    if (event.key === "Escape" && !words.value) showHistory(false);
  };
  const { decisions, damaged = [] } = found.value ?? {};
  const shown = inOrderOfDeciding(decisions?.slice(0, most.value) ?? []);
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
            {!isSameGroup(past, shown[at - 1]) && (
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
            {past.comments.length > 0 && <Comments past={past} isOpen={words.value !== ""} />}
            {!isSameGroup(past, shown[at + 1]) &&
              past.notes.map((note, at) => (
                <p key={at} class="sent-note whole" dir="auto">
                  <b>Note on the whole</b>
                  {note}
                </p>
              ))}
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

function Comments({ past: { comments }, isOpen }: { past: Past; isOpen: boolean }): VNode {
  return (
    <details open={isOpen}>
      <summary>The comments</summary>
      {comments.map(({ place, quote, text }, at) => (
        <div key={at} class="sent-note">
          <b>{place}</b>
          <code>{quote}</code>
          <p dir="auto">{text}</p>
        </div>
      ))}
    </details>
  );
}

function isSameGroup(past: Past, other: Past | undefined): boolean {
  return past.interview === other?.interview && past.date === other.date;
}

/** The newest interview stays first, and its own decisions are turned round. */
function inOrderOfDeciding(newestFirst: Past[]): Past[] {
  const groups: Past[][] = [];
  for (const past of newestFirst) {
    if (isSameGroup(past, groups.at(-1)?.[0])) groups.at(-1)?.unshift(past);
    else groups.push([past]);
  }
  return groups.flat();
}

function nameOf(root: string): string {
  return root.split(/[\\/]/).at(-1) || root;
}
