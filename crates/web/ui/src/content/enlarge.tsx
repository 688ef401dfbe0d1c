import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { useModal } from "../form/dialog.tsx";

const ZOOM_STEP = 1.5;
const [LEAST_ZOOM, MOST_ZOOM] = [0.1, 8];

/** A button that opens a picture over the whole window, where it can be zoomed and scrolled. */
export function Enlarge({ url, what }: { url: string; what: string }): VNode {
  const isOpen = useSignal(false);
  const setOpen = (value: boolean) => (): void => {
    isOpen.value = value;
  };
  return (
    <>
      <button
        type="button"
        class="quiet enlarge"
        aria-label={`Enlarge ${what}`}
        onClick={setOpen(true)}
      >
        Enlarge
      </button>
      {isOpen.value && <Viewer url={url} what={what} onClose={setOpen(false)} />}
    </>
  );
}

function Viewer({ url, what, onClose }: { url: string; what: string; onClose(): void }): VNode {
  const { dialog, close } = useModal(onClose);
  const area = useRef<HTMLDivElement>(null);
  const width = useSignal(0);
  const zoom = useSignal(1);
  // What is in the middle stays there, as a share of the picture.
  const middle = useRef({ x: 0, y: 0 });
  useLayoutEffect(() => {
    const { current: box } = area;
    const { x, y } = middle.current;
    box?.scrollTo(
      x * box.scrollWidth - box.clientWidth / 2,
      y * box.scrollHeight - box.clientHeight / 2,
    );
  }, [zoom.value]);
  const zoomBy = (factor: number): void => {
    const { current: box } = area;
    if (box) {
      middle.current = {
        x: (box.scrollLeft + box.clientWidth / 2) / box.scrollWidth,
        y: (box.scrollTop + box.clientHeight / 2) / box.scrollHeight,
      };
    }
    zoom.value = Math.min(Math.max(zoom.value * factor, LEAST_ZOOM), MOST_ZOOM);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    // No key here is for the question behind it.
    event.stopPropagation();
    const factor = { "+": ZOOM_STEP, "=": ZOOM_STEP, "-": 1 / ZOOM_STEP }[event.key];
    if (factor && !event.ctrlKey && !event.metaKey) zoomBy(factor);
  };
  const fill = ({ naturalWidth, naturalHeight }: HTMLImageElement): void => {
    const { clientWidth = 0, clientHeight = 0 } = area.current ?? {};
    const fitting = 0.95 * Math.min(clientWidth / naturalWidth, clientHeight / naturalHeight);
    [width.value, zoom.value] = [naturalWidth, Math.min(Math.max(fitting, 1), 2)];
  };
  return (
    <dialog
      ref={dialog}
      class="viewer"
      aria-label={`Enlarged: ${what}`}
      onCancel={close}
      onKeyDown={onKeyDown}
      onClick={(event) => event.stopPropagation()}
    >
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it is scrolled with the arrows */}
      <div ref={area} class="viewer-area" tabIndex={0}>
        <img
          src={url}
          alt={what}
          style={{ width: width.value ? `${width.value * zoom.value}px` : undefined }}
          onLoad={({ currentTarget }) => fill(currentTarget)}
        />
      </div>
      <div class="viewer-bar">
        <button
          type="button"
          class="button"
          aria-label="Zoom out"
          onClick={() => zoomBy(1 / ZOOM_STEP)}
        >
          −
        </button>
        <output>{Math.round(zoom.value * 100)}%</output>
        <button type="button" class="button" aria-label="Zoom in" onClick={() => zoomBy(ZOOM_STEP)}>
          +
        </button>
        <button type="button" class="button" onClick={close}>
          Close
        </button>
      </div>
    </dialog>
  );
}
