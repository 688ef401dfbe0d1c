/** Runs inside the sandboxed frame. Its policy lets no other script run there. */

import type { MessageFromFrame, MessageToFrame } from "./frame.tsx";
import { chooseColours } from "./inside-frame-colours.ts";

/** These could load, connect or navigate in ways that the policy does not cover. */
const UNWANTED =
  "script, link, meta, base, iframe, frame, object, embed, set, animate[attributeName*=href]";

function report(message: MessageFromFrame): void {
  parent.postMessage(message, "*");
}

function show({ source = "", image, palette }: MessageToFrame): void {
  // A template's content is inert: nothing in it loads while it is cleaned.
  const template = document.createElement("template");
  template.innerHTML = source;
  for (const element of template.content.querySelectorAll(UNWANTED)) element.remove();
  for (const link of template.content.querySelectorAll("a, area")) {
    for (const name of ["href", "xlink:href", "ping"]) link.removeAttribute(name);
  }
  if (image) {
    const element = Object.assign(new Image(), { src: image.url, alt: image.alt });
    element.onerror = () => report({ failed: true });
    template.content.append(element);
  }
  document.body.replaceChildren(template.content);
  chooseColours(palette);
  sizes.observe(page);
}

const style = document.createElement("style");
style.textContent =
  "body{margin:12px;font:14px/1.5 system-ui,sans-serif;color:var(--fg);background:var(--bg-card)}" +
  "img,svg{max-width:100%}";
document.head.append(style);
const page = document.documentElement;
const sizes = new ResizeObserver(() => report({ height: Math.ceil(page.offsetHeight) }));

addEventListener("message", ({ source, data }) => source === parent && show(data));
// The page does not hear of a click in a frame, and one on an option's preview chooses it.
addEventListener("click", ({ target, detail }) => {
  const isForMarkup = (target as Element).closest("summary, input, select, textarea, label");
  if (detail === 1 && !isForMarkup && getSelection()?.isCollapsed) report({ clicked: true });
});
