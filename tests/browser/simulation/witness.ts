/** One physical press of a key that is not a character, or of the mouse button. */
export interface Press {
  /** "click", or a key such as "Control+Enter". */
  how: string;
  interview: string;
  question: string;
  /** The name of the button or field under the pointer or with the focus. */
  control: string;
  /** At most this many milliseconds had passed since its question or form first came up. */
  age: number;
  /** Whether the person had pressed nothing else since then. */
  isFirst: boolean;
  /** Each question on the page, by its wording. */
  shown: Record<string, ShownCard>;
}

export interface ShownCard {
  /** The options and buttons that were marked. */
  marks: string[];
  /** The text of all its fields. */
  text: string;
  /** The person's own words, and the names of their images. */
  own: string;
  /** The words that looked like part of the answer, and the names of the images. */
  answer: string;
}

/** Where a character or an image was meant to go. */
export interface Aim {
  question: string;
  /** It followed a press that leaves this question, so it may be for the next. */
  isAhead: boolean;
  /** The name of the field that took it. */
  field?: string;
}

export interface Witnessed {
  /** The questions and options that have been in the viewport. */
  seen: string[];
  /** When each interview and question was last known not to have come up yet. */
  since: Record<string, number>;
  presses: Press[];
  pressedAt: number;
  aims: Record<string, Aim>;
  deleted: string;
  /** The question of the latest press, if that may lead on from it. */
  leaving?: string;
  /** The question that the person is in the middle of typing for. */
  typing?: { question: string; at: number };
}

/**
 * Runs in the page before the form does, and records what a person behind this one would see. It
 * reads none of the form's state. Recording at the moment of each press, and not when the test
 * meant to make it, is what keeps the oracle sound on a slow machine.
 */
