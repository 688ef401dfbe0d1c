/** Secrets on their way to the server. They are in no edit, no outbox and no storage. */

import { get, reasonOf } from "../api.ts";
import type { SecretDestination } from "../wire.generated.ts";

/** A shorter secret may well be part of an innocent paste. */
const SHORTEST_RECOGNISED = 8;

/** What this page has saved, to know it if it is pasted again. */
const saved = new Set<string>();

/** A secret's field. The value stays there until the server has taken it. */
export interface SecretSource {
  /** The wording and the file that are on screen. */
  shown(): { version: number; file: string | undefined };
  value(): string;
  onReply(isSaved: boolean): void;
}

interface SecretInterview {
  readonly id: string;
  command(question: string, route: string, body: string): Promise<boolean>;
  remark(question: string, text: string): void;
}

export class Secrets {
  private readonly interview: SecretInterview;
  private readonly sources = new Map<string, SecretSource>();
  private readonly saving = new Map<string, Promise<boolean>>();

  constructor(interview: SecretInterview) {
    this.interview = interview;
  }

  /** Returns what takes the field off again. */
  register(question: string, source: SecretSource): () => void {
    this.sources.set(question, source);
    return () => this.sources.get(question) === source && this.sources.delete(question);
  }

  /** Where the secret would go, or why it can go nowhere. */
  destination(question: string): Promise<SecretDestination | string> {
    const query = new URLSearchParams({ question });
    return get<SecretDestination>(`interviews/${this.interview.id}/secret?${query}`).catch(
      reasonOf,
    );
  }

  isTyped(question: string): boolean {
    return !!this.sources.get(question)?.value();
  }

  /** Saves what is typed for this question, if anything, and says whether that went well. */
  save(question: string): Promise<boolean> {
    const saving =
      this.saving.get(question) ?? this.send(question).finally(() => this.saving.delete(question));
    this.saving.set(question, saving);
    return saving;
  }

  async saveAll(): Promise<boolean> {
    const outcomes = await Promise.all([...this.sources.keys()].map((id) => this.save(id)));
    return outcomes.every(Boolean);
  }

  private async send(question: string): Promise<boolean> {
    const source = this.sources.get(question);
    const value = source?.value();
    if (!source || !value) return true;
    const { version, file } = source.shown();
    if (file === undefined) {
      this.interview.remark(question, "Not saved, because its destination was not shown.");
      source.onReply(false);
      return false;
    }
    const query = new URLSearchParams({ question, version: String(version), file });
    const isSaved = await this.interview.command(question, `secret?${query}`, value);
    if (isSaved && value.trim().length >= SHORTEST_RECOGNISED) saved.add(value.trim());
    source.onReply(isSaved);
    return isSaved;
  }
}

export function holdsSavedSecret(text: string): boolean {
  return [...saved].some((secret) => text.includes(secret));
}
