import type { ComponentChildren, VNode } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";

interface Props {
  title: string;
  stay: string;
  go: string;
  onStay(): void;
  onGo(): void;
  children: ComponentChildren;
}

/** A modal choice. The way back comes first, so that is what a stray Enter takes. */
export function Dialog({ title, stay, go, onStay, onGo, children }: Props): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const heading = useId();
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    return () => element?.close();
  }, []);
  return (
    <dialog ref={dialog} aria-labelledby={heading} onCancel={onStay}>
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
