import { useComputed, useSignalEffect } from "@preact/signals";
import type { ComponentChildren, VNode } from "preact";
import { useEffect } from "preact/hooks";
import { InboxButton, InboxList } from "../device/inbox-list.tsx";
import { isDevice } from "../device/mode.ts";
import { PairForm } from "../device/pair-form.tsx";
import { ClickShield } from "../form/click-shield.tsx";
import { Form } from "../form/form.tsx";
import { matchesChord } from "../form/keyboard.ts";
import { rememberPlace } from "../form/last-place.ts";
import { openedText } from "../form/long-text.tsx";
import { OnDemand } from "../form/on-demand-loader.tsx";
import { SecretsLeft } from "../form/secrets-left.tsx";
import { StraySecret } from "../form/stray-secret.tsx";
import { StrayText } from "../form/stray-text.tsx";
import { UnsentImages } from "../form/uploads.tsx";
import { LiveForm } from "../live/live-form.tsx";
import {
  connection,
  damaged,
  endingOf,
  isInHistory,
  notices,
  shownInterview,
  switchTo,
  toast,
  waiting,
} from "../state/inbox.ts";
import type { InterviewState } from "../state/interview.ts";
import { appearance, toggleMode } from "../theme.ts";
import type { ReviewDocument } from "../wire.generated.ts";
import { CorrectButton } from "./correct-button.tsx";
import { Damaged } from "./damaged.tsx";
import { TopBar } from "./top-bar.tsx";
import { Unsent } from "./unsent.tsx";

const TOAST_MS = 8000;

export function App(): VNode {
  useSignalEffect(() => {
    const count = waiting.value.length;
    const name = shownInterview.value?.progress.value.summary.name;
    const title = `${count > 0 ? `(${count}) ` : ""}${name ? `${name} · ` : ""}Querent`;
    // Any change to the document ends an undo step in the field being typed in.
    if (document.title !== title) document.title = title;
  });
  useEffect(() => isInHistory.subscribe((isShown) => isShown && rememberPlace()), []);
  useEffect(() => {
    addEventListener("keydown", (event) => {
      if (!matchesChord(event, appearance.value?.toggleKey ?? "")) return;
      event.preventDefault();
      toggleMode();
    });
    // A file dropped beside a question would replace the page.
    for (const type of ["dragover", "drop"])
      addEventListener(type, (event) => event.preventDefault());
  }, []);
  return (
    <>
      <TopBar />
      <main class={useComputed(widthClass).value}>
        <Toast />
        <StrayText />
        <StraySecret />
        {appearance.value?.problems.map((problem) => (
          <p key={problem} class="banner">
            {problem}
          </p>
        ))}
        {notices.value.map((notice) => (
          <p key={notice} class="banner" role="status">
            <span>{withCommands(notice)}</span>
          </p>
        ))}
        <Damaged ids={damaged.value} />
        <NotSaved />
        <Page />
        <PageShield />
      </main>
      <OpenedReader />
    </>
  );
}

/** A document under review gets a wider page, and a diff the widest. */
function widthClass(): string | undefined {
  const current = shownInterview.value;
  if (isInHistory.value || current?.progress.value.status !== "pending") return undefined;
  const items = current.liveNavigator ? [current.liveNavigator.shown.value] : current.items.value;
  const documents = items.flatMap((item) => item?.card.document ?? []);
  if (documents.length === 0) return undefined;
  const hasDiff = documents.some(({ format }) => format === "diff");
  if (hasDiff || current.liveNavigator) return "reading wide";
  return documents.some(isWrapped) ? "reading roomy" : "reading";
}

/** Lines that their writer has wrapped look ragged if they are wrapped again. */
function isWrapped({ format, blocks }: ReviewDocument): boolean {
  const long = blocks.filter(({ kind, lines }) => kind === "paragraph" && lines.last > lines.first);
  return format === "code" || long.length > 1;
}

/** It is drawn outside the form, whose styles and keys are not meant for it. */
function OpenedReader(): VNode | null {
  const text = openedText.value;
  return text ? (
    <OnDemand key={text.place} draw={({ ReaderDialog }) => <ReaderDialog {...text} />} />
  ) : null;
}

function PageShield(): VNode | null {
  const current = shownInterview.value;
  const page = useComputed(
    () => `${shownInterview.value?.id} ${shownInterview.value?.progress.value.status}`,
  );
  return current && !isInHistory.value ? <ClickShield key={page.value} /> : null;
}

