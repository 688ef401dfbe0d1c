import { untracked, useComputed, useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useId, useMemo, useRef } from "preact/hooks";
import { asSource, Blocks } from "../content/blocks.tsx";
import type { AssistClient } from "../state/assist-client.ts";
import type { InterviewState } from "../state/interview.ts";
import { textFor } from "../state/overlay.ts";
import type { Block, ChoiceContent } from "../wire.generated.ts";
import { AssistStatus, useAssistJob } from "./assist-bar.tsx";
import { TextBox } from "./text-box.tsx";

interface Props {
  interview: InterviewState;
  question: string;
  choice: ChoiceContent;
  at: number;
  canAsk: boolean;
}

/** An option's Ask button, and the conversation about that option. */
export function Ask(props: Props): VNode {
  const { interview, question, choice, at } = props;
  // It comes back open if there is something to go on with. Once open, closing only hides it.
  const startsOpen = useMemo(
    () =>
      untracked(() => {
        const task = interview.assist.jobs.value.get(question)?.task;
        return promptOf(props) !== "" || (task?.task === "ask" && task.option === at);
      }),
    [],
  );
  const isOpen = useSignal<boolean | undefined>(startsOpen || undefined);
  const wasOpenedByPerson = useSignal(false);
  const opener = useRef<HTMLButtonElement>(null);
  const count = choice.analyses.length;
  const closeOnEscape = (event: KeyboardEvent): void => {
    if (event.key !== "Escape") return;
    event.preventDefault();
    isOpen.value = false;
    opener.current?.focus();
  };
  return (
    <>
      <span class={count > 0 || isOpen.value ? "tools used" : "tools"}>
        <button
          ref={opener}
          type="button"
          class="quiet"
          // Tab goes from option to option, and → comes here.
          tabIndex={-1}
          aria-label={`${count > 0 ? "Analysis of" : "Ask about"} ${choice.label}`}
          aria-expanded={isOpen.value === true}
          onClick={() => {
            isOpen.value = !isOpen.value;
            wasOpenedByPerson.value = true;
          }}
        >
          {count > 0 ? "Analysis" : "Ask"}
        </button>
      </span>
      {isOpen.value !== undefined && (
        // biome-ignore lint/a11y/noStaticElementInteractions: the button above does what Esc does
        <div class="ask" hidden={!isOpen.value} onKeyDown={closeOnEscape}>
          <Conversation {...props} takesFocus={isOpen.value && wasOpenedByPerson.value} />
        </div>
      )}
    </>
  );
}

function promptOf({ interview, question, at }: Props): string {
  return textFor(at, interview.item(question)?.field.unfinished.prompts);
}

function Conversation(props: Props & { takesFocus: boolean }): VNode {
  const { interview, question, choice, at, canAsk, takesFocus } = props;
  const stored = useComputed(() => promptOf(props)).value;
  const current = useAssistJob(interview, question);
  const isBusy = current !== undefined && !current.why;
  const task =
    current?.task.task === "ask" && current.task.option === at ? current.task : undefined;
  // The saved analysis can arrive a moment before the stream says that it has ended.
  const savedBefore = useRef(0);
  const isSaved = choice.analyses.length > savedBefore.current;

  const ask = (prompt: string, onEnd?: (isAnswered: boolean) => void): Promise<void> => {
    savedBefore.current = choice.analyses.length;
    return interview.assist.start(question, { task: "ask", option: at, prompt }, onEnd);
  };
  const store = (text: string): void =>
    interview.edit({ edit: "typePrompt", question, option: at, text });
  // A prompt stays stored, ahead of what is typed next, until the model has answered it.
  const running = task && isBusy && stored.startsWith(`${task.prompt}\n`) ? `${task.prompt}\n` : "";
  const askTyped = (): void => {
    if (isBusy || !stored.trim()) return;
    store(`${stored}\n`);
    void ask(stored, (isAnswered) => {
      const now = promptOf(props);
      if (!now.startsWith(`${stored}\n`)) return;
      if (isAnswered) store(now.slice(stored.length + 1));
      else if (now === `${stored}\n`) store(stored);
    });
  };
  const chips = interview.content.value.chips.filter(
    (chip) => !choice.analyses.some(({ prompt }) => prompt === chip),
  );
  return (
    <>
      {choice.analyses.map(({ prompt, reply }, at) => (
        <Turn key={at} prompt={prompt} reply={reply} />
      ))}
      {task && isBusy && !isSaved && (
        <Turn prompt={task.prompt} reply={current.reply.map(asSource)} />
      )}
      <AssistStatus interview={interview} question={question} job={task && current} />
      {canAsk && (
        <>
          <div class="chips">
            {chips.map((chip) => (
              <button
                key={chip}
                type="button"
                class="chip"
                aria-disabled={isBusy}
                onClick={() => isBusy || ask(chip)}
              >
                {chip}
              </button>
            ))}
          </div>
          <div class="prompt">
            <TextBox
              label={`Your question about ${choice.label}`}
              placeholder={
                choice.analyses.length > 0 ? "Follow up…" : "Ask a model about this option…"
              }
              value={stored.slice(running.length)}
              takesFocus={takesFocus}
              onText={(text) => store(running + text)}
              onEnter={askTyped}
            />
            <button type="button" class="button" aria-disabled={isBusy} onClick={askTyped}>
              Ask
            </button>
          </div>
          <Advanced assist={interview.assist} />
        </>
      )}
    </>
  );
}

function Turn({ prompt, reply }: { prompt: string; reply: Block[] }): VNode {
  return (
    <div class="turn">
      <p dir="auto">{prompt}</p>
      <Blocks blocks={reply} />
    </div>
  );
}

function Advanced({ assist }: { assist: AssistClient }): VNode {
  const list = useId();
  return (
    <details onToggle={({ currentTarget }) => currentTarget.open && assist.listModels()}>
      <summary>Advanced{assist.model.value.trim() && ` · ${assist.model}`}</summary>
      <label>
        Provider and model
        <input
          list={list}
          value={assist.model.value}
          placeholder={assist.models.value[0] ?? "provider/model"}
          spellcheck={false}
          onInput={({ currentTarget }) => {
            assist.model.value = currentTarget.value;
          }}
        />
      </label>
      <datalist id={list}>
        {assist.models.value.map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
    </details>
  );
}
