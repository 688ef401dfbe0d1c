import { effect, type ReadonlySignal, type Signal, signal, untracked } from "@preact/signals";
import { HttpError, reasonOf, upload } from "../api.ts";
import {
  type Edit,
  type EditResult,
  type InterviewProgress,
  MOST_UPLOAD_BYTES,
  type Stance,
} from "../wire.generated.ts";
import type { Item } from "./item.ts";
import type { Outbox } from "./outbox.ts";
import { deleteUploads, storedUploads, storeUpload } from "./upload-storage.ts";

/** The server has looked at the image, and will never take it. */
const REFUSED = 422;

/** The part of an interview's state that uploads use. */
export interface UploadingInterview {
  readonly id: string;
  readonly progress: ReadonlySignal<InterviewProgress>;
  readonly outbox: Outbox;
  item(id: string): Item | undefined;
  edit(edit: Edit): void;
  revise(item: Item, edit: Edit): void;
  commit(id: string, stance?: Stance): void;
  flush(): Promise<void>;
  takeResult(question: string, result: EditResult): Promise<void>;
}

/** An image that this browser has, and the server has not. */
export interface LocalImage {
  question: string;
  id: string;
  name: string;
  file: Blob;
  /** How much of it has left, from 0 to 1. Undefined while it is not being sent. */
  sent: Signal<number | undefined>;
  /** Why the server could not keep it. It is sent again when the person asks. */
  failure: Signal<string | undefined>;
  /** Whether the store has ever listed it as on its way. */
  wasListed: boolean;
  /** Whether the interview, or the page, ended before the store could list it. */
  isLate?: boolean;
  stop?: AbortController;
}

/** Sends picked, pasted and dropped images, one at a time. The stored draft lists them meanwhile. */
export class Uploads {
  readonly images = signal<LocalImage[]>([]);
  /** Why files were not attached, by question, until the next pick. */
  readonly refusals = signal(new Map<string, string[]>());
  readonly isSending = signal(false);
  /** How many images were refused or removed, so that whoever waits for one can tell. */
  readonly dropped = signal(0);
  private readonly interview: UploadingInterview;
  private readonly restored: Promise<void>;

  constructor(interview: UploadingInterview) {
    this.interview = interview;
    this.restored = this.restore();
    effect(() => this.dropUnlisted());
  }

  add(item: Item, files: File[]): void {
    const question = item.card.id;
    this.clearRefusals(question);
    for (const file of files) {
      if (file.size <= MOST_UPLOAD_BYTES) this.start(question, file);
      else this.refuse(question, `${file.name} is larger than ${MOST_UPLOAD_BYTES >> 20} MB.`);
    }
    if (item.field.stance === "discuss") this.interview.commit(question, "discuss");
    void this.resume();
  }

  remove(question: string, id: string): void {
    this.dropped.value++;
    const image = this.images.value.find((it) => it.id === id);
    if (image) this.forget(image);
    image?.stop?.abort();
    this.interview.edit({ edit: "endUpload", question, id, path: null });
    this.interview.commit(question);
  }

  retry(image: LocalImage): void {
    image.failure.value = undefined;
    void this.resume();
  }

  clearRefusals(question: string): void {
    const refusals = new Map(this.refusals.value);
    if (refusals.delete(question)) this.refusals.value = refusals;
  }

  /** Sends what is waiting, until all has arrived or the server is away. */
  async resume(): Promise<void> {
    if (this.isSending.value) return;
    this.isSending.value = true;
    await this.restored;
    const next = (): LocalImage | undefined => this.images.value.find((it) => !it.failure.value);
    for (let image = next(); image && (await this.send(image)); ) image = next();
    this.isSending.value = false;
  }

  private start(question: string, file: File): void {
    const [id, name, item] = [crypto.randomUUID(), file.name, this.interview.item(question)];
    if (!item) return;
    this.interview.revise(item, { edit: "startUpload", question, upload: { id, name } });
    const image = localImage({ question, id, name, file, wasListed: false });
    this.images.value = [...this.images.value, image];
    void this.keep(image);
  }