export function witness(): void {
  if (location.protocol !== "http:") return;
  if (location.search === "?new") for (const it of [sessionStorage, localStorage]) it.clear();
  const blank: Witnessed = {
    seen: [],
    since: {},
    presses: [],
    pressedAt: 0,
    aims: {},
    deleted: "",
  };
  const record: Witnessed = JSON.parse(sessionStorage.getItem("witness") ?? "null") ?? blank;
  const save = () => sessionStorage.setItem("witness", JSON.stringify(record));
  addEventListener("pagehide", save);
  Object.assign(window, { witnessed: record });

  const all = (selector: string, within: ParentNode = document) => [
    ...within.querySelectorAll<HTMLElement>(selector),
  ];
  const words = (element?: Element | null) => element?.textContent ?? "";
  const interview = () => words(document.querySelector("[title=Interview]"));
  const questionOf = (element?: Element | null) =>
    words(element?.closest(".card")?.querySelector("h2"));
  const nameOf = (control?: Element | null) =>
    words(control?.querySelector(".label")) || (control?.ariaLabel ?? words(control));
  const PARTS = ".card h2, .card .label";

  const see = (part: Element) => record.seen.includes(words(part)) || record.seen.push(words(part));
  const viewport = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries) if (isIntersecting) see(target);
  });
  // A time from an earlier task, since the page may be held up between a change and its report.
  let earlier = Date.now();
  setInterval(() => {
    earlier = Date.now();
  }, 40);
  new MutationObserver(() => {
    for (const part of all(PARTS)) {
      record.since[words(part)] ??= earlier;
      record.since[interview()] ??= earlier;
      viewport.observe(part);
    }
  }).observe(document, { childList: true, subtree: true });

  const press = (target: Element, how: string) => {
    // A press can come before the frame that the observer reports on.
    for (const part of all(PARTS)) {
      const { top, bottom } = part.getBoundingClientRect();
      if (bottom > 0 && top < innerHeight) see(part);
    }
    const live = document.querySelector(".current-question .card");
    const isForLive = live && how === "Control+Enter" && !target.closest(".form-end");
    const question = questionOf(isForLive ? live : target);
    const control = nameOf(target.closest("button, textarea"));
    const shown = all(".card").map((card) => {
      const marks = all("[aria-checked=true], [aria-pressed=true]", card).map(nameOf);
      const read = (selector: string) =>
        all(selector, card)
          .map((it) => (it instanceof HTMLTextAreaElement ? it.value : words(it)))
          .join();
      const own = read(":is(.words, .own) textarea, .thumbnails span");
      const answer = read(":is(.words, .chosen) textarea, .thumbnails span");
      return [questionOf(card), { marks, text: read("textarea"), own, answer }] as const;
    });
    const cameUp = record.since[live ? question : interview()] ?? 0;
    const [age, isFirst] = [Date.now() - cameUp, record.pressedAt < cameUp];
    record.pressedAt = Date.now();
    const where = { interview: interview(), question, control };
    record.presses.push({ how, ...where, age, isFirst, shown: Object.fromEntries(shown) });
    const isSendButton = live && /^(Send|Skip|Chat about this|None of these)$/.test(control);
    if (how.endsWith("Enter") || isSendButton) record.leaving = question || record.leaving;
    else if (how === "click") record.leaving = undefined;
    record.typing = undefined;
  };

  const type = (target: Element, character: string) => {
    const [focused, { typing }] = [questionOf(target), record];
    // Whoever types on means the same question, unless there was time to read a new one.
    const cameUp = record.since[focused] ?? 0;
    const hasReadOn = typing && cameUp > typing.at - 100 && Date.now() - cameUp > 200;
    const question = typing && !hasReadOn ? typing.question : focused;
    const isAhead = record.leaving !== undefined && [record.leaving, ""].includes(question);
    record.aims[character] = { question, isAhead };
    record.typing = isAhead ? undefined : { question, at: Date.now() };
  };

  // A character typed at a dialog closes it, and goes where the focus was.
  let underDialog: Element = document.documentElement;
  const on = <Type extends keyof WindowEventMap>(
    name: Type,
    listener: (event: WindowEventMap[Type], target: Element) => void,
  ) => addEventListener(name, (event) => listener(event, event.target as Element), true);
  on("focusin", (_, target) => {
    if (!target.closest("dialog")) underDialog = target;
  });
  on("mousedown", ({ detail }, target) => detail === 1 && press(target, "click"));
  on("keydown", ({ key, ctrlKey, repeat }, target) => {
    if (repeat || key === "Control" || key === "Backspace") return;
    if (key.length > 1 || key === " ") press(target, ctrlKey ? `Control+${key}` : key);
    else type(document.querySelector("dialog[open]") ? underDialog : target, key);
  });
  on("input", (event, target) => {
    for (const character of (event as InputEvent).data ?? "") {
      const aim = record.aims[character];
      if (aim) aim.field ??= nameOf(target);
    }
  });
  on("drop", ({ dataTransfer }, target) => {
    const name = dataTransfer?.files[0]?.name.replace(".png", "") ?? "";
    record.aims[name] = { question: questionOf(target), isAhead: false };
  });
  on("beforeinput", ({ inputType }, target) => {
    const { value, selectionStart, selectionEnd } = target as HTMLTextAreaElement;
    const erases = inputType === "deleteContentBackward" && selectionStart === selectionEnd;
    record.deleted += value.substring(selectionStart - Number(erases), selectionEnd);
  });
  on("click", (_, target) => {
    const button = target.closest("button");
    if (!/^(Discard|Remove)/.test(nameOf(button))) return;
    const box = button?.closest("li, .unsent, .stray-text");
    record.deleted += words(box) + (box?.querySelector("textarea")?.value ?? "");
  });
}

/** Runs in the page. Opens an interview and each of its questions, and returns all that can be read. */
export async function readInterview(id: string): Promise<string> {
  const pause = (milliseconds: number) => new Promise((done) => setTimeout(done, milliseconds));
  const readable = () => {
    const fields = [...document.querySelectorAll("textarea")].filter((it) => it.checkVisibility());
    // biome-ignore lint/performance/useDomNodeTextContent: hidden text must not count
    return document.body.innerText + fields.map(({ value }) => value).join();
  };
  const isShown = () => document.querySelector("[title=Interview]")?.textContent === id;
  document.querySelector<HTMLElement>("header [aria-pressed=true]")?.click();
  if (location.hash !== `#id=${id}`) location.hash = `id=${id}`;
  // If it has not come up by then, the caller tries again.
  for (let tries = 0; tries < 100 && !isShown(); tries++) await pause(20);
  let text = readable();
  for (const row of document.querySelectorAll<HTMLElement>("nav li button")) {
    row.click();
    await pause(0);
    text += readable();
  }
  return text;
}
