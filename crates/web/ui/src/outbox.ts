import { signal } from "@preact/signals";
import type { Edit, Field, Progress } from "./wire.generated.ts";

/** Edits that the store has not confirmed. They are kept in the browser until it has. */
export class Outbox {
  readonly edits = signal<Edit[]>([]);
  /** False if the browser refuses to store them, so that they last only as long as the page. */
  readonly isKept = signal(true);
  private readonly key: string;
  private sending = 0;

  constructor(id: string) {
    this.key = `querent:edits:${id}`;
    try {
      this.edits.value = JSON.parse(localStorage.getItem(this.key) ?? "[]");
    } catch {
      this.isKept.value = false;
    }
  }

  add(edit: Edit): void {
    const edits = this.edits.value;
    const last = edits.length > this.sending ? edits.at(-1) : undefined;
    this.set([...(last && replaces(edit, last) ? edits.slice(0, -1) : edits), edit]);
  }

  /** Sends what is there now. The edits stay unless `send` resolves. */
  async send<T>(send: (edits: Edit[]) => Promise<T>, confirmed: (reply: T) => void): Promise<void> {
    this.sending = this.edits.value.length;
    try {
      confirmed(await send(this.edits.value));
      this.set(this.edits.value.slice(this.sending));
    } finally {
      this.sending = 0;
    }
  }

  private set(edits: Edit[]): void {
    this.edits.value = edits;
    try {
      if (edits.length > 0) localStorage.setItem(this.key, JSON.stringify(edits));
      else localStorage.removeItem(this.key);
      this.isKept.value = true;
    } catch {
      this.isKept.value = false;
    }
  }
}

function replaces(edit: Edit, earlier: Edit): boolean {
  const target = (it: Edit): string => JSON.stringify({ ...it, text: undefined });
  return ("text" in edit || edit.edit === "touch") && target(edit) === target(earlier);
}

/** How the interview will look once these edits are in. Whether they are valid is not judged here. */
export function overlay(progress: Progress, ids: string[], edits: Edit[]): Progress {
  let { note } = progress;
  const fields = [...progress.fields];
  for (const edit of edits) {
    if (edit.edit === "note" && edit.question === null) note = edit.text;
    const position = "question" in edit ? ids.indexOf(edit.question ?? "") : -1;
    const field = fields[position];
    if (field) fields[position] = edited(field, edit);
  }
  return { ...progress, note, fields };
}

function edited(field: Field, edit: Edit): Field {
  const { draft } = field;
  const revised = (change: Partial<Field["draft"]>): Field => ({
    ...field,
    stance: "open",
    preselected: false,
    draft: { ...draft, ...change },
  });
  switch (edit.edit) {
    case "type":
      return revised({ text: edit.text });
    case "select":
      return revised({ selected: edit.selected });
    case "clarify": {
      const others = draft.clarifications.filter(({ option }) => option !== edit.option);
      return revised({ clarifications: [...others, { option: edit.option, text: edit.text }] });
    }
    case "detach":
      return revised({ attachments: draft.attachments.filter((path) => path !== edit.path) });
    case "note":
      return { ...field, note: edit.text };
    case "fill":
      return { ...field, stance: edit.stance };
    case "undecide":
      return revised({});
    default:
      return field;
  }
}
