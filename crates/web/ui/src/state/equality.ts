/** `fresh`, with each unchanged element taken from `known`, so that it is not rendered again. */
export function reuseUnchanged<T>(known: T[] | undefined, fresh: T[]): T[] {
  return fresh.map((part, at) => (known && isEqual(known[at], part) ? (known[at] as T) : part));
}

export function isEqual(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (!a || !b || typeof a !== "object" || typeof b !== "object") return false;
  const [left, right] = [a as Record<string, unknown>, b as Record<string, unknown>];
  const keys = Object.keys(left);
  return (
    keys.length === Object.keys(right).length && keys.every((key) => isEqual(left[key], right[key]))
  );
}
