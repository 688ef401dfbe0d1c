/** Runs inside the sandboxed frame. Its policy lets no other script run there. */

import type { MessageFromFrame, MessageToFrame } from "./frame.tsx";
import { chooseColours } from "./inside-frame-colours.ts";
import { adoptPageStyles, contentHeight, fixWindowUnits } from "./inside-frame-page.ts";

/** These could load, connect or navigate in ways that the policy does not cover. */
const UNWANTED =
  "script, link, meta, base, iframe, frame, object, embed, set, animate[attributeName*=href]";

const NO_GROUND = "rgba(0, 0, 0, 0) none";

function report(message: MessageFromFrame): void {
  parent.postMessage(message, "*");
}

function show({ source = "", image, palette }: MessageToFrame): void {
  // A parsed document is inert: nothing in it loads while it is cleaned.
  const parsed = new DOMParser().parseFromString(`<!doctype html>${source}`, "text/html");
  for (const element of parsed.querySelectorAll(UNWANTED)) element.remove();
  for (const link of parsed.querySelectorAll("a, area")) {
    for (const name of ["href", "xlink:href", "ping"]) link.removeAttribute(name);
  }
  if (image) {
    const element = Object.assign(new Image(), { src: image.url, alt: image.alt });
    element.onerror = () => report({ failed: true });
    parsed.body.append(element);
  }
  fixWindowUnits(parsed);
  adoptPageStyles(parsed);
  document.body.replaceChildren(
    ...parsed.head.querySelectorAll("style"),
    ...parsed.body.childNodes,
  );
  // A ground of the markup's own fills the frame only if the body has no other.
  const { backgroundColor, backgroundImage } = getComputedStyle(page);
  page.toggleAttribute("data-has-ground", `${backgroundColor} ${backgroundImage}` !== NO_GROUND);
  chooseColours(palette);
  sizes.observe(page);
}

const style = document.createElement("style");
style.textContent =
  ":where(html){font-family:system-ui,sans-serif;color:var(--fg)}" +
  ":where(body){position:relative;margin:12px;font-size:14px;line-height:1.5}html{height:auto!important}" +
  ":where(html:not([data-has-ground]) body){background-color:var(--bg-card)}" +
  "img,svg{max-width:100%}";
document.head.append(style);
const page = document.documentElement;
const sizes = new ResizeObserver(() => report({ height: contentHeight() }));

addEventListener("message", ({ source, data }) => source === parent && show(data));
// The page does not hear of a click in a frame, and one on an option's preview chooses it.
addEventListener("click", ({ target, detail }) => {
  const isForMarkup = (target as Element).closest("summary, input, select, textarea, label");
  if (detail === 1 && !isForMarkup && getSelection()?.isCollapsed) report({ clicked: true });
});
