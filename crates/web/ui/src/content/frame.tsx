import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { isSignedIn, whenSignedIn } from "../sign-in.ts";
import { mode, palette } from "../theme.ts";
import type { Palette } from "./inside-frame-colours.ts";

const MAX_HEIGHT = 900;

/** What the frame shows: a model's HTML or SVG, or an image from another machine. */
export interface FrameContent {
  source?: string;
  image?: { url: string; alt: string };
}

export type MessageToFrame = FrameContent & { palette: Palette };

export type MessageFromFrame = { height: number } | { failed: true } | { clicked: true };

export function Frame({ source, image, onFailure }: FrameContent & { onFailure?(): void }): VNode {
  const frame = useRef<HTMLIFrameElement>(null);
  const height = useSignal(48);
  const mayLoad = useSignal(isSignedIn.peek());
  useEffect(() => {
    void whenSignedIn().then(() => {
      mayLoad.value = true;
    });
  }, []);
  useEffect(() => {
    const onMessage = ({ source: sender, data }: MessageEvent<MessageFromFrame>): void => {
      if (sender !== frame.current?.contentWindow) return;
      if ("height" in data) height.value = Math.min(data.height, MAX_HEIGHT);
      else if ("clicked" in data) frame.current?.click();
      else onFailure?.();
    };
    addEventListener("message", onMessage);
    return () => removeEventListener("message", onMessage);
  }, []);
  const sendContent = (): void => {
    const message: MessageToFrame = { source, image, palette: palette() };
    frame.current?.contentWindow?.postMessage(message, "*");
  };
  useEffect(sendContent, [source, mode.value]);
  if (!mayLoad.value) return <p class="hint">This shows when the server is back.</p>;
  return (
    <iframe
      ref={frame}
      title={image?.alt || "Preview"}
      sandbox="allow-scripts"
      src={image ? "/frame?remote=true" : "/frame"}
      height={height.value}
      onLoad={sendContent}
    />
  );
}
