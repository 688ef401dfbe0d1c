import type { VNode } from "preact";
import { useLayoutEffect, useMemo } from "preact/hooks";
import { InterviewIdContext } from "../content/image.tsx";
import { useModal } from "../form/dialog.tsx";
import type { OpenedText } from "../form/long-text.tsx";
import { Reader } from "./reader.tsx";
import { ReaderState } from "./reader-state.ts";

/** A context or a preview in the reader, over the form. */
export function ReaderDialog({ interview, place, document, onClose }: OpenedText): VNode {
  const { dialog, close } = useModal(onClose);
  const reader = useMemo(() => new ReaderState(document, place), []);
  useLayoutEffect(() => reader.focus(), []);
  return (
    <dialog
      ref={dialog}
      class={`reader-dialog for-${document.format}`}
      aria-label={document.name ?? undefined}
      onCancel={close}
      // No key here is for the question behind it.
      onKeyDown={(event) => event.stopPropagation()}
    >
      <InterviewIdContext.Provider value={interview}>
        <Reader reader={reader} onClose={close} />
      </InterviewIdContext.Provider>
    </dialog>
  );
}
