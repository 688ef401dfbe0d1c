import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { mode, palette } from "../theme.ts";
import type { Palette } from "./inside-frame-colours.ts";

const TALLEST = 900;

/** What the frame is filled with: a model's HTML or SVG, or an image from another machine. */
export interface Filling {
  source?: string;
  image?: { url: string; alt: string };
}

export type Order = Filling & { palette: Palette };

export type Report = { height: number } | { failed: true };

export function Frame({ source, image, onFailure }: Filling & { onFailure?(): void }): VNode {
  const frame = useRef<HTMLIFrameElement>(null);
  const height = useSignal(48);
  useEffect(() => {
    const hear = ({ source: sender, data }: MessageEvent<Report>): void => {
      if (sender !== frame.current?.contentWindow) return;
      if ("height" in data) height.value = Math.min(data.height, TALLEST);
      else onFailure?.();
    };
    addEventListener("message", hear);
    return () => removeEventListener("message", hear);
  }, []);
  const fill = (): void => {
    const order: Order = { source, image, palette: palette() };
    frame.current?.contentWindow?.postMessage(order, "*");
  };
  useEffect(fill, [source, mode.value]);
  return (
    <iframe
      ref={frame}
      title={image?.alt || "Preview"}
      sandbox="allow-scripts"
      src={image ? "/frame?remote=true" : "/frame"}
      height={height.value}
      onLoad={fill}
    />
  );
}
