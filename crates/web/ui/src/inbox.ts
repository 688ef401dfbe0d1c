import { signal } from "@preact/signals";
import { get, post, Refused, readLink, reasonOf, showInAddress, updates } from "./api.ts";
import { Sheet } from "./sheet.ts";
import { loadAppearance } from "./theme.ts";
import type { Paper, Progress, Summary, Update } from "./wire.generated.ts";

const RETRY_MS = 500;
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
export const pending = signal<Summary[]>([]);
export const sheet = signal<Sheet | undefined>(undefined);
export const toast = signal<Toast | undefined>(undefined);

let shownId: string | undefined;
let closesAfterLast = false;
let stream: AbortController | undefined;
let build: string | undefined;
let known: Set<string> | undefined;
let clockOffset = 0;
/** Whether the interview on screen was open while it was; one opened to be looked at stays. */
let movesOn = false;
let leaving: ReturnType<typeof setTimeout> | undefined;

/** The server's time, which a forwarded browser's clock need not match. */
export function serverNow(): number {
  return Date.now() + clockOffset;
}

export function start(): void {
  const followLink = (): void => {
    const link = readLink();
    closesAfterLast = link.closes;
    show(link.id);
  };
  followLink();
  addEventListener("hashchange", followLink);

  // A browser allows six connections to one server, so tabs out of sight make way for a new one.
  const tabs = new BroadcastChannel("querent");
  tabs.postMessage("opened");
  tabs.onmessage = () => document.hidden && stream?.abort();
  document.addEventListener("visibilitychange", () => stream?.signal.aborted && void listen());
}

export function show(id: string | undefined): void {
  shownId = id;
  movesOn = false;
  clearTimeout(leaving);
  leaving = undefined;
  if (toast.value?.id === id) toast.value = undefined;
  showInAddress(id);
  void listen();
}

export async function dismiss({ id }: Summary): Promise<void> {
  await post(`interviews/${id}/edits`, [{ edit: "cancel" }]).catch((error) => {
    toast.value = { text: reasonOf(error) };
  });
}

export async function save(shown: Sheet): Promise<void> {
  toast.value = await shown.save().then(
    (path) => ({ text: "Saved a snapshot. Nothing was sent.", path }),
    (error) => ({ text: `No snapshot was saved: ${reasonOf(error)}` }),
  );
}

/** What became of an interview that has ended. It claims delivery only once the asker has read it. */
export function endingOf({
  status,
  via,
  delivered,
  summary,
}: Progress): [title: string, detail: string] {
  if (status !== "submitted") {
    const title = status === "timed_out" ? "Timed out" : "Cancelled";
    return [title, "Nothing was chosen. What you entered is kept."];
  }
  const title = {
    browser: "Submitted",
    terminal: "Submitted in a terminal",
    cli: "Submitted by a script",
  };
  const detail = delivered
    ? `Saved, and delivered to ${summary.agent}.`
    : `Saved, but not delivered yet: ${summary.agent} gets the answers when it collects them.`;
  return [title[via ?? "browser"], detail];
}

async function listen(): Promise<void> {
  stream?.abort();
  stream = new AbortController();
  const { signal } = stream;
  while (!signal.aborted) {
    try {
      for await (const update of updates(shownId, signal)) await receive(update, signal);
    } catch (error) {
      if (error instanceof Refused && error.status === 401) {
        connection.value = "refused";
        return;
      }
    }
    if (signal.aborted) return;
    connection.value = "away";
    await new Promise((resume) => setTimeout(resume, RETRY_MS));
  }
}

async function receive(update: Update, signal: AbortSignal): Promise<void> {
  const { inbox, progress } = update;
  if (build && build !== update.build) location.reload();
  if (progress && sheet.value?.id !== progress.summary.id) {
    const { id } = progress.summary;
    const [paper] = await Promise.all([get<Paper>(`interviews/${id}`), loadAppearance(id)]);
    if (signal.aborted) return;
    sheet.value = new Sheet(paper, progress);
    if (progress.status === "pending") sheet.value.edit({ edit: "touch" });
  } else if (!progress) {
    if (!build) await loadAppearance(undefined);
    if (shownId) toast.value = { text: `There is no interview ${shownId}.` };
    sheet.value = undefined;
  }
  if (signal.aborted) return;
  build = update.build;
  clockOffset = update.now - Date.now();
  connection.value = "live";
  pending.value = inbox;
  if (progress) sheet.value?.receive(progress);
  void sheet.value?.flush();

  const arrived = known && inbox.find(({ id }) => id !== shownId && !known?.has(id));
  known = new Set(inbox.map(({ id }) => id));
  if (!progress) {
    if (next() || shownId) show(next()?.id);
  } else if (progress.status === "pending") {
    movesOn = true;
    if (arrived) toast.value = { text: `${arrived.agent} asks: ${arrived.name}`, id: arrived.id };
  } else if (movesOn || arrived) {
    leaving ??= setTimeout(moveOn, ENDING_MS);
  }
}

/** Those whose asker is waiting come first. */
function next(): Summary | undefined {
  return pending.value.find(({ awaited }) => awaited) ?? pending.value[0];
}

function moveOn(): void {
  leaving = undefined;
  const ended = sheet.value?.progress.value;
  const following = next();
  // Words that were not sent stay in sight, to be copied.
  if (!ended || ended.status === "pending" || ended.unsent.length > 0) return;
  if (following) {
    show(following.id);
    toast.value = { text: `${ended.summary.name}: ${endingOf(ended).join(". ")}` };
  } else if (closesAfterLast && ended.delivered && ended.status !== "timed_out") {
    (window as { glimpse?: { send(message: object): void } }).glimpse?.send({ done: true });
    window.close();
  }
}
