import { signal } from "@preact/signals";
import type { Edit } from "./wire.generated.ts";

/** A draft edit as the browser keeps it, with the stored value that it was made on top of. */
interface Kept {
  edit: Edit;
  base: string;
}

/** Edits that the store has not confirmed. Drafts among them are kept in the browser until it has. */
export class Outbox {
  readonly edits = signal<Edit[]>([]);
  /** False if the browser refuses to store them, so that they last only as long as the page. */
  readonly isKept = signal(true);
  private readonly prefix: string;
  /** Each tab has its own, so that two do not overwrite each other. */
  private readonly key: string;
  private readonly stored: (edit: Edit) => string | undefined;
  private sending = 0;

  constructor(id: string, stored: (edit: Edit) => string | undefined) {
    this.prefix = `querent:edits:${id}:`;
    this.key = this.prefix + Math.random().toString(36).slice(2);
    this.stored = stored;
  }

  /** Takes over what earlier pages left. Text that would replace newer text is put after it. */
  restore(shown: (edit: Edit) => string | undefined): void {
    for (const key of Object.keys(localStorage).filter((key) => key.startsWith(this.prefix))) {
      const kept: Kept[] = JSON.parse(localStorage.getItem(key) ?? "[]");
      for (const { edit, base } of kept) {
        const now = shown(edit) ?? "";
        if (now === base || ("text" in edit && edit.text.startsWith(now))) this.add(edit);
        else if ("text" in edit && !now.includes(edit.text))
          this.add({ ...edit, text: `${now}\n${edit.text}` });
      }
      localStorage.removeItem(key);
    }
  }

  add(edit: Edit): void {
    const edits = this.edits.value;
    const last = edits.length > this.sending ? edits.at(-1) : undefined;
    const replacesLast = last && target(edit) !== undefined && target(edit) === target(last);
    this.set([...(replacesLast ? edits.slice(0, -1) : edits), edit]);
  }

  /** Sends what is there now. The edits stay unless `send` resolves. */
  async send(send: (edits: Edit[]) => Promise<void>): Promise<void> {
    this.sending = this.edits.value.length;
    try {
      await send(this.edits.value);
      this.set(this.edits.value.slice(this.sending));
    } finally {
      this.sending = 0;
    }
  }

  private set(edits: Edit[]): void {
    this.edits.value = edits;
    const latest = new Map(edits.map((edit) => [target(edit), edit]));
    const kept = [...latest.values()].flatMap((edit): Kept[] => {
      const base = this.stored(edit);
      return base === undefined ? [] : [{ edit, base }];
    });
    try {
      if (kept.length > 0) localStorage.setItem(this.key, JSON.stringify(kept));
      else localStorage.removeItem(this.key);
      this.isKept.value = true;
    } catch {
      this.isKept.value = false;
    }
  }
}

/** Equal for edits of which only the later one matters. */
function target(edit: Edit): string | undefined {
  const setsValue = "text" in edit || "selected" in edit || edit.edit === "touch";
  return setsValue ? JSON.stringify({ ...edit, text: undefined, selected: undefined }) : undefined;
}
