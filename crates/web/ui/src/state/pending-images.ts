import { effect, type ReadonlySignal, signal } from "@preact/signals";
import type { Upload } from "../wire.generated.ts";
import type { Item } from "./item.ts";
import type { UploadingInterview, Uploads } from "./uploads.ts";

interface InterviewWithImages extends UploadingInterview {
  readonly items: ReadonlySignal<Item[]>;
  readonly uploads: Uploads;
  post(question: string, route: string, body: string): Promise<boolean>;
  remark(question: string | null, text: string | undefined): void;
}

/** The images that an answer needs before it can be sent: typed paths, and uploads under way. */
export class PendingImages {
  /** The uploads that a submit or a send is waiting for. */
  readonly awaited = signal<Upload[]>([]);
  private readonly interview: InterviewWithImages;

  constructor(interview: InterviewWithImages) {
    this.interview = interview;
  }

  /** Attaches the files at a question's typed path, and says whether all were images. */
  async attachPath(item: Item): Promise<boolean> {
    const { interview } = this;
    const question = item.card.id;
    interview.uploads.clearRefusals(question);
    interview.revise(item, { edit: "touch" });
    await interview.flush();
    const route = `paths?${new URLSearchParams({ question })}`;
    const isAttached = await interview.post(question, route, item.field.unfinished.path);
    // Attaching reopens a question, and the person may have skipped it since.
    const stance = interview.item(question)?.field.stance;
    interview.commit(question, stance === "open" ? keptStance(item) : undefined);
    return isAttached;
  }

  /**
   * Waits for the images of one question, or of all that are not skipped. It says whether they have
   * all arrived, with nothing else changed since the person asked to send.
   */
  async settle(question: string | null = null): Promise<boolean> {
    const { interview } = this;
    const items = (): Item[] =>
      interview.items.value.filter(({ card, field }) =>
        question === null ? field.stance !== "skipped" : card.id === question,
      );
    const uploads = (): Upload[] => items().flatMap(({ field }) => field.unfinished.uploads);
    if (this.awaited.value.length > 0) return false;
    const dropped = interview.uploads.dropped.value;
    let areAttached = true;
    for (const item of items().filter(({ field }) => field.unfinished.path.trim()))
      areAttached = (await this.attachPath(item)) && areAttached;
    if (!areAttached || (uploads().length === 0 && dropped === interview.uploads.dropped.value))
      return areAttached;

    const entered = (): string =>
      JSON.stringify([question ?? interview.progress.value.note, items().map(withoutImages)]);
    const before = entered();
    const obstacle = (): string | undefined => {
      if (interview.uploads.dropped.value !== dropped) return "an image was left out";
      if (entered() !== before) return "something was changed meanwhile";
      const [first] = uploads();
      return first && !interview.uploads.isSending.value
        ? `${first.name} has not arrived`
        : undefined;
    };
    interview.remark(question, undefined);
    void interview.uploads.resume();
    const why = await this.wait(uploads, obstacle);
    if (why) interview.remark(question, `Not sent, because ${why}. Try again.`);
    return !why;
  }

  /** Resolves when no upload is left, or with the first obstacle. */
  private async wait(
    uploads: () => Upload[],
    obstacle: () => string | undefined,
  ): Promise<string | undefined> {
    const { promise, resolve } = Promise.withResolvers<string | undefined>();
    const stop = effect(() => {
      const [left, why] = [uploads(), obstacle()];
      this.awaited.value = left;
      if (why || left.length === 0) resolve(why);
    });
    const why = await promise;
    stop();
    this.awaited.value = [];
    return why;
  }
}

function keptStance({ field }: Item): "discuss" | undefined {
  return field.stance === "discuss" ? "discuss" : undefined;
}

function withoutImages({ card, field }: Item): unknown {
  const { text, selected, clarifications, questionVersion } = field.draft;
  const texts = clarifications.map((it) => `${it.option} ${it.text}`).sort();
  return [card.id, field.stance, field.note, text, selected, texts, questionVersion];
}
