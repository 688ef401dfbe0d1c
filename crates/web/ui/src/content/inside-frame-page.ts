/** Runs inside the sandboxed frame. A model often writes a whole page, and means a whole window. */

/** In pixels: the window that such a page gets. The frame's own height follows its content. */
const WINDOW_HEIGHT = 360;
const WINDOW_UNITS = /(?<![\w-])(\d*\.?\d+)[dls]?v(?:h|b|min|max)\b/gi;

/** Gives the frame's `html` and `body` the styles that the markup has on its own. */
export function adoptPageStyles(page: Document): void {
  for (const [from, to] of [
    [page.documentElement, document.documentElement],
    [page.body, document.body],
  ] as const) {
    for (const { name, value } of from.attributes)
      if (/^(style|class|id|dir|lang|data-.*)$/.test(name)) to.setAttribute(name, value);
  }
  const { style } = document.body;
  style.backgroundColor ||= page.body.getAttribute("bgcolor") ?? "";
  style.color ||= page.body.getAttribute("text") ?? "";
}

/** Otherwise `100vh` is always a little more than the frame, which then grows without end. */
export function fixWindowUnits(page: Document): void {
  const inPixels = (css: string): string =>
    css.replace(WINDOW_UNITS, (_, share) => `${(share * WINDOW_HEIGHT) / 100}px`);
  for (const sheet of page.querySelectorAll("style"))
    sheet.textContent = inPixels(sheet.textContent);
  for (const element of page.querySelectorAll("[style]"))
    element.setAttribute("style", inPixels(element.getAttribute("style") ?? ""));
}

export function contentHeight(): number {
  const { body, documentElement } = document;
  // What is fixed to the window, such as a dialog, gives the page no height.
  const hasFixed = [...body.querySelectorAll(":not(svg *)")]
    .slice(0, 500)
    .some((element) => getComputedStyle(element).position === "fixed");
  const overflow = body.getBoundingClientRect().top + scrollY + body.scrollHeight;
  return Math.ceil(Math.max(documentElement.offsetHeight, overflow, hasFixed ? WINDOW_HEIGHT : 0));
}
