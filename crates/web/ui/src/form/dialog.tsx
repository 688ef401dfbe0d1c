import type { ComponentChildren, VNode } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";

interface Props {
  /** For `isDialogOpen`. */
  name?: string;
  title: string;
  stay: string;
  go: string;
  onStay(): void;
  onGo(): void;
  children: ComponentChildren;
}

/** Kept here, because searching a long form for one would take a millisecond of every key. */
const mounted = new Set<HTMLDialogElement>();

export function isDialogOpen(name?: string): boolean {
  return [...mounted].some(({ open, id }) => open && (!name || id === name));
}

/** Whether a dialog or the list of other interviews has the keys. */
export function isCovered(): boolean {
  return isDialogOpen() || document.getElementById("switcher")?.matches(":popover-open") === true;
}

/** A modal choice. The way back comes first, so that is what a stray Enter takes. */
export function Dialog({ name, title, stay, go, onStay, onGo, children }: Props): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const heading = useId();
  useLayoutEffect(() => {
    const element = dialog.current;
    if (!element) return;
    mounted.add(element);
    element.showModal();
    return () => {
      element.close();
      mounted.delete(element);
    };
  }, []);
  return (
    <dialog ref={dialog} id={name} aria-labelledby={heading} onCancel={onStay}>
      <h2 id={heading}>{title}</h2>
      {children}
      <div class="buttons">
        <button type="button" class="button primary" onClick={onStay}>
          {stay}
        </button>
        <button type="button" class="button" onClick={onGo}>
          {go}
        </button>
      </div>
    </dialog>
  );
}
