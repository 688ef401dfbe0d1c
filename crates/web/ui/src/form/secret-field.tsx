import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { notices } from "../state/inbox.ts";
import type { SecretDestination } from "../wire.generated.ts";
import type { ItemProps } from "./item-props.ts";
import { advance, hasMod, isComposing } from "./keyboard.ts";
import { discardTyping, MASKED } from "./stray-secret.tsx";
import { drawn, holdTyping } from "./type-ahead.ts";

/** A secret's destination and its masked field. It needs a new key for each wording. */
export function SecretField({ interview, item }: ItemProps): VNode {
  const { card, field } = item;
  const input = useRef<HTMLInputElement>(null);
  const destinationId = useId();
  const destination = useSignal<SecretDestination | string | undefined>(undefined);
  /** A paste of several lines, which the field itself would join into one. */
  const lines = useRef("");
  const lineCount = useSignal(0);
  const isTyped = useSignal(false);
  /** Whether the person is done with the field, so that its going is no surprise. */
  const isLeft = useRef(false);

  const clear = (): void => {
    if (input.current) input.current.value = "";
    [lines.current, lineCount.value, isTyped.value] = ["", 0, false];
  };
  const lookUp = async (): Promise<void> => {
    destination.value = await interview.secrets.destination(card.id);
  };
  useLayoutEffect(() => {
    const element = input.current;
    void lookUp();
    const unregister = interview.secrets.register(card.id, {
      shown: () => ({
        version: field.draft.questionVersion ?? 0,
        file: typeof destination.value === "object" ? destination.value.file : undefined,
      }),
      value: () => lines.current || (element?.value ?? ""),
      onReply: (isSaved) => {
        isLeft.current = isSaved;
        if (isSaved) clear();
        void lookUp();
      },
    });
    return () => {
      unregister();
      if (document.activeElement === element && !isLeft.current) discardTyping();
    };
  }, []);
  // Its machine may have been offline.
  useLayoutEffect(() => {
    if (typeof destination.value === "string") void lookUp();
  }, [notices.value]);
  useLayoutEffect(() => {
    if (field.stance !== "open") clear();
  }, [field.stance]);

  const save = (): void => {
    const element = input.current;
    element?.focus();
    void holdTyping(element, async () => {
      if (!(await interview.secrets.save(card.id))) return;
      await drawn();
      if (element && document.activeElement === element) advance(element);
    });
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    isLeft.current = hasMod(event) && (event.key === "Enter" || event.key.startsWith("Arrow"));
    if (event.key === "Backspace" && lines.current) clear();
    if (event.key !== "Enter" || isComposing(event) || hasMod(event)) return;
    event.preventDefault();
    if (interview.liveNavigator) void interview.liveNavigator.answer(card.id);
    else save();
  };
  const onPaste = (event: ClipboardEvent): void => {
    const pasted = event.clipboardData?.getData("text/plain") ?? "";
    const count = pasted.trim().split("\n").length;
    if (!/[\r\n]/.test(pasted)) return;
    event.preventDefault();
    if (count < 2) {
      // The browser would turn a line break before it into a space.
      const element = event.currentTarget as HTMLInputElement;
      const line = pasted.replace(/[\r\n]/g, "");
      element.setRangeText(line, element.selectionStart ?? 0, element.selectionEnd ?? 0, "end");
      element.dispatchEvent(new Event("input"));
      return;
    }
    clear();
    [lines.current, lineCount.value, isTyped.value] = [pasted, count, true];
  };

  const found = destination.value;
  const usual = field.draft.secret ? "Saved. Type or paste to replace it" : card.placeholder;
  const showsWarnings = typeof found === "object" && (isTyped.value || !field.draft.secret);
  return (
    <div class="secret-entry">
      <div id={destinationId} dir="auto">
        {typeof found === "string" && <p class="problem">{found}</p>}
        {typeof found === "object" && <p>{found.description}</p>}
        {showsWarnings && <p class="caution">{found.warnings.join(" ")}</p>}
      </div>
      <div class="words">
        <input
          ref={input}
          {...MASKED}
          aria-label={card.text}
          aria-describedby={destinationId}
          placeholder={
            lineCount.value ? `${lineCount.value} lines are pasted` : (usual ?? "Type or paste it")
          }
          data-stop
          onKeyDown={onKeyDown}
          onPaste={onPaste}
          onInput={({ currentTarget }) => {
            [lines.current, lineCount.value, isTyped.value] = ["", 0, currentTarget.value !== ""];
            isLeft.current = false;
            interview.edit({ edit: "touch" });
          }}
        />
        {!interview.liveNavigator && (
          <button type="button" class="button" disabled={!isTyped.value} onClick={save}>
            Save secret
          </button>
        )}
      </div>
      <p class="hint">The agent is told only where it is. Until it is saved, it is not kept.</p>
    </div>
  );
}
