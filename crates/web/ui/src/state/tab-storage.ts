import { type Signal, signal } from "@preact/signals";

/** A value that survives a reload, and lasts as long as the tab. */
export function tabSignal<T>(key: string, initial: T): Signal<T> {
  const stored = sessionStorage.getItem(key);
  const value = signal<T>(stored === null ? initial : JSON.parse(stored));
  value.subscribe((now) => {
    try {
      if (now === initial) sessionStorage.removeItem(key);
      else sessionStorage.setItem(key, JSON.stringify(now));
    } catch {
      // The storage is full. The value still lasts as long as the page.
    }
  });
  return value;
}
