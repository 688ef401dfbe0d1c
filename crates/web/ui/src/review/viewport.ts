/** Where the reader's lines are on screen. The page or a dialog scrolls, under a toolbar that stays. */

/** In pixels: the room that the cursor keeps from the bars. */
const MARGIN = 56;

/** Where the cursor goes on screen: to the top, or only as far as it takes to be seen. */
export type Alignment = "top" | "nearest";

export function dialogOf(reader: Element | null): HTMLDialogElement | null | undefined {
  return reader?.closest("dialog");
}

/** The part of the window that no bar covers, once the toolbar has reached the top. */
function openArea(reader: Element): { top: number; bottom: number } {
  const toolbar = reader.querySelector<HTMLElement>(".reader-bar");
  const stuckAt = toolbar ? Number.parseFloat(getComputedStyle(toolbar).top) || 0 : 0;
  const dialog = dialogOf(reader)?.getBoundingClientRect();
  const footer = document.querySelector("main > .form-end")?.getBoundingClientRect().top;
  const { offsetTop = 0, height = innerHeight } = visualViewport ?? {};
  return {
    top: (dialog?.top ?? 0) + stuckAt + (toolbar?.offsetHeight ?? 0),
    bottom: Math.min(dialog?.bottom ?? footer ?? innerHeight, offsetTop + height),
  };
}

export function isInSight(reader: Element, element: Element | null): boolean {
  const [area, box] = [openArea(reader), element?.getBoundingClientRect()];
  return !!box && box.bottom > area.top + 4 && box.top < area.bottom - 4;
}

/** The first source line that is on screen, if any is. */
export function topLine(reader: Element): number | undefined {
  const area = openArea(reader);
  const firstOf = (elements: Iterable<HTMLElement> = []): HTMLElement | undefined =>
    [...elements].find((it) => it.getBoundingClientRect().bottom > area.top + 8);
  const group = firstOf(reader.querySelectorAll<HTMLElement>(".rows"));
  const found = firstOf(group?.querySelectorAll<HTMLElement>("[data-line]")) ?? group;
  if (!found || found.getBoundingClientRect().top >= area.bottom) return undefined;
  return Number(found.dataset.line);
}

export function scrollIntoSight(reader: Element, element: Element, alignment: Alignment): void {
  const [area, box] = [openArea(reader), element.getBoundingClientRect()];
  const scroller = dialogOf(reader) ?? window;
  const room = area.bottom - area.top;
  const margin = Math.min(MARGIN, room / 5);
  // A line's comments come into sight with it.
  let last = element.closest(".sides") ?? element;
  while (last.nextElementSibling?.matches(".remark")) last = last.nextElementSibling;
  const above = box.top - area.top - margin;
  const below = last.getBoundingClientRect().bottom - area.bottom + margin;
  if (alignment === "top") scroller.scrollBy(0, box.top - area.top);
  // After a long jump, what is around the line matters as much.
  else if (above < -room || below > room) scroller.scrollBy(0, box.top - area.top - room / 3);
  else if (above < 0) scroller.scrollBy(0, above);
  else if (below > 0) scroller.scrollBy(0, Math.min(below, above));
}
