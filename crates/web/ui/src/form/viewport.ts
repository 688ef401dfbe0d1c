/** What is on screen, and not under a bar. */

/** In pixels: about a line of text. */
const ENOUGH = 16;

export function isInView(element: Element): boolean {
  const { top, bottom, height } = element.getBoundingClientRect();
  const { offsetTop = 0, height: visible = innerHeight } = visualViewport ?? {};
  // A live question's buttons float over its options.
  const buttons = element
    .closest(".current-question .body")
    ?.parentElement?.querySelector(".actions");
  const above = [document.querySelector(".top-bar"), document.querySelector(".stray-text.in-use")];
  const below = [document.querySelector("main > .form-end"), buttons];
  const from = Math.max(top, offsetTop, ...above.map((it) => edge(it, "bottom") ?? 0));
  const to = Math.min(bottom, offsetTop + visible, ...below.map((it) => edge(it, "top") ?? bottom));
  return !document.hidden && height > 0 && to - from >= Math.min(height, ENOUGH);
}

function edge(element: Element | null | undefined, side: "top" | "bottom"): number | undefined {
  return element?.getBoundingClientRect()[side];
}
