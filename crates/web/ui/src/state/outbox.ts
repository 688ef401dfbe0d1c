import { computed, signal } from "@preact/signals";
import type { Edit, InterviewProgress } from "../wire.generated.ts";
import { type CardRules, isOutdated, overlay, replacedBy } from "./overlay.ts";

/** The server takes 8 MB at once, and a character can be six bytes of JSON. */
const BATCH_CHARACTERS = 1_000_000;
const KEY_PREFIX = "querent:edits:";

interface Queued {
  edit: Edit;
  /** The stored values that it may overwrite: the one it was made on, and any sent from here since. */
  bases: string[];
  wasSent?: boolean;
  /** How many commands had been asked for when it was made. It is sent after those. */
  after: number;
}

/** Edits that the store has not confirmed. They are kept in the browser until it has. */
export class Outbox {
  private readonly queue = signal<Queued[]>([]);
  readonly edits = computed(() => this.queue.value.map(({ edit }) => edit));
  /** False if the browser refuses to store them, so that they last only as long as the page. */
  readonly isKept = signal(true);
  private readonly prefix: string;
  /** Each tab has its own, so that two do not overwrite each other. */
  private readonly key: string;
  private readonly stored: () => [progress: InterviewProgress, cards: CardRules[]];
  private commandsAsked = 0;
  private commandsDone = 0;
  private lastCommand: Promise<unknown> = Promise.resolve();

  constructor(id: string, stored: Outbox["stored"]) {
    this.prefix = `${KEY_PREFIX}${id}:`;
    this.key = this.prefix + Math.random().toString(36).slice(2);
    this.stored = stored;
  }

  /** Takes over what earlier pages left. */
  restore(): void {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(this.prefix));
    const left = keys.flatMap((key): Queued[] => JSON.parse(localStorage.getItem(key) ?? "[]"));
    this.rebase(left.map((queued) => ({ ...queued, after: 0 })));
    for (const key of keys) localStorage.removeItem(key);
  }

  /**
   * Fits the queue to what another surface stored meanwhile. Text is appended to newer text, and
   * any other edit to a changed value is dropped.
   */
  rebase(queued: Queued[] = this.queue.value): void {
    let [progress, cards] = this.stored();
    const kept: Queued[] = [];
    for (let { edit, bases, after } of queued) {
      const now = replacedBy(edit, progress, cards);
      if (now !== undefined && !bases.includes(now)) {
        if (!("text" in edit) || !edit.text || findLines(edit.text, now) >= 0) continue;
        const conflicts = progress.status !== "submitted" && !edit.text.startsWith(now);
        if (conflicts) edit = { ...edit, text: `${now}\n${edit.text}` };
      }
      if (edit.edit === "fill" && isOutdated(edit, progress, cards)) continue;
      kept.push({ edit, bases: now === undefined ? [] : [now], after });
      progress = overlay(progress, cards, [edit]);
    }
    this.set(kept);
  }

  /** `replaced` is the value that the edit replaces, as this page knows it. */
  add(edit: Edit, replaced: string | undefined): void {
    const [queue, key, after] = [this.queue.value, target(edit), this.commandsAsked];
    const earlier = queue.find((it) => key && target(it.edit) === key && it.after === after);
    // The edits in between may have changed a stance.
    const isNew = replaced !== undefined && (!earlier || earlier.wasSent || !setsValue(edit));
    const bases = [...(earlier?.bases ?? []), ...(isNew ? [replaced] : [])];
    // Any edit of a draft restarts the countdown, which is all that a touch does.
    const isReplaced = (queued: Queued): boolean =>
      queued === earlier || (queued.edit.edit === "touch" && setsValue(edit));
    this.set([...queue.filter((queued) => !isReplaced(queued)), { edit, bases, after }]);
  }

  /**
   * Runs a command, such as a submit, in its place among the edits. Those made later wait for its
   * reply, so that it neither sends nor overwrites them.
   */
  inOrder<T>(command: () => Promise<T>): Promise<T> {
    this.commandsAsked++;
    const done = this.lastCommand.then(command).finally(() => this.commandsDone++);
    this.lastCommand = done.catch(() => {});
    return done;
  }

  /** Whether there is an edit that waits for no command. */
  hasDue(): boolean {
    return this.queue.value.some(({ after }) => after <= this.commandsDone);
  }

  /** Sends as many as fit in a request. They stay unless `send` resolves. */
  async send(send: (edits: Edit[]) => Promise<void>): Promise<void> {
    let size = 0;
    const due = this.queue.value.filter(({ after }) => after <= this.commandsDone);
    const batch = due.filter(({ edit }, place) => {
      size += "text" in edit ? edit.text.length : "draft" in edit ? edit.draft.text.length : 0;
      return place === 0 || size <= BATCH_CHARACTERS;
    });
    for (const queued of batch) queued.wasSent = true;
    await send(batch.map(({ edit }) => edit));
    const rest = this.queue.value.filter((queued) => !batch.includes(queued));
    this.set(rest.map((queued) => ({ ...queued, bases: queued.bases.slice(-1) })));
  }

  private set(queue: Queued[]): void {
    this.queue.value = queue;
    const kept = queue.filter(({ bases }) => bases.length > 0);
    try {
      if (kept.length > 0) localStorage.setItem(this.key, JSON.stringify(kept));
      else localStorage.removeItem(this.key);
      this.isKept.value = true;
    } catch {
      this.isKept.value = false;
    }
  }
}

export function interviewsWithEdits(): string[] {
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(KEY_PREFIX));
  // The id of an interview on another machine holds a colon too.
  return keys.map((key) => key.slice(KEY_PREFIX.length, key.lastIndexOf(":")));
}

export function deleteStoredEdits(id: string): void {
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(`${KEY_PREFIX}${id}:`));
  for (const key of keys) localStorage.removeItem(key);
}

/** Where `part` starts in `whole`, if it is whole lines of it, as after a rebase; otherwise -1. */
export function findLines(part: string, whole: string): number {
  return `\n${whole}\n`.lastIndexOf(`\n${part}\n`);
}

/** Equal for edits of which only the later one matters. */
function target(edit: Edit): string | undefined {
  // With an empty draft this does nothing, so it cannot replace an undecide.
  if (edit.edit === "fill" && edit.stance === "open") return `commit ${edit.question}`;
  if (edit.edit === "fill" || edit.edit === "undecide") return `stance ${edit.question}`;
  return setsValue(edit)
    ? JSON.stringify({ ...edit, text: undefined, selected: undefined })
    : undefined;
}

function setsValue(edit: Edit): boolean {
  return "text" in edit || "selected" in edit || edit.edit === "touch";
}
