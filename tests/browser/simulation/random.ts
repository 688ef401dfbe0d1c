/** A seeded generator (mulberry32), so that a seed plays the same scenario everywhere. */
export class Random {
  #state: number;

  constructor(seed: number) {
    this.#state = seed;
  }

  below(bound: number): number {
    this.#state = (this.#state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(this.#state ^ (this.#state >>> 15), this.#state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) % bound;
  }

  oneIn(times: number): boolean {
    return this.below(times) === 0;
  }

  /** It draws once even from an empty list, so that what is on screen does not shift later draws. */
  pick<T>(items: T[]): T | undefined {
    return items[this.below(2 ** 30) % items.length];
  }

  oneOf<T>(...items: [T, ...T[]]): T {
    return this.pick(items) ?? items[0];
  }

  /** One of the keys, each as often as its weight says. */
  weighted<Key extends string>(weights: Record<Key, number>): Key {
    const keys = Object.keys(weights) as Key[];
    return this.pick(keys.flatMap((key) => Array(weights[key]).fill(key)));
  }
}
