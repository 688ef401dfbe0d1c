import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { findLines } from "../state/outbox.ts";
import { isDialogOpen } from "./dialog.tsx";
import { advance, hasMod, isComposing } from "./keyboard.ts";
import { afterRelease } from "./presses.ts";
import { catchTyping } from "./stray-text.tsx";

/** For this long after a key, typing here wins over another surface's edit that would remove it. */
const TYPING_MS = 1000;

interface Props {
  label: string;
  value: string;
  placeholder?: string;
  /** Whether Enter makes a new line. Otherwise it goes on, and Shift+Enter does. */
  multiline?: boolean;
  /** Whether the arrow keys stop here. */
  isStop?: boolean;
  /** Whether Enter comes here, and not to the next question, while it is set. */
  isRequired?: boolean;
  takesFocus?: boolean;
  onText(text: string): void;
  onDone?(): void;
  onEnter?: ((box: HTMLTextAreaElement) => void) | undefined;
  onNudge?(step: number): void;
}

/** A text field that grows with its text, and that other surfaces' edits do not disturb. */
export function TextBox(props: Props): VNode {
  const box = useRef<HTMLTextAreaElement>(null);
  const typedAt = useRef(0);
  // Passing through a field must not commit what another surface has only drafted there.
  const wasChanged = useRef(false);
  // Arrows that only pass through a number must not change it.
  const isEditing = useRef(false);
  const isMidText = useRef(false);
  const { value, onText, onNudge } = props;

  useLayoutEffect(() => {
    const element = box.current;
    if (!element) return;
    const { value: own, selectionStart } = element;
    // After an outage, the words here come back joined to those of another surface.
    const keptAt = own ? findLines(own, value) : -1;
    if (!value.startsWith(own) && keptAt < 0 && Date.now() - typedAt.current < TYPING_MS) {
      typedAt.current = 0;
      onText(own);
    } else if (own !== value) {
      const caret =
        selectionStart < own.length ? Math.max(keptAt, 0) + selectionStart : value.length;
      element.value = value;
      element.setSelectionRange(caret, caret);
    }
    if (!CSS.supports("field-sizing", "content")) {
      element.style.height = "auto";
      element.style.height = `${element.scrollHeight + 2}px`;
    }
  }, [value]);
  useLayoutEffect(() => {
    if (props.takesFocus) box.current?.focus();
  }, [props.takesFocus]);
  // If the field goes as the person writes, their next keys must not reach what takes its place.
  useLayoutEffect(
    () => () => {
      wasChanged.current = false;
      if (isMidText.current) catchTyping();
    },
    [],
  );

  const finishText = (): void => {
    typedAt.current = 0;
    isMidText.current = false;
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    // These keys may clear or replace the text, and that change must not be taken back.
    if (event.key === "Escape" || (event.key === "Enter" && hasMod(event))) finishText();
    if (event.key.startsWith("Arrow") && hasMod(event)) isMidText.current = false;
    if (isComposing(event) || hasMod(event) || event.shiftKey || !box.current) return;
    const step = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (step && onNudge && isEditing.current && value.trim()) {
      typedAt.current = 0;
      wasChanged.current = true;
      onNudge(step);
    } else if (event.key === "Enter" && !props.multiline) {
      finishText();
      wasChanged.current = true;
      (props.onEnter ?? advance)(box.current);
    } else return;
    event.preventDefault();
  };
  return (
    <textarea
      ref={box}
      class={props.multiline ? "multiline" : undefined}
      rows={1}
      dir="auto"
      aria-label={props.label}
      placeholder={props.placeholder}
      data-stop={props.isStop || undefined}
      data-required={props.isRequired || undefined}
      onKeyDown={onKeyDown}
      onInput={({ currentTarget }) => {
        wasChanged.current = isEditing.current = isMidText.current = true;
        typedAt.current = Date.now();
        onText(currentTarget.value);
      }}
      onClick={() => {
        isEditing.current = true;
      }}
      onBlur={() => {
        finishText();
        isEditing.current = false;
        // A dialog taking the focus must not commit the text or restart the countdown.
        if (isDialogOpen()) return;
        if (wasChanged.current && props.onDone) afterRelease(props.onDone);
        wasChanged.current = false;
      }}
    />
  );
}
