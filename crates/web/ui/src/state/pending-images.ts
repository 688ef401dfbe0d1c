import { computed, effect, type ReadonlySignal, signal } from "@preact/signals";
import { isDevice } from "../device/mode.ts";
import type { Upload } from "../wire.generated.ts";
import type { Item } from "./item.ts";
import type { UploadingInterview, Uploads } from "./uploads.ts";

interface InterviewWithImages extends UploadingInterview {
  readonly items: ReadonlySignal<Item[]>;
  readonly uploads: Uploads;
  command(question: string, route: string, body: string): Promise<boolean>;
  remark(question: string | null, text: string | undefined): void;
}

/** The images that an answer needs before it can be sent: typed paths, and uploads under way. */
export class PendingImages {
  /** The uploads that a submit or a send is waiting for. */
  readonly awaited = computed(() => this.waits.value.flatMap((it) => this.uploads(it)));
  /** The questions whose sends are waiting, with null for a submit. */
  private readonly waits = signal<(string | null)[]>([]);
  private readonly interview: InterviewWithImages;

  constructor(interview: InterviewWithImages) {
    this.interview = interview;
  }

  /** Those under way for one question, or for all that are not skipped. */
  uploads(question: string | null = null): Upload[] {
    return this.items(question).flatMap(({ field }) => field.unfinished.uploads);
  }

  /** The same for typed paths, which this attaches. It says whether all were images. */
  async attachPaths(question: string | null = null): Promise<boolean> {
    let areAttached = true;
    for (const item of this.items(question).filter(({ field }) => field.unfinished.path.trim()))
      areAttached = (await this.attachPath(item)) && areAttached;
    return areAttached;
  }

  /** Attaches the files at a question's typed path, and says whether all were images. */
  async attachPath(item: Item): Promise<boolean> {
    const { interview } = this;
    const question = item.card.id;
    if (isDevice) {
      interview.remark(
        question,
        "A path can be attached only at the computer. Remove it to go on.",
      );
      return false;
    }
    interview.uploads.clearRefusals(question);
    interview.revise(item, { edit: "touch" });
    const route = `paths?${new URLSearchParams({ question })}`;
    const isAttached = await interview.command(question, route, item.field.unfinished.path);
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
    if (this.waits.value.includes(question)) return false;
    this.waits.value = [...this.waits.value, question];
    const dropped = this.interview.uploads.dropped.value;
    const isSettled = (await this.attachPaths(question)) && (await this.wait(question, dropped));
    this.waits.value = this.waits.value.filter((it) => it !== question);
    return isSettled;
  }

  /** Resolves when no upload is left, or at the first obstacle, which it names in a remark. */
  private async wait(question: string | null, droppedBefore: number): Promise<boolean> {
    const { interview } = this;
    const { dropped, isSending } = interview.uploads;
    if (this.uploads(question).length === 0 && dropped.value === droppedBefore) return true;
    const entered = (): string =>
      JSON.stringify([
        question ?? interview.progress.value.note,
        this.items(question).map(withoutImages),
      ]);
    const before = entered();
    interview.remark(question, undefined);
    void interview.uploads.resume();

    const { promise, resolve } = Promise.withResolvers<string | undefined>();
    const stop = effect(() => {
      const [first] = this.uploads(question);
      if (dropped.value !== droppedBefore) resolve("an image was left out");
      else if (entered() !== before) resolve("something was changed meanwhile");
      else if (!first) resolve(undefined);
      else if (!isSending.value) resolve(`${first.name} has not arrived`);
    });
    const obstacle = await promise;
    stop();
    if (obstacle) interview.remark(question, `Not sent, because ${obstacle}. Try again.`);
    return !obstacle;
  }

  private items(question: string | null): Item[] {
    return this.interview.items.value.filter(({ card, field }) =>
      question === null ? field.stance !== "skipped" : card.id === question,
    );
  }
}

function keptStance({ field }: Item): "discuss" | undefined {
  return field.stance === "discuss" ? "discuss" : undefined;
}

function withoutImages({ card, field }: Item): unknown {
  const { text, selected, clarifications, comments, questionVersion } = field.draft;
  const texts = clarifications.map((it) => `${it.option} ${it.text}`).sort();
  return [card.id, field.stance, field.note, text, selected, texts, comments, questionVersion];
}
