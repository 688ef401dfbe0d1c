// Keeps the bottom bar and the field in use above an on-screen keyboard. Android shrinks the page
// for its keyboard. iOS lays its own over the page, and only the visual viewport tells.

/** In pixels. A browser's own bars come and go by less. */
const SMALLEST_KEYBOARD = 120;
const MARGIN = 8;

export function avoidOnScreenKeyboard(): void {
  const viewport = visualViewport;
  if (!viewport) return;
  const root = document.documentElement;
  let full = { width: innerWidth, height: innerHeight };
  const fit = (): void => {
    if (innerWidth !== full.width || innerHeight > full.height)
      full = { width: innerWidth, height: innerHeight };
    const isUp = full.height - viewport.height * viewport.scale > SMALLEST_KEYBOARD;
    const covered = root.clientHeight - viewport.height - viewport.offsetTop;
    root.toggleAttribute("data-keyboard", isUp);
    root.style.setProperty("--covered", `${isUp ? Math.max(covered, 0) : 0}px`);
    root.style.setProperty("--visible", `${viewport.height}px`);
  };
  const reveal = (): void => {
    fit();
    if (root.hasAttribute("data-keyboard")) revealField(viewport);
  };
  viewport.addEventListener("scroll", fit);
  viewport.addEventListener("resize", reveal);
  // By the next frame a field has grown with its text.
  for (const type of ["focusin", "input"])
    addEventListener(type, () => requestAnimationFrame(reveal));
}

function revealField({ offsetTop, height }: VisualViewport): void {
  const field = document.activeElement;
  if (!field?.matches("textarea, input") || field.closest(".form-end")) return;
  const bars = [...document.querySelectorAll("main > .form-end, .current-question .actions")];
  const tops = bars
    .filter((it) => comesAfter(it, field))
    .map((it) => it.getBoundingClientRect().top);
  const floor = Math.min(offsetTop + height, ...tops) - MARGIN;
  const { top, bottom } = field.getBoundingClientRect();
  // The button that goes with the field, such as Pair or a comment's Done, comes along.
  const lowest = field.closest("form, .remark")?.getBoundingClientRect().bottom ?? bottom;
  if (lowest > floor) scrollBy(0, lowest - floor);
  else if (top < offsetTop) scrollBy(0, top - offsetTop - MARGIN);
}

function comesAfter(element: Element, other: Element): boolean {
  return other.compareDocumentPosition(element) === Node.DOCUMENT_POSITION_FOLLOWING;
}
