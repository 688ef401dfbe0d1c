import { computed, signal } from "@preact/signals";
import { isDevice } from "./device/mode.ts";
import { takeOffer } from "./device/sign-in.ts";
import { bearer, closeSession, takeTicket, UnknownServerError } from "./sign-in.ts";
import { MOST_BODY_BYTES } from "./wire.generated.ts";

/** How long a reply may take before the page says that it is waiting. */
const STALL_MS = 1000;
const UNKNOWN_SERVER =
  "Another program answers at this address, or this page's sign-in has ended, so nothing is " +
  "sent. Run “querent open” to get a new link.";

/** The server answered, and said no. Anything else thrown here means that it is away. */
export class HttpError extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    const reason = status === 413 ? `That is larger than ${MOST_BODY_BYTES >> 20} MB.` : message;
    super(reason || `The server answered ${status}.`);
    this.status = status;
  }
}

const overdueReplies = signal(0);
/** Whether the server is connected, and is not answering. */
export const isStalled = computed(() => overdueReplies.value > 0);

/** Takes in what the link says, and leaves its ticket out of the address bar and the history. */
export function readLink(): { id: string | undefined; closes: boolean; isInHistory: boolean } {
  const fragment = new URLSearchParams(location.hash.slice(1));
  const ticket = fragment.get("token");
  if (ticket) takeTicket(ticket);
  const offer = fragment.get("pair");
  if (offer && isDevice) {
    takeOffer(offer);
    closeSession();
  }
  if (fragment.has("closes")) sessionStorage.setItem("closes", "");
  const id = fragment.get("id") ?? undefined;
  const isInHistory = fragment.has("history");
  showInAddress(id, isInHistory);
  return { id, closes: sessionStorage.getItem("closes") !== null, isInHistory };
}

export function showInAddress(id: string | undefined, isInHistory: boolean): void {
  const parts = [id && `id=${encodeURIComponent(id)}`, isInHistory && "history"].filter(Boolean);
  history.replaceState(history.state, "", parts.length > 0 ? `/#${parts.join("&")}` : "/");
}

export async function request(path: string, init: RequestInit = {}): Promise<Response> {
  const headers = { ...init.headers, authorization: `Bearer ${await bearer()}` };
  const response = await fetch(`/api/${path}`, { ...init, headers });
  if (response.ok) return response;
  throw failure(response.status, await response.text());
}

export function get<T>(path: string, init: RequestInit = {}): Promise<T> {
  return expectSoon(request(path, init).then((response) => response.json()));
}

export function post<T>(path: string, body: string | object): Promise<T> {
  return get(path, sending(body));
}

export function sending(body: string | object): RequestInit {
  if (typeof body === "string") return { method: "POST", body };
  return { method: "POST", body: toJson(body), headers: { "content-type": "application/json" } };
}

/** Posts a file. Only XMLHttpRequest tells how much of it has left. */
export async function upload<T>(
  path: string,
  file: Blob,
  stop: AbortSignal,
  onProgress: (fraction: number) => void,
): Promise<T> {
  const authorization = `Bearer ${await bearer()}`;
  stop.throwIfAborted();
  const request = new XMLHttpRequest();
  request.open("POST", `/api/${path}`);
  request.setRequestHeader("authorization", authorization);
  request.upload.onprogress = ({ loaded, total }) => onProgress(loaded / total);
  stop.onabort = () => request.abort();
  await new Promise((resolve) => {
    request.onloadend = resolve;
    request.send(file);
  });
  if (request.status !== 200) throw failure(request.status, request.responseText);
  return JSON.parse(request.responseText);
}

/**
 * Counts the server as stalled while `reply` is overdue. A request is never given up, since the
 * server might still carry it out after a later one.
 */
function expectSoon<T>(reply: Promise<T>): Promise<T> {
  let isOverdue = false;
  const timer = setTimeout(() => {
    isOverdue = true;
    overdueReplies.value++;
  }, STALL_MS);
  return reply.finally(() => {
    clearTimeout(timer);
    if (isOverdue) overdueReplies.value--;
  });
}

export function about(id: string | undefined): string {
  return id ? `?id=${encodeURIComponent(id)}` : "";
}

/**
 * A stream of JSON lines, until it ends or is silent for `silenceMs`. Each line supersedes the last,
 * so a backlog is skipped.
 */
export async function* lines<T>(
  path: string,
  init: RequestInit & { signal: AbortSignal },
  silenceMs?: number,
): AsyncGenerator<T> {
  const silent = new AbortController();
  const inTime = <R>(reply: Promise<R>): Promise<R> => {
    const timer = silenceMs && setTimeout(() => silent.abort(), silenceMs);
    return reply.finally(() => clearTimeout(timer));
  };
  const signal = AbortSignal.any([init.signal, silent.signal]);
  const { body } = await inTime(request(path, { ...init, signal }));
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  const read = () => reader && inTime(reader.read());
  let unfinished = "";
  for (let chunk = await read(); chunk?.value; chunk = await read()) {
    const parts = (unfinished + chunk.value).split("\n");
    unfinished = parts.pop() ?? "";
    const latest = parts.at(-1);
    if (latest) yield JSON.parse(latest);
  }
}

export function reasonOf(error: unknown): string {
  if (error instanceof UnknownServerError) return UNKNOWN_SERVER;
  return error instanceof HttpError ? error.message : "The server cannot be reached.";
}

/**
 * A 401 comes from the server that has replaced the one that the page signed in to, and a 502 or a
 * 504 from a tunnel that has none behind it.
 */
function failure(status: number, message: string): Error {
  return [0, 401, 502, 504].includes(status) ? new Error("away") : new HttpError(status, message);
}

/** Half of a surrogate pair is not text, and would get the whole request refused. */
function toJson(value: object): string {
  return JSON.stringify(value, (_, part) =>
    typeof part === "string" ? part.toWellFormed() : part,
  );
}
