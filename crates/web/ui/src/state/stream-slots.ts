// A browser allows six connections to one server, and each tab's stream of updates takes one. So
// only two hidden tabs keep theirs. One always does, since that is what keeps agents waiting.

const SLOTS = ["querent:stream-1", "querent:stream-2"];

/** Says, now and at each change, whether this tab may keep a stream open. */
export function watchStreamSlot(onChange: (mayStream: boolean) => void): void {
  let whileHidden = new AbortController();
  const update = (): void => {
    whileHidden.abort();
    whileHidden = new AbortController();
    onChange(true);
    if (document.hidden) void waitForSlot(whileHidden.signal, onChange);
  };
  document.addEventListener("visibilitychange", update);
  update();
}

/** The browser passes a lock on when its tab closes, and does not throttle that as it does timers. */
async function waitForSlot(signal: AbortSignal, onChange: (has: boolean) => void): Promise<void> {
  let hasSlot = false;
  const hold = async (): Promise<void> => {
    if (hasSlot || signal.aborted) return;
    hasSlot = true;
    onChange(true);
    await new Promise((release) => signal.addEventListener("abort", release));
  };
  // A request fails when it is withdrawn.
  for (const slot of SLOTS) navigator.locks.request(slot, { signal }, hold).catch(() => {});
  // This is answered after the requests, so a free slot has been taken by then.
  await navigator.locks.query();
  if (!hasSlot && !signal.aborted) onChange(false);
}
