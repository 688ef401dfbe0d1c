/** What keys and the mouse do in the document. */

import { hasMod, isCharacter } from "../form/keyboard.ts";
import type { Jump, ReaderState, Stop } from "./reader-state.ts";
import { openSearch } from "./search.tsx";

/** The keys for the previous and the next of each. */
export const JUMP_KEYS: Partial<Record<Stop, string>> = {
  section: "[]",
  file: "{}",
  comment: "<>",
  change: "()",
};

export function onDocumentKey(reader: ReaderState, event: KeyboardEvent): void {
  if (event.target === event.currentTarget && act(reader, event)) event.preventDefault();
}

/** Says whether the key is used up. */
function act(reader: ReaderState, event: KeyboardEvent): boolean {
  const { key, shiftKey } = event;
  if (key === "Shift" || key === "AltGraph") return false;
  const lastJump = reader.takeLastJump(event.timeStamp);
  if (isCharacter(event) || key === "Dead" || key === "Process")
    return type(reader, event, lastJump);
  if (hasMod(event) && key === "z" && reader.deleted.value) {
    reader.undoDelete();
    return true;
  }
  if (event.ctrlKey || event.metaKey || event.altKey) return false;
  switch (key) {
    case "ArrowUp":
      return reader.move(-1, shiftKey);
    // At the end the cursor stays, or a key too many would put Enter on "Approve".
    case "ArrowDown":
      reader.move(1, shiftKey);
      break;
    case "ArrowLeft":
    case "ArrowRight":
      reader.moveToSide(key === "ArrowLeft" ? 0 : 1);
      break;
    case "Home":
    case "End":
      reader.goTo(key === "Home" ? 1 : reader.document.lines.length, "nearest", shiftKey);
      break;
    case "Enter":
      reader.edit();
      break;
    case "Delete":
      if (reader.isCursorInSight()) reader.delete(reader.range.value);
      break;
    case "Escape":
      return reader.dismiss();
    case "Tab":
      if (shiftKey || !reader.takesComments) return false;
      reader.goToVerdict();
      break;
    default:
      return false;
  }
  return true;
}

function type(reader: ReaderState, { key, timeStamp }: KeyboardEvent, lastJump?: Jump): boolean {
  const [kind, keys] = Object.entries(JUMP_KEYS).find(([, keys]) => keys.includes(key)) ?? [];
  // With nowhere to go, the key is the start of a comment such as "(minor) rename it".
  if (keys && reader.stops(kind as Stop).length > 0) {
    reader.noteJump(key, timeStamp, lastJump);
    reader.jump(kind as Stop, keys.startsWith(key) ? -1 : 1);
    return true;
  }
  if (lastJump?.sign) {
    reader.takeBack(lastJump);
    return false;
  }
  if (key === " ") return false;
  // The field has the focus before the browser types the letter, which an input method relies on.
  if (key === "/" || !reader.takesComments) openSearch(reader);
  else reader.edit();
  return key === "/";
}

function lineAt(node: EventTarget | null | undefined): number | undefined {
  const element = node instanceof Text ? node.parentElement : (node as Element | null | undefined);
  const line = element?.closest<HTMLElement>(".cell")?.dataset.line;
  return line === undefined ? undefined : Number(line);
}

/** A press on a line's number comments on it, and dragging from there on a range. */
export function onDocumentPress(reader: ReaderState, event: MouseEvent): void {
  const line = lineAt(event.target);
  if (!line || event.button !== 0) return;
  const isOnNumber = (event.target as Element).closest(".gutter") !== null;
  if (!isOnNumber && !event.shiftKey) return;
  // Neither of these selects text.
  event.preventDefault();
  getSelection()?.removeAllRanges();
  reader.focus();
  reader.select(line, event.shiftKey);
  if (!isOnNumber) return;
  const dragging = new AbortController();
  const extend = ({ target }: MouseEvent): void => {
    const over = lineAt(target);
    if (over) reader.select(over, true);
  };
  const finish = (): void => {
    dragging.abort();
    reader.edit(reader.range.value);
  };
  addEventListener("mouseover", extend, { signal: dragging.signal });
  addEventListener("mouseup", finish, { signal: dragging.signal });
}

/** A click moves the cursor, and text that was selected by dragging selects its lines. */
export function onDocumentClick(reader: ReaderState, event: MouseEvent): void {
  const target = event.target as Element;
  if (event.shiftKey || target.closest(".gutter, .remark, a, button, summary")) return;
  const { anchorNode, focusNode, isCollapsed } = getSelection() ?? {};
  const [from, to] = isCollapsed ? [lineAt(target)] : [lineAt(anchorNode), lineAt(focusNode)];
  if (!from) return;
  reader.select(from);
  if (to && to !== from) reader.select(to, true);
  reader.editing.value = null;
}
