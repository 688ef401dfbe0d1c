import type { ComponentChildren, RefObject, VNode } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { isCharacter } from "./keyboard.ts";

interface Props {
  title: string;
  stay: string;
  go: string;
  onClose(): void;
  /** Runs after `onClose` if the person asked to stay, and not if they only typed on. */
  onStay?(): void;
  onGo(): void;
  children: ComponentChildren;
}

/** Kept here, because searching a long form for one would take a millisecond of every key. */
const mounted = new Set<HTMLDialogElement>();

export function isDialogOpen(): boolean {
  return [...mounted].some(({ open }) => open);
}

/** Whether a dialog or the list of other interviews has the keys. */
export function isCovered(): boolean {
  return isDialogOpen() || document.getElementById("switcher")?.matches(":popover-open") === true;
}

/**
 * Returns what closes it again. After a click in a dialog, Chromium gives the focus back to a field
 * without its caret, and what is typed then goes nowhere.
 */
function showModal(dialog: HTMLDialogElement): () => void {
  const box = document.activeElement instanceof HTMLTextAreaElement ? document.activeElement : null;
  const [start = 0, end = 0] = [box?.selectionStart, box?.selectionEnd];
  dialog.showModal();
  return () => {
    if (!dialog.open) return;
    dialog.close();
    if (box === document.activeElement) box?.setSelectionRange(start, end);
  };
}

/** Shows `dialog` for as long as it is drawn, and keeps the form's keys off meanwhile. */
export function useModal(onClose: () => void): {
  dialog: RefObject<HTMLDialogElement | null>;
  close(): void;
} {
  const dialog = useRef<HTMLDialogElement>(null);
  const hide = useRef<() => void>(null);
  useLayoutEffect(() => {
    const element = dialog.current;
    if (!element) return;
    mounted.add(element);
    hide.current = showModal(element);
    return () => {
      hide.current?.();
      mounted.delete(element);
    };
  }, []);
  // Closed at once, so that the focus is back where it was before anything else happens.
  const close = (): void => {
    hide.current?.();
    onClose();
  };
  return { dialog, close };
}

/** A modal choice. The way back comes first, so that is what a stray Enter takes. */
export function Dialog({ title, stay, go, onClose, onStay, onGo, children }: Props): VNode {
  const { dialog, close } = useModal(onClose);
  const heading = useId();
  useLayoutEffect(() => {
    const typeOn = (event: KeyboardEvent): void => {
      if (isCharacter(event) && event.key !== " ") close();
    };
    // On the document, since Tab can take the focus out of a dialog.
    document.addEventListener("keydown", typeOn);
    return () => document.removeEventListener("keydown", typeOn);
  });
  const goBack = (): void => {
    close();
    onStay?.();
  };
  return (
    <dialog ref={dialog} aria-labelledby={heading} onCancel={goBack}>
      <h2 id={heading}>{title}</h2>
      {children}
      <div class="buttons">
        <button type="button" class="button primary" onClick={goBack}>
          {stay}
        </button>
        <button type="button" class="button" onClick={onGo}>
          {go}
        </button>
      </div>
    </dialog>
  );
}