function NotSaved(): VNode | null {
  const current = shownInterview.value;
  if (!current?.refused.texts.value.length || isInHistory.value) return null;
  if (current.progress.value.status !== "pending") return null;
  return (
    <Unsent
      lead="This could not be saved."
      entries={current.refused.texts.value.map((text) => ({ label: "Only in this tab", text }))}
    >
      <button type="button" class="link" onClick={() => current.refused.discard()}>
        Discard it
      </button>
    </Unsent>
  );
}

function Page(): VNode | null {
  const current = shownInterview.value;
  if (connection.value === "refused" && isDevice) return <PairForm />;
  if (connection.value === "refused" && !current) {
    return (
      <Notice title="This page needs its link">
        <p>
          A link works once, and not for long. Run <code>querent open</code> in a terminal to get a
          new one.
        </p>
      </Notice>
    );
  }
  if (isInHistory.value) return <OnDemand draw={({ History }) => <History />} />;
  if (current?.progress.value.status === "pending") {
    const { id, liveNavigator } = current;
    const { script } = current.content.value;
    if (script)
      return (
        <OnDemand
          key={id}
          draw={({ ScriptForm }) => <ScriptForm interview={current} script={script} />}
        />
      );
    return liveNavigator ? (
      <LiveForm key={id} interview={current} liveNavigator={liveNavigator} />
    ) : (
      <Form key={id} interview={current} />
    );
  }
  if (current) return <Ending interview={current} />;
  if (isDevice) return <InboxList />;
  if (connection.value === "away") {
    return (
      <Notice title="The server is away">
        <p>
          This page reconnects by itself. <code>querent open</code> starts the server.
        </p>
      </Notice>
    );
  }
  if (connection.value === "connecting" || waiting.value.length > 0) return null;
  return (
    <Notice title="No questions are waiting">
      <p>Leave this open, and every agent's questions come up here.</p>
    </Notice>
  );
}

function Ending({ interview }: { interview: InterviewState }): VNode {
  const progress = interview.progress.value;
  const [title, detail] = endingOf(interview);
  const isSubmitted = progress.status === "submitted";
  const isFinal = interview.content.value.script !== null;
  const unsent = interview.unsent();
  const next = waiting.value.find(({ id }) => id !== interview.id);
  // Only the reply says whether the submit that ended it was this page's.
  if (isSubmitted && interview.isSubmitting.value) return <Notice title="Sending…">{null}</Notice>;
  return (
    <Notice title={title} isDone={isSubmitted && interview.submission.value !== "declined"}>
      <p>{withCommands(detail)}</p>
      {progress.live?.plan && <code class="plan">{progress.live.plan}</code>}
      <Unsent lead="This was entered and not sent:" entries={unsent} />
      <UnsentImages interview={interview} />
      <SecretsLeft interview={interview} />
      {next && unsent.length + interview.uploads.images.value.length > 0 && (
        <button type="button" class="button" onClick={() => switchTo(next.id)}>
          Next: {next.name}
        </button>
      )}
      {isSubmitted && !isFinal && <CorrectButton id={interview.id} look="button" />}
      {!isSubmitted && !isFinal && (
        <button type="button" class="button" onClick={() => interview.applyNow({ edit: "reopen" })}>
          Reopen
        </button>
      )}
      {isDevice && <InboxButton look="button" />}
    </Notice>
  );
}

/** The server's sentences are also printed in terminals, and have commands between backticks. */
function withCommands(text: string): ComponentChildren {
  return text.split("`").map((part, at) => (at % 2 ? <code key={at}>{part}</code> : part));
}

function Notice(props: { title: string; isDone?: boolean; children: ComponentChildren }): VNode {
  return (
    <div class={props.isDone ? "notice done" : "notice"} role="status">
      <h1>{props.title}</h1>
      {props.children}
    </div>
  );
}

function Toast(): VNode {
  useSignalEffect(() => {
    if (!toast.value) return;
    const timer = setTimeout(() => {
      toast.value = undefined;
    }, TOAST_MS);
    return () => clearTimeout(timer);
  });
  const { text, id, path } = toast.value ?? {};
  return (
    <div role="status">
      {text && (
        <div class="toast">
          <div>
            <span>{text}</span>
            {path && <code>{path}</code>}
          </div>
          {id && (
            <button type="button" class="button" onClick={() => switchTo(id)}>
              Switch
            </button>
          )}
        </div>
      )}
    </div>
  );
}
