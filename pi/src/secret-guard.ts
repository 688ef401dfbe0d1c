import { type KeyId, matchesKey } from "@earendil-works/pi-tui";
import type { BridgeMessage } from "./bridge.ts";

/** After this long without a key, the person has stopped typing the secret. */
const PAUSE_MS = 5000;
const PASTE_START = "\x1b[200~";
const ENDING_KEYS = ["enter", "escape", "ctrl+c"];

type Frame = BridgeMessage<"frame">;

/**
 * Keeps a secret out of pi's chat when its panel goes by itself, as on a time-out. The bridge may be
 * gone by then, so this cannot be left to it.
 */
export class SecretGuard {
  private readonly warn: (message: string) => void;
  private frame: Frame | undefined;
  private lastKey = { data: "", at: 0 };
  /** The rest of what was being typed, or a paste of what the person had gone to fetch. */
  private expected: "typing" | "paste" | undefined;

  constructor(warn: (message: string) => void) {
    this.warn = warn;
  }

  /** Call it whenever the panel is drawn, and with nothing when it is taken away. */
  follow(frame: Frame | undefined): void {
    const before = this.frame;
    this.frame = frame;
    // Within one interview, the panel does this itself.
    if (!before?.takesSecret || before.interview === frame?.interview) return;
    const isRecent = Date.now() - this.lastKey.at < PAUSE_MS;
    const wasLeft = !before.isMidSecret || this.isAny([...ENDING_KEYS, ...before.keys]);
    if (isRecent && wasLeft) return;
    this.expected = before.isMidSecret ? "typing" : "paste";
    this.lastKey.at = Date.now();
    if (before.isMidSecret)
      this.warn("The question for a secret has gone, so what you type is thrown away until Enter.");
  }

  /** Takes note of a key, and says whether it must go nowhere. */
  discards(data: string): boolean {
    const hasPaused = Date.now() - this.lastKey.at >= PAUSE_MS;
    const expected = hasPaused && this.expected ? "paste" : this.expected;
    this.lastKey = { data, at: Date.now() };
    this.expected = expected === "typing" && !this.isAny(ENDING_KEYS) ? "typing" : undefined;
    if (expected !== "paste") return expected === "typing";
    if (!data.startsWith(PASTE_START) || this.frame?.takesSecret) return false;
    this.warn("The question for a secret has gone, so that was not pasted. Paste again to insist.");
    return true;
  }

  private isAny(keys: string[]): boolean {
    return keys.some((key) => matchesKey(this.lastKey.data, key as KeyId));
  }
}
