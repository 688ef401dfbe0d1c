import { computed, signal } from "@preact/signals";
import { about, lines, post, readLink, reasonOf, showInAddress } from "../api.ts";
import { isDevice } from "../device/mode.ts";
import { watchWaking } from "../device/waking.ts";
import { closeSession, openSession, UnknownServerError } from "../sign-in.ts";
import { loadAppearance } from "../theme.ts";
import type { Summary, Update } from "../wire.generated.ts";
import { deleteForgotten, deleteLocalData } from "./cleanup.ts";
import { isEqual } from "./equality.ts";
import { InterviewState } from "./interview.ts";
import { strayText } from "./stray-text.ts";
import { watchStreamSlot } from "./stream-slots.ts";
import { readView } from "./views.ts";

const RETRY_MS = 500;
/** The server sends a line every three seconds, and a phone's connection can die without a word. */
const SILENCE_MS = isDevice ? 10_000 : undefined;
/** How long an ending stays on screen before the next interview comes up or the window closes. */
const ENDING_MS = 1200;

export interface Toast {
  text: string;
  /** An interview to offer switching to. */
  id?: string;
  /** A file to show in full. */
  path?: string;
}

export const connection = signal<"connecting" | "live" | "away" | "refused">("connecting");
/** Why the server is away or refused. */
export const connectionError = signal<string | undefined>(undefined);
/** Goes up whenever the store may have changed. */
export const updateCount = signal(0);
export const pending = signal<Summary[]>([]);
/** The ids of pending interviews that cannot be read. */
export const damaged = signal<string[]>([]);
/** What there is to know of other machines, such as that one is offline. */
export const notices = signal<string[]>([]);
/** Those that have something for the person to do. */
export const waiting = computed(() => pending.value.filter(({ resting }) => !resting));
export const isInHistory = signal(false);
export const shownInterview = signal<InterviewState | undefined>(undefined);
export const toast = signal<Toast | undefined>(undefined);

let shownId: string | undefined;
let closesAfterLast = false;
let stream: AbortController | undefined;
let mayStream = false;
let build: string | undefined;
let known: Set<string> | undefined;
let clockOffset = 0;
/** Only an interview that ends on screen gives way to the next. One opened after its end stays. */
let wasOpenOnScreen = false;
/** A bookmark names the interview that was on screen when it was made, which may be long over. */
let isFromBookmark = false;
let moveOnTimer: ReturnType<typeof setTimeout> | undefined;

/** The server's time, which a forwarded browser's clock need not match. */
export function serverNow(): number {
  return Date.now() + clockOffset;
}

export function start(): void {
  // Each page restores its own place, once it is drawn.
  history.scrollRestoration = "manual";
  const followLink = (): void => {
    const link = readLink();
    closesAfterLast = link.closes;
    isInHistory.value = link.isInHistory;
    show(link.id);
  };
  const [load] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  const isBookmark = load?.type === "navigate" && !location.hash.includes("token=");
  followLink();
  isFromBookmark = isBookmark;
  addEventListener("hashchange", followLink);
  if (isDevice) watchWaking(reconnect);
  else watchStreamSlot(followSlot);
}

function followSlot(may: boolean): void {
  if (may === mayStream) return;
  mayStream = may;
  if (!may) closeSession();
  void listen();
}

function reconnect(isAwake: boolean): void {
  mayStream = isAwake;
  closeSession();
  if (connection.value === "live") connection.value = "connecting";
  void listen();
}

export function switchTo(id: string | undefined): void {
  showHistory(false);
  show(id);
}

/** History is a page of its own to the browser, so that Back leads out of it, and into it again. */
export function showHistory(isShown: boolean): void {
  if (isShown === isInHistory.value) return;
  history.pushState(null, "", location.href);
  isInHistory.value = isShown;
  showInAddress(shownId, isShown);
}

function show(id: string | undefined): void {
  shownId = id;
  wasOpenOnScreen = false;
  isFromBookmark = false;
  clearTimeout(moveOnTimer);
  moveOnTimer = undefined;
  if (toast.value?.id === id && !isInHistory.value) toast.value = undefined;
  // The list is there already, so going back to it needs no network.
  if (isDevice && !id) shownInterview.value = undefined;
  showInAddress(id, isInHistory.value);
  void listen();
}

export async function dismiss({ id }: Summary): Promise<void> {
  await post(`interviews/${id}/edits`, [{ edit: "cancel" }]).catch((error) => {
    toast.value = { text: reasonOf(error) };
  });
}

export async function save(shown: InterviewState): Promise<void> {
  toast.value = await shown.save().then(
    (path) => ({ text: "Saved a snapshot. Nothing was sent.", path }),
    (error) => ({ text: `No snapshot was saved: ${reasonOf(error)}` }),
  );
}