  /** Takes a copy, since the picked file may be deleted before it is sent. */
  private async keep(image: LocalImage): Promise<void> {
    const { question, id, name } = image;
    const bytes = await image.file.arrayBuffer().catch(() => undefined);
    if (!this.images.value.includes(image)) return;
    if (!bytes) return this.giveUp(image, `${name} cannot be read.`);
    image.file = new Blob([bytes]);
    const { wasListed } = image;
    await storeUpload({ interview: this.interview.id, question, id, name, bytes, wasListed });
  }

  private async restore(): Promise<void> {
    const restored = (await storedUploads(this.interview.id))
      .filter(({ id }) => !this.images.value.some((it) => it.id === id))
      .map(({ question, id, name, bytes, wasListed }) =>
        localImage({ question, id, name, file: new Blob([bytes]), wasListed, isLate: !wasListed }),
      );
    if (restored.length > 0) this.images.value = [...restored, ...this.images.value];
  }

  /** Returns whether it is worth going on to the next. */
  private async send(image: LocalImage): Promise<boolean> {
    const { interview } = this;
    const { question, id, sent } = image;
    await interview.flush();
    if (this.isQueued(id) || interview.progress.value.status !== "pending") return false;
    if (!this.images.value.includes(image)) return true;
    const route = `interviews/${interview.id}/uploads/${id}?${new URLSearchParams({ question })}`;
    image.stop = new AbortController();
    sent.value = 0;
    try {
      const result = await upload<EditResult>(route, image.file, image.stop.signal, (fraction) => {
        sent.value = fraction;
      });
      await interview.takeResult(question, result);
      interview.commit(question);
      return !this.images.value.includes(image);
    } catch (error) {
      if (!this.images.value.includes(image)) return true;
      if (!(error instanceof HttpError)) return false;
      if (error.status === REFUSED) this.giveUp(image, error.message);
      else image.failure.value = reasonOf(error);
      return true;
    } finally {
      sent.value = undefined;
    }
  }

  /** An image leaves the list when it has arrived, or when any surface has removed it. */
  private dropUnlisted(): void {
    const { status, fields } = this.interview.progress.value;
    for (const image of this.images.value) {
      const isListed = fields.some((it) => it.unfinished.uploads.some(({ id }) => id === image.id));
      if (isListed) untracked(() => this.noteListed(image));
      else if (image.wasListed) untracked(() => this.forget(image));
      // One that came too late for an interview stays, to be shown with its ending.
      else if (status !== "pending") image.isLate = true;
      else if (image.isLate) untracked(() => this.startAgain(image));
      else {
        untracked(() => this.refuse(image.question, `${image.name} was not attached.`));
        untracked(() => this.forget(image));
      }
    }
  }

  private noteListed(image: LocalImage): void {
    if (image.wasListed || this.isQueued(image.id)) return;
    image.wasListed = true;
    void this.keep(image);
  }

  /** The interview has been reopened, so there is room for the image after all. */
  private startAgain(image: LocalImage): void {
    const { question, id, name } = image;
    const item = this.interview.item(question);
    image.isLate = false;
    if (item) this.interview.revise(item, { edit: "startUpload", question, upload: { id, name } });
    void this.resume();
  }

  private isQueued(id: string): boolean {
    const edits = this.interview.outbox.edits.value;
    return edits.some((edit) => edit.edit === "startUpload" && edit.upload.id === id);
  }

  private giveUp(image: LocalImage, why: string): void {
    this.refuse(image.question, why);
    this.remove(image.question, image.id);
  }

  private refuse(question: string, why: string): void {
    const all = this.refusals.value;
    this.refusals.value = new Map(all).set(question, [...(all.get(question) ?? []), why]);
    this.dropped.value++;
  }

  private forget(image: LocalImage): void {
    this.images.value = this.images.value.filter((it) => it !== image);
    void deleteUploads(this.interview.id, image.id);
  }
}

function localImage(image: Omit<LocalImage, "sent" | "failure">): LocalImage {
  return { ...image, sent: signal(undefined), failure: signal(undefined) };
}
