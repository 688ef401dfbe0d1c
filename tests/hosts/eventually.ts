import assert from "node:assert/strict";
import { setTimeout as pause } from "node:timers/promises";

/** It only ends a hang; it measures nothing. */
export const LIMIT = 120_000;

type Probe<T> = () => T | undefined | null | false | Promise<T | undefined | null | false>;

/** Polls until `probe` gives something, or else until `limit` ms have passed. */
export async function within<T>(limit: number, probe: Probe<T>) {
  for (const end = Date.now() + limit; Date.now() < end; await pause(80)) {
    const found = await probe();
    if (found) return found;
  }
  return undefined;
}

export async function eventually<T>(what: string, probe: Probe<T>) {
  return (await within(LIMIT, probe)) ?? assert.fail(`gave up waiting for ${what}`);
}

/**
 * Hosts drop keys while they start, and just after they open a dialog. `act` must bear repeating.
 * The gaps grow, so that keys do not pile up in a host that is only slow.
 */
export function repeatUntil<T>(what: string, act: () => unknown, probe: Probe<T>, gap = 1000) {
  let tries = 0;
  return eventually(what, async () => {
    await act();
    return within(gap * ++tries, probe);
  });
}