/** What became of an interview that has ended. It claims delivery only once the asker has read it. */
export function endingOf(interview: InterviewState): [title: string, detail: string] {
  const { status, via, delivered, summary, live, correction } = interview.progress.value;
  const submission = interview.submission.value;
  if (correction && status !== "submitted")
    return ["Not corrected", "What you sent before stands."];
  if (correction && submission !== "declined") return ["Saved", correction.delivery ?? ""];
  if (live?.plan) return ["The plan is written", "It ends with every question, answer and note."];
  if (live) {
    const title = status === "timed_out" ? "Timed out" : "Ended without a plan";
    return [title, "What you sent stands, and what you only entered is kept."];
  }
  if (status !== "submitted") {
    const title = status === "timed_out" ? "Timed out" : "Cancelled";
    return [title, "Nothing was chosen. What you entered is kept."];
  }
  const title = {
    browser: submission && submission !== "declined" ? "Submitted" : "Submitted in another window",
    terminal: "Submitted in a terminal",
    host: "Answered in the agent's own dialog",
    cli: "Submitted by a script",
  };
  if (submission === "declined")
    return [title[via ?? "browser"], "That came first, so your submit here was not sent."];
  const detail = delivered
    ? `Saved, and delivered to ${summary.agent}.`
    : `Saved, but not delivered yet: ${summary.agent} gets the answers when it collects them.`;
  return [title[via ?? "browser"], detail];
}

async function listen(): Promise<void> {
  stream?.abort();
  if (!mayStream) return;
  stream = new AbortController();
  const { signal } = stream;
  while (!signal.aborted) {
    const error = await follow(signal).catch((error: unknown) => error);
    if (signal.aborted) return;
    closeSession();
    connection.value = error instanceof UnknownServerError ? "refused" : "away";
    connectionError.value = reasonOf(error);
    // A device that was revoked may be in other hands.
    if (isDevice && connection.value === "refused")
      [pending.value, damaged.value, shownInterview.value, toast.value] = [
        [],
        [],
        undefined,
        undefined,
      ];
    await new Promise((resume) => setTimeout(resume, RETRY_MS));
  }
}

async function follow(signal: AbortSignal): Promise<void> {
  await openSession();
  for await (const update of lines<Update>(`events${about(shownId)}`, { signal }, SILENCE_MS))
    await receive(update, signal);
}

async function receive(update: Update, signal: AbortSignal): Promise<void> {
  const { inbox, progress } = update;
  if (build && build !== update.build) location.reload();
  if (isFromBookmark && shownId && progress?.status !== "pending") return show(undefined);
  isFromBookmark = false;
  if (progress && shownInterview.value?.id !== progress.summary.id) {
    const { id } = progress.summary;
    const [view] = await Promise.all([readView(id), loadAppearance(id)]);
    if (signal.aborted) return;
    shownInterview.value = new InterviewState(view);
    if (progress.status === "pending") shownInterview.value.edit({ edit: "touch" });
  } else if (!progress && !(update.isUnreachable && shownInterview.value?.id === shownId)) {
    if (!build) await loadAppearance(undefined);
    if (signal.aborted) return;
    if (shownId && !update.damaged.includes(shownId) && !update.isUnreachable) {
      toast.value = { text: `There is no interview ${shownId}.` };
      void deleteLocalData(shownId);
    }
    shownInterview.value = undefined;
  }
  if (signal.aborted) return;
  if (!build || inbox.length < pending.value.length)
    void deleteForgotten(inbox.map(({ id }) => id));
  build = update.build;
  clockOffset = update.now - Date.now();
  connection.value = "live";
  connectionError.value = undefined;
  updateCount.value++;
  if (!isEqual(pending.value, inbox)) pending.value = inbox;
  if (!isEqual(damaged.value, update.damaged)) damaged.value = update.damaged;
  if (!isEqual(notices.value, update.notices)) notices.value = update.notices;
  if (shownInterview.value) shownInterview.value.assist.hasModel.value = update.hasModel;
  if (progress) await shownInterview.value?.receive(progress);
  if (signal.aborted) return;
  shownInterview.value?.resume();

  const arrived = known && waiting.value.find(({ id }) => id !== shownId && !known?.has(id));
  known = new Set(waiting.value.map(({ id }) => id));
  if (arrived && (progress?.status === "pending" || isInHistory.value || update.isUnreachable))
    toast.value = { text: `${arrived.agent} asks: ${arrived.name}`, id: arrived.id };
  if (update.isUnreachable) return;
  if (!progress) {
    const upcoming = isDevice ? undefined : next();
    if (upcoming || shownId) show(upcoming?.id);
  } else if (progress.status === "pending") {
    wasOpenOnScreen = true;
  } else if (arrived || (wasOpenOnScreen && !progress.live?.plan)) {
    // A plan's path stays in sight until something new wants the person.
    moveOnTimer ??= setTimeout(moveOn, ENDING_MS);
  }
}

function next(): Summary | undefined {
  return pending.value.find(({ opensUnasked }) => opensUnasked);
}

function moveOn(): void {
  moveOnTimer = undefined;
  const shown = shownInterview.value;
  const ended = shown?.progress.value;
  const upcoming = next();
  if (!shown || !ended || ended.status === "pending") return;
  // Words and images that were not sent stay in sight, to be copied.
  if (shown.unsent().length + shown.uploads.images.value.length > 0) return;
  if (ended.secretsLeft.length > 0) return;
  // So does the word on whether the agent has heard of a correction.
  if (isInHistory.value || ended.correction) return;
  if (upcoming) {
    show(isDevice ? undefined : upcoming.id);
    const text = `${ended.summary.name}: ${endingOf(shown).join(". ")}`;
    toast.value = ended.live?.plan ? { text, path: ended.live.plan } : { text };
  } else if (closesAfterLast && ended.delivered && ended.status !== "timed_out") {
    if (strayText.value.trim()) return;
    (window as { glimpse?: { send(message: object): void } }).glimpse?.send({ done: true });
    window.close();
  }
}
