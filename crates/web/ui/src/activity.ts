import { post } from "./api.ts";
import { shownInterview, waiting } from "./state/inbox.ts";

const SHOWN_EVERY_MS = 1000;
/** A queued interview's countdown is restarted at most this many times per time-out. */
const QUEUED_TIMES = 10;

/**
 * Keys and the mouse reset every countdown: that of the interview on screen, and those of the ones
 * that wait their turn behind it.
 */
export function reportActivity(): void {
  const toldAt = new Map<string, number>();
  const isDue = (id: string, every: number): boolean => {
    if (Date.now() - (toldAt.get(id) ?? 0) < every) return false;
    toldAt.set(id, Date.now());
    return true;
  };
  const report = ({ type }: Event): void => {
    const shown = shownInterview.value;
    // Moving towards a button of the countdown's dialog must not take the dialog away.
    const mayAim = type.startsWith("pointer") && document.getElementById("countdown");
    const counts = shown?.progress.value.expiresAt && !mayAim;
    if (counts && isDue(shown.id, SHOWN_EVERY_MS)) shown.edit({ edit: "touch" });
    for (const { id, timeout, awaited } of waiting.value) {
      if (timeout && awaited && id !== shown?.id && isDue(id, (timeout * 1000) / QUEUED_TIMES))
        post(`interviews/${id}/edits`, [{ edit: "touch" }]).catch(() => {});
    }
  };
  for (const type of ["keydown", "pointerdown", "pointermove", "wheel"]) {
    addEventListener(type, report, { capture: true, passive: true });
  }
}
